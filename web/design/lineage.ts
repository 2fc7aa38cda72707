import type { Habitus } from "../client";
import type { Candidate, Run } from "../client/protocol/design";
import { place } from "./format";

export interface Lineage {
  /** The candidate that the run continues from, or that the user edited. */
  parent?: Candidate;
  /** The first candidate of the earliest run in the line that is still stored. */
  baseline?: Candidate;
}

export async function lineageOf({ design }: Habitus, run: Run): Promise<Lineage> {
  const found: Lineage = {};
  const seen = new Set([run.id]); // An imported run can name anything, itself included.
  let seed = run.task.continuation?.seedCandidateId;
  while (seed && !seen.has(place(seed).runId)) {
    const { runId } = place(seed);
    const earlier = await design.detail(runId).catch(() => undefined);
    if (!earlier) break;
    if (seen.size === 1) found.parent = earlier.candidates.find(({ id }) => id === seed);
    found.baseline = earlier.candidates[0];
    seen.add(runId);
    seed = earlier.run.task.continuation?.seedCandidateId;
  }
  return found;
}
