/** How the page words figures, limits and verdicts. */
import type { Candidate, Constraint, Run } from "../client/protocol/design";

const SIGNS = { "<=": "≤", ">=": "≥", "<": "<", ">": ">", "==": "=" };

export function figure(value: number, digits = 5): string {
  const size = Math.abs(value);
  const notation = size >= 1e9 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  return value.toLocaleString("en", { maximumSignificantDigits: digits, notation });
}

export function measured(run: Run, metric: string, candidate?: Candidate): string {
  const value = candidate?.metrics[metric];
  const unit = run.problem.metrics[metric];
  return value === undefined ? "–" : `${figure(value)} ${unit === "ratio" ? "" : (unit ?? "")}`.trim();
}

export function change(from?: number, to?: number): string {
  if (!from || to === undefined) return "–";
  const share = (to - from) / Math.abs(from);
  return share.toLocaleString("en", {
    style: "percent",
    signDisplay: "exceptZero",
    maximumFractionDigits: 1,
  });
}

export const bound = ({ operator, value }: Constraint) => `${SIGNS[operator]} ${figure(value, 10)}`;

export type Verdict = "feasible" | "infeasible" | "failed";

export const verdict = ({ feasible, failure }: Candidate): Verdict =>
  failure ? "failed" : feasible ? "feasible" : "infeasible";

export const TONES = { feasible: "good", infeasible: "warn", failed: "bad" };

/** A candidate's id is its run's id, a hyphen and its iteration. */
export function place(id: string): { runId: string; iteration?: number } {
  const [runId = "", iteration] = id.split("-");
  return { runId, iteration: iteration ? Number(iteration) : undefined };
}

/** A task's slug is the user's text, and may hold anything. */
export const fileName = (run: Run, ending: string) =>
  `${run.task.object.slug.replace(/[^\p{L}\p{N}_-]+/gu, "-")}-${ending}`;
