/** The sandbox's answers to Python (py/habitus/ports/sandbox.py), in the page and on the command line. */

import { check } from "./check";
import type { Script } from "./machine";
import { runTests } from "./tests";

export const handlers = {
  "sandbox.test": runTests,
  "sandbox.check": (scripts: Script[]) => scripts.flatMap(check),
};
