/** What the loops' clients are built on: calls, handlers and events that outlast any one worker. */
import type { Calls } from "./calls";
import { type BootOptions, type Connection, connect } from "./connection";
import { idleSchedule } from "./idle";
import { createRecorder, type Outcome, type Recorder } from "./recorder";

const MAX_WARNINGS = 200;

export interface Channel extends Pick<Recorder, "flush" | "unrecorded"> {
  ready: Promise<void>;
  /** Also emits "action", with the intent, unless the action failed or is a tool's. */
  record(intent: string, params?: Record<string, unknown>, outcome?: Outcome): void;
  /** Calls an exposed Python method, after all that was recorded so far has been stored. */
  call<M extends keyof Calls>(method: M, args: Calls[M]["args"]): Promise<Calls[M]["result"]>;
  /** Answers Python's `host.call(name, payload)`. */
  handle<Payload>(name: string, handler: (payload: Payload) => unknown): void;
  /** Hears `host.emit`, "restart", and "change:<prefix>" after a commit in any tab. Returns its undoing. */
  on<Detail>(event: string, listener: (detail: Detail) => void): () => void;
  /** Tells this page's listeners of something that happened on the page. */
  emit(event: string, detail?: unknown): void;
  /** The URL of a file in the habitus/ folder. */
  asset(path: string): URL;
  /** Tells the host's developer, once. */
  warn(message: string): void;
  /** Notes that the next idle run has something new to look at. */
  activity(): void;
  /** Calls a method that deletes the log, and forgets the actions that are not stored yet. */
  erase(method: "log.clear" | "data.deleteEverything"): Promise<null>;
  close(): void;
}

export function openChannel(options: BootOptions, onWarning: (message: string) => void): Channel {
  const handlers = new Map<string, (payload: never) => unknown>();
  const listeners = new Set<{ event: string; listener: (detail: never) => void }>();
  const warned = new Set<string>();

  function warn(message: string): void {
    if (warned.has(message) || warned.size >= MAX_WARNINGS) return;
    warned.add(message);
    queueMicrotask(() => onWarning(message)); // The host's own fault must not surface in `record`.
  }

  function notify(matches: (event: string) => boolean, detail?: unknown): void {
    for (const entry of [...listeners]) {
      try {
        if (matches(entry.event)) entry.listener(detail as never);
      } catch (error) {
        reportError(error);
      }
    }
  }

  const emit = (name: string, detail?: unknown) => notify((event) => event === name, detail);

  function changed(prefixes: string[]): void {
    const all = prefixes.includes("");
    notify(
      (event) => event.startsWith("change:") && (all || prefixes.includes(event.slice("change:".length))),
    );
  }

  function start(): Connection {
    return connect(options, {
      ask: (name, payload) => handlers.get(name)?.(payload as never),
      event: emit,
      changed,
      warn,
      died() {
        connection = start();
        restarted = true;
        connection.ready.then(() => {
          emit("restart");
          changed([""]);
        }, reportFailure);
      },
    });
  }

  function reportFailure(error: Error & { code?: string }): void {
    if (error.code !== "closed") warn(error.message);
  }

  async function send(method: string, args: unknown): Promise<unknown> {
    const used = connection;
    try {
      return await used.call(method, args);
    } catch (error) {
      // A restart can fail for a passing reason, such as the network. The next call then tries again.
      if (restarted && used === connection && (error as { code?: string }).code === "boot")
        connection = start();
      throw error;
    }
  }

  let connection = start();
  let restarted = false;
  const recorder = createRecorder((batch) => send("log.append", batch), warn);
  const idle = idleSchedule(() => channel.call("engine.idle", {}).catch(reportFailure));
  const flushQuietly = () => recorder.flush().catch(() => {}); // The recorder retries, and warns.
  connection.ready.then(idle.start, reportFailure);
  addEventListener("visibilitychange", flushQuietly);

  const channel: Channel = {
    ready: connection.ready,
    emit,
    warn,
    unrecorded: recorder.unrecorded,
    activity: idle.activity,
    erase: (method) => recorder.discard(() => send(method, {}) as Promise<null>),
    flush: recorder.flush,
    asset: (path) => new URL(path, options.assets),
    handle: (name, handler) => handlers.set(name, handler),
    record(intent, params, outcome) {
      if (!recorder.record(intent, params, outcome)) return;
      idle.activity();
      if (outcome?.success !== false) emit("action", intent);
    },
    async call(method, args) {
      // With the storage full, the user must still be able to export and to delete.
      await recorder.flush().catch((error) => {
        if (error.code !== "storage") throw error;
      });
      return send(method, args) as never;
    },
    on(event, listener) {
      const entry = { event, listener };
      listeners.add(entry);
      return () => listeners.delete(entry);
    },
    close() {
      removeEventListener("visibilitychange", flushQuietly);
      idle.stop();
      connection.close();
    },
  };
  return channel;
}
