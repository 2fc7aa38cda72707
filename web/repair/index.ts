/** What the repairer asks of a browser, in the page and on the command line. */

import { findUsage } from "./usage";
import { findWorkings } from "./workings";

// The sandbox finds its worker and WebAssembly beside itself, so it is not bundled in.
const sandbox = await import(new URL("../sandbox/sandbox.js", import.meta.url).href);

export const handlers = { ...sandbox.handlers, "repair.analyse": findUsage, "repair.workings": findWorkings };
