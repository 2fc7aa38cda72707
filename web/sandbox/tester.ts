/** The worker in which tests run. It says when the clock starts, then gives the result. */

import { loadAssets } from "./machine";
import { type Bench, runTest, type TestCase } from "./trial";

addEventListener("message", async ({ data }: MessageEvent<{ test: TestCase; bench: Bench }>) => {
  try {
    await loadAssets();
    postMessage({});
    postMessage({ result: await runTest(data.test, data.bench) });
  } catch (error) {
    postMessage({ error: (error as Error).message });
  }
});
