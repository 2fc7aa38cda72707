export const TIME_LIMIT_MS = 5000;

/** The time that a run may compute for. Waiting for the host, or for the user, costs nothing. */
export class Budget {
  private used = 0;
  private since?: number;

  get spent(): boolean {
    return this.used + (this.since === undefined ? 0 : performance.now() - this.since) > TIME_LIMIT_MS;
  }

  charge<T>(work: () => T): T {
    if (this.since !== undefined) return work();
    this.since = performance.now();
    try {
      return work();
    } finally {
      this.used += performance.now() - this.since;
      this.since = undefined;
    }
  }
}
