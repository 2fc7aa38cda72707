/** Runs installed tools: on request, and after the actions that trigger them. */
import type { Channel } from "../channel";
import { HabitusError, messageOf } from "../errors";
import type { ToolInfo } from "../protocol/tools";
import { sdkOf, type ToolsOptions } from "./host";
import { holds } from "./when";

/** The detail of the "tool-run" event, which comes whenever a run's status changes. */
export interface ToolRun {
  toolId: string;
  name: string;
  status: "running" | "waiting" | "done" | "failed" | "stopped";
  /** What the user is asked to do, while it waits. */
  prompt?: string;
  /** What the tool returned. */
  output?: unknown;
  error?: string;
  /** Goes on without the action that it waits for. */
  resume(): void;
  stop(): void;
}

export interface RunOptions {
  /** The default is the tool's first command. */
  command?: string;
  /** By name. One that is left out has its commonest value. */
  inputs?: Record<string, string | boolean>;
}

type Live = typeof import("../../sandbox/live");

export function createRunner(channel: Channel, options: ToolsOptions, list: () => Promise<ToolInfo[]>) {
  const active = new Map<string, { bundleHash: string; stop(): void }>();

  async function start(tool: ToolInfo, { command, inputs = {} }: RunOptions, after?: string) {
    if (active.has(tool.id)) throw new HabitusError("failed", `“${tool.name}” is already running.`);
    const stopper = new AbortController();
    const { signal } = stopper;
    const stop = () => stopper.abort();
    const questions = new Map<() => void, string>();
    const resume = () => [...questions.keys()][0]?.();
    let justDone = after;

    function report(status: ToolRun["status"], rest: Partial<ToolRun> = {}): ToolRun {
      const run = { toolId: tool.id, name: tool.name, status, resume, stop, ...rest };
      channel.emit("tool-run", run);
      return run;
    }

    function reportProgress(): void {
      const [prompt] = questions.values();
      if (!signal.aborted) report(prompt === undefined ? "running" : "waiting", { prompt });
    }

    async function waitFor(intent: string, { prompt, unless }: Record<string, unknown>): Promise<void> {
      const isDone = intent === justDone || (unless && holds(String(unless), options.state?.() ?? {}));
      justDone = undefined;
      if (isDone) return;
      await new Promise<void>((resolve) => {
        const unlisten = channel.on("action", (done) => done === intent && answer());
        const answer = () => {
          unlisten();
          questions.delete(answer);
          reportProgress();
          resolve();
        };
        signal.addEventListener("abort", unlisten);
        questions.set(answer, String(prompt ?? intent).slice(0, 200));
        reportProgress();
      });
    }

    active.set(tool.id, { bundleHash: tool.current.bundleHash, stop });
    reportProgress();
    let ending: [ToolRun["status"], Partial<ToolRun>];
    try {
      const [launch, { live = {} }, { runLive }] = await Promise.all([
        channel.call("tools.launch", { id_: tool.id, command, after }),
        sdkOf(options),
        import(/* @vite-ignore */ channel.asset("sandbox/live.js").href) as Promise<Live>,
      ]);
      const { perform = cannotPerform } = options;
      const stage = { sdk: live, inputs, waitFor, signal, unrecorded: channel.unrecorded };
      const output = await runLive(launch as Parameters<Live["runLive"]>[0], {
        ...stage,
        // What the host returns is not covered by any capability, so the tool does not get it.
        perform: async (intent, params) => void (await perform(intent, params)),
      });
      ending = [signal.aborted ? "stopped" : "done", { output }];
    } catch (error) {
      ending = ["failed", { error: messageOf(error) }];
    }
    stop();
    active.delete(tool.id);
    return report(...ending);
  }

  async function trigger(intent: string): Promise<void> {
    // The action may be the one that a tool is waiting for. That run goes on, and no second one starts.
    const busy = new Set(active.keys());
    for (const tool of await list()) {
      const isDue = tool.enabled && tool.triggers.some((each) => each.intent === intent);
      if (isDue && !busy.has(tool.id) && !active.has(tool.id)) start(tool, {}, intent);
    }
  }

  /** A tool that was turned off, replaced or removed, in any tab, loses its grants at once. */
  async function stopWithdrawn(): Promise<void> {
    if (!active.size) return;
    const allowed = (await list()).filter((tool) => tool.enabled).map((tool) => tool.current.bundleHash);
    for (const run of active.values()) if (!allowed.includes(run.bundleHash)) run.stop();
  }

  const ignore = () => {}; // The channel has already warned of a worker that does not answer.
  if (options.sdk || options.perform) channel.on("action", (intent: string) => trigger(intent).catch(ignore));
  channel.on("change:tools", () => stopWithdrawn().catch(ignore));

  return async (id: string, how: RunOptions = {}): Promise<ToolRun> => {
    const tool = (await list()).find((each) => each.id === id);
    if (!tool) throw new HabitusError("bad-input", `No tool with the id ${id} is installed.`);
    return start(tool, how);
  };
}

function cannotPerform(intent: string): never {
  throw new Error(`This app gives tools no way to do ${intent}`);
}
