/** What Python may ask of the CAD kernel. The page and the command line both use these handlers. */

import type { BuildJob, MeasureJob, Outcome } from "./protocol";
import { Sealed } from "./sealed";

const MAX_STEP_BYTES = 32 * 2 ** 20;
const FILES = ["frame.js", "builder.js", "evaluator.js", "kernel.wasm"] as const;

// This module may be split into a chunk, which lies beside the design/ folder.
const folder = new URL("../design/", import.meta.url);

async function read(file: (typeof FILES)[number]): Promise<Response> {
  const response = await fetch(new URL(file, folder)).catch(() => undefined);
  if (!response?.ok) throw new Error(`The CAD kernel's file ${file} could not be loaded.`);
  return response;
}

function codeOf(worker: "builder.js" | "evaluator.js") {
  return async () => ({
    frame: await (await read("frame.js")).text(),
    worker: await (await read(worker)).text(),
    wasm: await (await read("kernel.wasm")).arrayBuffer(),
  });
}

const builder = new Sealed<BuildJob>(codeOf("builder.js"));
const evaluator = new Sealed<MeasureJob>(codeOf("evaluator.js"));
let digest: string | undefined;

async function hashKernel(): Promise<string> {
  const files = await Promise.all(FILES.map(async (file) => (await read(file)).blob()));
  const hash = await crypto.subtle.digest("SHA-256", await new Blob(files).arrayBuffer());
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

interface Limited {
  seconds: number;
}

export const handlers = {
  /** Only a template's own script is `trusted` to share a worker with other builds. */
  async "cad.build"({ seconds, trusted, ...job }: BuildJob & Limited & { trusted: boolean }) {
    const outcome = await builder.run(job, seconds, trusted);
    if ("failure" in outcome) return outcome;
    if (typeof outcome.result !== "string") return { failure: "it gave no STEP file" };
    if (outcome.result.length > MAX_STEP_BYTES) return { failure: "its STEP file is larger than 32 MiB" };
    return outcome;
  },

  "cad.measure"({ seconds, ...job }: MeasureJob & Limited): Promise<Outcome<unknown>> {
    return evaluator.run(job, seconds, true);
  },

  async "cad.digest"(): Promise<string> {
    digest ??= await hashKernel();
    return digest;
  },
};
