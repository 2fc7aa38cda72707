import type { Channel } from "../channel";
import type { KnownTool } from "../protocol/engine";

export interface IdeasOptions {
  /** What the user already has, so that it is not suggested. A function is asked afresh each time. */
  knownTools?: KnownTool[] | (() => KnownTool[] | Promise<KnownTool[]>);
}

export function ideasApi(channel: Channel, { knownTools }: IdeasOptions) {
  channel.handle("knownTools", () => (typeof knownTools === "function" ? knownTools() : knownTools));
  return {
    /** Mines now, and gives every idea, best first. */
    mine: () => channel.call("ideas.mine", {}),
    /** The ideas on show. Background mining adds at most one in a session. */
    list: () => channel.call("ideas.list", {}),
    /** Each time that the routine was done, newest first. */
    occurrences: (id: string) => channel.call("ideas.occurrences", { id }),
    /** "Not now": hides the idea and its near-duplicates for two weeks. */
    snooze: (id: string) => channel.call("ideas.snooze", { id }),
    /** "Don't suggest this again". */
    dismiss: (id: string) => channel.call("ideas.dismiss", { id }),
    dismissed: () => channel.call("ideas.dismissed", {}),
    undismiss: (id: string) => channel.call("ideas.undismiss", { id }),
  };
}
