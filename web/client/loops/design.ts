import { type FileLike, fromBase64, toBase64 } from "../binary";
import type { Channel } from "../channel";
import type { Price, Run } from "../protocol/design";

export interface DesignOptions {
  design?: {
    /** What builds and measures candidates, by the name that Python calls. The design page supplies these. */
    handlers?: Record<string, (payload: never) => unknown>;
  };
}

export interface DesignProgress {
  runId: string;
  iteration: number;
  phase: "propose" | "build" | "evaluate" | "reflect";
}

/** A custom task's folder: the text of each file, by its name. */
export type TaskFiles = Record<string, string>;

export interface RunOptions {
  /** By default the model if one is connected, and otherwise the optimiser. */
  proposer?: Run["proposer"];
  /** US dollars for a million tokens, by which the task's `budget_usd` is kept. */
  price?: Price;
}

/** A name that is locked for as long as this page lives, by which other tabs can tell that it does. */
function presence(): Promise<string> {
  const id = `habitus:design:${crypto.randomUUID()}`;
  return new Promise((resolve, reject) => {
    navigator.locks.request(id, () => new Promise(() => resolve(id))).catch(reject);
  });
}

export function designApi(channel: Channel, { design }: DesignOptions) {
  let id: Promise<string> | undefined;
  channel.handle("design.claimant", async () => {
    id ??= presence();
    return { id: await id, exclusive: true };
  });
  channel.handle("design.isAlive", async (other: { id: string }) => {
    const { held = [] } = await navigator.locks.query();
    return held.some((lock) => lock.name === other.id);
  });
  for (const [name, handler] of Object.entries(design?.handlers ?? {})) channel.handle(name, handler);

  return {
    /** Reads a YAML task and says what is wrong with it, without running any of its code. */
    check: (text: string, files: TaskFiles = {}) => channel.call("design.check", { text, files }),
    /** Freezes a new run, or finds the unfinished run of this task. `resume` does the work. */
    create: (text: string, files: TaskFiles = {}, options: RunOptions = {}) =>
      channel.call("design.create", { text, files, ...options }),
    /** Creates a run that starts at this candidate. */
    continueFrom: (candidateId: string, iterations?: number, proposer?: Run["proposer"]) =>
      channel.call("design.continueFrom", { candidateId, iterations, proposer }),
    /** Creates a run that starts at the user's version of a candidate, and tells the edits loop. */
    edit: (candidateId: string, parameters: Record<string, unknown>, iterations = 1) =>
      channel.call("design.edit", { candidateId, parameters, iterations }),
    /** Creates a run that builds and measures the same candidates again. */
    replay: (runId: string) => channel.call("design.replay", { runId }),
    /** Resolves when the run is finished or stopped. Rejects with the code "busy" if one is at work in any tab. */
    resume: (runId: string) => channel.call("design.resume", { runId }),
    /** Stops it, in whichever tab. The stage in flight is completed and kept. */
    stop: (runId: string) => channel.call("design.stop", { runId }),
    /** The run that a reload or a crash cut off, if any. */
    interrupted: () => channel.call("design.interrupted", {}),
    /** Newest first. */
    runs: () => channel.call("design.runs", {}),
    /** A run with its tools, its events, and its candidates from iteration `since` on. */
    detail: (runId: string, since = 0) => channel.call("design.detail", { runId, since }),
    /** A candidate's STEP, GLB or source, by the hash that the candidate gives. */
    artifact: async (digest: string) => fromBase64(await channel.call("design.artifact", { digest })),
    /** The whole run as one file. */
    export: async (runId: string) => fromBase64(await channel.call("design.export", { runId })),
    /** Opens an exported run. Nothing in it is run until it is resumed, replayed or continued. */
    import: async (file: FileLike) => channel.call("design.import", { data: await toBase64(file) }),
    /** Deletes a run, and the artifacts that only it has. */
    remove: (runId: string) => channel.call("design.remove", { runId }),
    /** Hears of every change to a run, in any tab. Returns its undoing. */
    onChange: (listener: () => void) => channel.on("change:design", listener),
    /** Hears of each stage of a run in this tab. Returns its undoing. */
    onProgress: (listener: (progress: DesignProgress) => void) => channel.on("design.progress", listener),
  };
}
