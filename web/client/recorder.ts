/** Holds recorded actions in memory until the worker has checked and committed them. */
import type { Recorded } from "./protocol/log";

const FLUSH_DELAY = 100;
const RETRY_DELAY = 5_000;
const BATCH = 2_000;
const MAX_WAITING = 100_000;
const MAX_PARAMS = 64;
const MAX_TEXT = 1_000;

export interface Outcome {
  success?: boolean;
  durationMs?: number;
}

export interface Recorder {
  /** Tells whether the action was taken. */
  record(intent: string, params?: Record<string, unknown>, outcome?: Outcome): boolean;
  flush(): Promise<void>;
  /** Forgets the actions that wait, and runs `erase` after the batch under way and before any later one. */
  discard<T>(erase: () => Promise<T>): Promise<T>;
  unrecorded<T>(work: () => T | Promise<T>): Promise<T>;
}

type Append = (batch: { actions: Recorded[]; page: string; firstSerial: number }) => Promise<unknown>;

export function createRecorder(append: Append, warn: (message: string) => void): Recorder {
  // Numbered actions can be sent again after a crash, and still count once.
  const page = crypto.getRandomValues(new BigUint64Array(1)).toString();
  const waiting: Recorded[] = [];
  let firstSerial = 0;
  let sending: Promise<void> | undefined;
  let erasing: Promise<unknown> | undefined;
  let scheduled = false;
  let paused = 0;

  function dropBefore(serial: number): void {
    firstSerial += waiting.splice(0, Math.max(0, serial - firstSerial)).length;
  }

  async function sendBatch(): Promise<void> {
    const actions = waiting.slice(0, BATCH);
    const next = firstSerial + actions.length;
    await append({ actions, page, firstSerial });
    dropBefore(next);
  }

  async function flush(): Promise<void> {
    const end = firstSerial + waiting.length;
    if (erasing) await erasing;
    while (firstSerial < end) {
      sending ??= sendBatch().finally(() => {
        sending = undefined;
      });
      await sending;
    }
  }

  function flushIn(delay: number): void {
    if (scheduled) return;
    scheduled = true;
    setTimeout(() => {
      scheduled = false;
      flush().catch((error) => {
        if (error.code === "closed") return;
        warn(`Recorded actions are waiting in memory. ${error.message}`);
        if (error.code !== "boot" && error.code !== "newer-data") flushIn(RETRY_DELAY);
      });
    }, delay);
  }

  function leaveOut(reason: string): false {
    warn(`An action was left out: ${reason}.`);
    return false;
  }

  return {
    flush,
    discard(erase) {
      dropBefore(firstSerial + waiting.length);
      const erased = Promise.allSettled([erasing, sending]).then(erase);
      erasing = erased.catch(() => {});
      return erased;
    },
    record(intent, params, outcome) {
      try {
        if (paused) return false;
        if (typeof intent !== "string") return leaveOut("its intent is not text");
        if (waiting.length >= MAX_WAITING) return leaveOut("too many are waiting");
        const durationMs = Number.isFinite(outcome?.durationMs) ? outcome?.durationMs : undefined;
        const success = outcome?.success !== false;
        waiting.push({ at: Math.floor(Date.now()), intent, params: snapshot(params), success, durationMs });
        flushIn(FLUSH_DELAY);
        return true;
      } catch {
        return leaveOut("its parameters could not be read");
      }
    },
    async unrecorded(work) {
      paused++;
      try {
        return await work();
      } finally {
        paused--;
      }
    },
  };
}

/** A copy that is always cheap JSON. What no parameter may hold becomes a list, which the worker refuses. */
function snapshot(params: unknown): Record<string, unknown> {
  if (typeof params !== "object" || params === null) return {};
  const entries = Object.entries(params).slice(0, MAX_PARAMS);
  return Object.fromEntries(
    entries.map(([name, value]) => {
      const fits = typeof value === "string" ? value.length <= MAX_TEXT : Number.isFinite(value);
      return [name.toWellFormed(), fits || typeof value === "boolean" || value == null ? value : []];
    }),
  );
}
