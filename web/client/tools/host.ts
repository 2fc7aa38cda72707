/** What a host gives to tools. */
import type { Vocabulary } from "../protocol/engine";
import type { AppState } from "./when";

export interface SdkMethod {
  /** A nested list is an options object with those keys. */
  params?: (string | string[])[];
  /** What a call needs. The target may be a parameter: "export.create:{format}". */
  capability?: string | string[];
}

export interface HostSdk {
  /** `ctx.bim` when a tool runs. A tool reaches only what the description lists. */
  live?: object;
  /** The contents of sdk.json. The default is IFClite's, with a stand-in for tests. */
  description?: { version: string; methods: Record<string, SdkMethod> };
  /** The text of sdk.js, whose `createSdk(fixture)` is `ctx.bim` in tests. */
  source?: string;
  fixtures?: Record<string, unknown>;
  changelog?: string;
  /** How this SDK does each intent, where that differs from the vocabulary's `call`. */
  calls?: Record<string, NonNullable<Vocabulary["intents"][string]["call"]>>;
}

export interface ToolsOptions {
  /** A function is first asked when a tool is authored, tested or run, and afresh each time. */
  sdk?: HostSdk | (() => HostSdk | Promise<HostSdk>);
  /** Does a step that the SDK cannot. It is called only if the tool has the intent's capabilities. */
  perform?: (intent: string, params: Record<string, unknown>) => unknown;
  /** The intents that `perform` can do, if not all. A tool asks the user for the others. */
  performs?: string[];
  /** The values that `when` clauses read, such as `{ "model.loaded": true }`. */
  state?: () => AppState;
}

export async function sdkOf({ sdk }: ToolsOptions): Promise<HostSdk> {
  return (typeof sdk === "function" ? await sdk() : sdk) ?? {};
}
