/** The builder's worker: runs a build script and exports its shape. Only the STEP text leaves. */

import "./no-finalizers";
import * as replicad from "replicad";
import { serve } from "./kernel";
import type { BuildJob } from "./protocol";

serve(async ({ source, parameters }: BuildJob) => {
  // A script may be written as a module, but a sealed worker cannot load one.
  const script = source.replace(/^export\s+(default\s+)?/gm, "");
  const build = new Function("replicad", `{${script}\n;return typeof build === "function" && build}`)(
    replicad,
  );
  if (!build) throw new Error("the script declares no function build(parameters, replicad)");
  const shape = await build(parameters, replicad);
  if (!(shape instanceof replicad.Shape)) throw new Error("build() did not return a replicad shape");
  return shape.blobSTEP().text();
});
