/** Runs tests in a worker, so that a runaway tool cannot freeze the page. */

import { TIME_LIMIT_MS } from "./budget";
import { TIMED_OUT } from "./failure";
import type { Bench, TestCase, TestResult } from "./trial";

/** A test's `regex` runs outside QuickJS, where nothing interrupts it. After this long, the worker is ended. */
const WATCHDOG_MS = TIME_LIMIT_MS + 2000;
const IDLE_MS = 20_000;

let worker: Worker | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let queue: Promise<unknown> = Promise.resolve();

export async function runTests({ tests, ...bench }: Bench & { tests: TestCase[] }): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for (const test of tests) {
    const result = queue.then(() => runInWorker(test, bench));
    queue = result.catch(() => {});
    results.push(await result);
  }
  return results;
}

function runInWorker(test: TestCase, bench: Bench): Promise<TestResult> {
  clearTimeout(timer);
  worker ??= new Worker(new URL("../sandbox/tester.js", import.meta.url), {
    type: "module",
    name: "habitus-sandbox",
  });
  const tester = worker;
  return new Promise((resolve, reject) => {
    const fail = (message: string) => {
      stopAfter(0);
      reject(new Error(message));
    };
    tester.onerror = (event) => {
      event.preventDefault();
      worker = undefined;
      tester.terminate();
      fail("The sandbox's tester.js could not be loaded.");
    };
    tester.onmessage = ({ data }: MessageEvent<{ result?: TestResult; error?: string }>) => {
      if (data.error) return fail(data.error);
      if (!data.result)
        return stopAfter(WATCHDOG_MS, () => resolve({ name: test.name, passed: false, ...TIMED_OUT }));
      stopAfter(IDLE_MS);
      resolve(data.result);
    };
    tester.postMessage({ test, bench });
  });
}

function stopAfter(milliseconds: number, then?: () => void): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    worker?.terminate();
    worker = undefined;
    then?.();
  }, milliseconds);
}
