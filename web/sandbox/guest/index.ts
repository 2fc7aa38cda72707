/** The first script in each QuickJS. It turns the machine into a tool's end of the link, or an SDK's. */

import { constants, describedMembers, provide } from "../provider";
import type { Send } from "../wire";
import { makeRepeatable } from "./repeatable";
import { startTool } from "./tool";

type Load = (...args: unknown[]) => (argument: unknown) => object;

const guest = {
  tool: startTool,

  sdk(send: Send, setup: string, load: Load): [Send, string] {
    const { fixture, paths } = JSON.parse(setup);
    makeRepeatable();
    const quiet = () => {};
    Object.assign(globalThis, {
      console: { log: quiet, info: quiet, warn: quiet, error: quiet, debug: quiet },
    });
    const createSdk = load();
    if (!createSdk) throw new Error("it declares no function createSdk");
    const sdk = createSdk(fixture);
    const members = describedMembers(sdk, [...new Set([...paths, ...constants(sdk)])]);
    // A test has no host and no user, so their steps only show in the trace.
    return [provide(sdk, { perform: quiet, waitFor: quiet }, send).receive, JSON.stringify(members)];
  },
};

Object.assign(globalThis, { guest });
