/** Runs an installed tool on the host's live SDK. SDK calls are synchronous, so this happens on the page. */

import type { Authority } from "./authority";
import { Budget } from "./budget";
import { caught, failureOf, NEVER_SETTLES, TIMED_OUT } from "./failure";
import { Gate } from "./gate";
import { Link } from "./link";
import { Machine, type Script } from "./machine";
import { describedMembers, type Helpers, provide } from "./provider";
import { type Fault, snapshot } from "./wire";

/** A tool that keeps queueing jobs gives the page a turn this often. */
const SLICE_MS = 50;

export interface Stage extends Helpers {
  sdk: object;
  inputs: Record<string, unknown>;
  /** Keeps what the host does meanwhile out of the log. */
  unrecorded(work: () => Promise<void>): Promise<void>;
  signal: AbortSignal;
}

/** Resolves with what the tool returned, or with nothing if it was stopped. */
export async function runLive(launch: Authority & { script: Script }, stage: Stage): Promise<unknown> {
  const budget = new Budget();
  const machine = await Machine.create(budget);
  let crash: Fault | undefined;
  let questions = 0;
  let hasJobs = true;
  let wake = () => {};
  const woken = () => new Promise<void>((resolve) => (wake = resolve));
  const isOver = () => Boolean(gate.ending || crash || budget.spent || stage.signal.aborted);

  /** A callback or a promise that the SDK kept can do nothing once the run is over. */
  function enter<T>(work: () => T): T | undefined {
    try {
      return isOver() ? undefined : budget.charge(work);
    } catch (error) {
      crash = caught(error);
      return undefined;
    }
  }

  function toTool(text: string): string {
    const reply = enter(() => {
      gate.fromSdk(text);
      return machine.receive(text);
    });
    hasJobs = true;
    wake();
    return reply ?? '{"value":null}';
  }

  async function waitFor(intent: string, options: Record<string, unknown>): Promise<void> {
    questions++;
    try {
      await stage.waitFor(intent, options);
    } finally {
      questions--;
    }
  }

  /** Until the tool has ended, or has only the user to wait for. */
  async function proceed(): Promise<void> {
    while (!isOver() && (hasJobs || link.unsettled > questions)) {
      if (!hasJobs) await woken();
      const until = performance.now() + SLICE_MS;
      do hasJobs = enter(() => machine.work()) ?? false;
      while (hasJobs && performance.now() < until);
      // This also covers a host that records an action just after it has happened.
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  const link = provide(stage.sdk, { perform: stage.perform, waitFor }, toTool);
  const members = describedMembers(stage.sdk, Object.keys(launch.methods));
  const gate: Gate = new Gate(launch, members, (text) => (isOver() ? ENDED : link.receive(text)), false);
  const setup = { members, entry: "run", inputs: stage.inputs, isTest: false };
  stage.signal.addEventListener("abort", () => wake());
  enter(() => machine.start("tool", launch.script, "run", setup, gate.fromTool));

  while (!isOver()) {
    await stage.unrecorded(proceed);
    if (isOver() || hasJobs) continue;
    if (link.unsettled) await woken();
    else crash = { name: "Error", message: NEVER_SETTLES.error };
  }

  const { ending } = gate;
  if (ending && !ending.fault) return new Link(() => "").decode(snapshot(ending.value));
  if (budget.spent) throw new Error(TIMED_OUT.error);
  const fault = ending?.fault ?? crash;
  if (fault) throw new Error(failureOf(fault, launch.script.path, gate.missing).error);
  return undefined;
}

const ENDED = JSON.stringify({ fault: { name: "Error", message: "The tool's run is over" } });
