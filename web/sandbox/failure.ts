/** Why a run ended badly, in words for the person who reviews the tool. */

import { TIME_LIMIT_MS } from "./budget";
import { clip, DENIED } from "./gate";
import { GuestError, MEMORY_MIB } from "./machine";
import { type Fault, faultOf } from "./wire";

export type Failure = {
  failure:
    | "mismatch"
    | "threw"
    | "denied"
    | "timeout"
    | "memory"
    | "stack"
    | "bad-test"
    | "no-fixture"
    | "bad-sdk";
  error: string;
};

export const TIMED_OUT: Failure = {
  failure: "timeout",
  error: `It ran for more than ${TIME_LIMIT_MS / 1000} seconds, and was stopped.`,
};

export const NEVER_SETTLES: Failure = {
  failure: "timeout",
  error: "It waits for a promise that never settles.",
};

export function caught(error: unknown): Fault {
  return error instanceof GuestError ? error.fault : faultOf(error);
}

export function failureOf(fault: Fault, path: string, missing: Iterable<string> = []): Failure {
  const message = clip(fault.message);
  if (/out of memory|memory access out of bounds|string too long/.test(message)) {
    return { failure: "memory", error: `It needed more than ${MEMORY_MIB} MiB of memory, and was stopped.` };
  }
  if (/stack overflow|call stack size|too much recursion/.test(message)) {
    return { failure: "stack", error: "It nested its calls too deeply, and was stopped." };
  }
  const line = /^\d+/.exec(String(fault.stack).split(`${path}:`)[1] ?? "");
  const place = line ? ` (${path}, line ${line[0]})` : "";
  if (fault.name === DENIED) return { failure: "denied", error: `${message}${place}` };
  const absent = fault.name === "TypeError" ? [...missing].at(-1) : undefined;
  const hint = absent ? `. The SDK has no ${absent}.` : "";
  return { failure: "threw", error: `${clip(fault.name)}: ${message}${place}${hint}` };
}
