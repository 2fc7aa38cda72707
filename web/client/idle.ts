/** Runs background work once the user has paused. */

const AFTER_BOOT = 1_000;
const AFTER_ACTIVITY = 15_000;
const LONGEST_WAIT = 5 * 60_000;

export interface IdleSchedule {
  start(): void;
  /** Notes that there is something new to look at. */
  activity(): void;
  stop(): void;
}

export function idleSchedule(work: () => void): IdleSchedule {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let deadline = Number.POSITIVE_INFINITY;
  let stopped = false;

  function runIn(delay: number): void {
    // A user who never pauses still gets a run now and then.
    deadline = Math.min(deadline, performance.now() + LONGEST_WAIT);
    clearTimeout(timer);
    if (stopped) return;
    timer = setTimeout(
      () => {
        deadline = Number.POSITIVE_INFINITY;
        work();
      },
      Math.min(delay, deadline - performance.now()),
    );
  }

  return {
    start: () => runIn(AFTER_BOOT),
    activity: () => runIn(AFTER_ACTIVITY),
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
