/** One test: the tool in one QuickJS, the test SDK in another, and the gate between them. */

import type { Authority } from "./authority";
import { Budget } from "./budget";
import { caught, type Failure, failureOf, NEVER_SETTLES, TIMED_OUT } from "./failure";
import { clip, Gate, type SdkCall } from "./gate";
import { Link } from "./link";
import { Machine, type Script } from "./machine";
import { expectationFault, mismatches } from "./matchers";
import { type Members, type Reply, snapshot, type Wire } from "./wire";

export type TestCase = {
  name: string;
  script: Script;
  fixture: string;
  args?: unknown;
  expect: Record<string, unknown>;
};
export type Bench = Authority & { source: string; fixtures: Record<string, unknown> };
type Trace = { calls: SdkCall[]; callsComplete: boolean; missing: string[]; logs: string[] };
type Outcome = Partial<Failure & Trace> & { output?: Wire };
export type TestResult = Outcome & { name: string; passed: boolean };

export async function runTest(test: TestCase, bench: Bench): Promise<TestResult> {
  const outcome = await attempt(test, bench);
  return { name: test.name, passed: !outcome.failure, ...outcome };
}

async function attempt(test: TestCase, bench: Bench): Promise<Outcome> {
  const fault = expectationFault(test.expect);
  if (fault) return { failure: "bad-test", error: fault };
  if (!Object.hasOwn(bench.fixtures, test.fixture)) {
    return { failure: "no-fixture", error: `The SDK has no fixture “${test.fixture}”.` };
  }
  const budget = new Budget();
  const [tool, sdk] = await Promise.all([Machine.create(budget), Machine.create(budget)]);

  return budget.charge(() => {
    let members: Members;
    let gate: Gate | undefined;
    try {
      const setup = { fixture: bench.fixtures[test.fixture], paths: Object.keys(bench.methods) };
      const toTool = (text: string) => {
        gate?.fromSdk(text);
        return tool.receive(text);
      };
      members = JSON.parse(
        sdk.start("sdk", { path: "sdk.js", source: bench.source }, "createSdk", setup, toTool),
      );
    } catch (error) {
      const cause = budget.spent ? TIMED_OUT : failureOf(caught(error), "sdk.js");
      return { failure: "bad-sdk", error: `sdk.js did not start. ${cause.error}` };
    }
    gate = new Gate(bench, members, sdk.receive, true);
    let outcome: Outcome;
    try {
      const setup = { members, entry: "run", inputs: test.args, isTest: true };
      tool.start("tool", test.script, "run", setup, gate.fromTool);
      // Both machines get a turn each time, or one's endless jobs would starve the other's.
      while (!budget.spent && [tool.work(), sdk.work()].includes(true));
      outcome = judge(test, gate.ending, gate.missing);
    } catch (error) {
      outcome = failureOf(caught(error), test.script.path, gate.missing);
    }
    const { calls, callsComplete, missing, logs } = gate;
    return { ...(budget.spent ? TIMED_OUT : outcome), calls, callsComplete, missing: [...missing], logs };
  });
}

function judge(test: TestCase, ending: Reply | undefined, missing: Set<string>): Outcome {
  if (!ending) return NEVER_SETTLES;
  if (ending.fault) return failureOf(ending.fault, test.script.path, missing);
  const output = snapshot(ending.value);
  const misses = mismatches(test.expect, new Link(() => "").decode(output));
  return misses.length ? { failure: "mismatch", error: clip(misses.join("; ")), output } : { output };
}
