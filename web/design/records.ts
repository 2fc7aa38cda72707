/** What a run has written down: lessons, the list of candidates, and what it was frozen with. */
import { html, nothing } from "lit";
import type { Candidate, Lesson, Run, RunDetail } from "../client/protocol/design";
import { count } from "../components/shared/words";
import { measured, place, TONES, verdict } from "./format";

const LATEST_LESSONS = 3;
const PAGE = 20;

const link = (id: string) => html`<a class="candidate" href="#${id}">candidate ${place(id).iteration}</a>`;

function lessonList(listed: Lesson[]) {
  return html`<ul class="stack">${listed.map(
    ({ text, nextFocus, version, author, evidence }) => html`<li class="lesson">
      <p>${text}</p>
      <p><span class="muted">Next:</span> ${nextFocus}</p>
      <p class="muted small">Version ${version}, by the ${author}. Evidence:
        ${evidence.map((id, index) => html`${index ? ", " : ""}${link(id)}`)}</p>
    </li>`,
  )}</ul>`;
}

export function lessons(candidates: Candidate[]) {
  const all = candidates.flatMap(({ lesson }) => lesson ?? []).reverse();
  const earlier = all.slice(LATEST_LESSONS);
  return html`<section class="stack" aria-labelledby="lessons">
    <h3 id="lessons">Lessons</h3>
    ${all.length ? lessonList(all.slice(0, LATEST_LESSONS)) : html`<p class="muted">None yet.</p>`}
    ${earlier.length ? html`<details><summary>${count(earlier.length, "earlier lesson")}</summary>${lessonList(earlier)}</details>` : nothing}
  </section>`;
}

/** The chart as text: the page of candidates that holds the one shown. */
export function candidateTable(run: Run, candidates: Candidate[], shown: Candidate) {
  const first = PAGE * Math.floor(candidates.indexOf(shown) / PAGE);
  const { metric } = run.task.objective;
  const turn = (label: string, to?: Candidate) => (to ? html`<a href="#${to.id}">${label}</a>` : nothing);
  const row = (each: Candidate) => html`<tr aria-current=${each === shown}>
    <th scope="row"><a class="candidate" href="#${each.id}">${each.iteration}</a></th>
    <td>${measured(run, metric, each)}</td>
    <td class=${TONES[verdict(each)]}>${verdict(each)}</td>
    <td class="prose">${each.failure ?? (each.violations.join("; ") || each.rationale)}</td>
  </tr>`;
  return html`<details>
    <summary>Candidates as a table</summary>
    <div class="scroll"><table>
      <thead><tr><th>Candidate</th><th><code>${metric}</code></th><th>Verdict</th><th>Why</th></tr></thead>
      <tbody>${candidates.slice(first, first + PAGE).map(row)}</tbody>
    </table></div>
    <p class="row">${turn("Earlier", candidates[first - 1])} ${turn("Later", candidates[first + PAGE])}</p>
  </details>`;
}

export function provenance({ run, tools, events }: RunDetail) {
  const entry = (term: string, detail: unknown) => html`<dt>${term}</dt><dd>${detail}</dd>`;
  const seed = run.task.continuation?.seedCandidateId;
  return html`<details>
    <summary>Notes, tools and hashes</summary>
    <dl>
      ${events.map(({ iteration, message }) => entry(`At ${iteration}`, message))}
      ${tools.map(({ name, version, description, expression }) =>
        entry(
          "Tool",
          html`<code>${name}</code>, version ${version}. ${description} <code>${expression}</code>`,
        ),
      )}
      ${seed ? entry("Starts at", html`${link(seed)} of run ${place(seed).runId}`) : nothing}
      ${run.replayOf ? entry("Replays", html`<a href="#${run.replayOf}">run ${run.replayOf}</a>`) : nothing}
      ${entry("Proposer", `The ${run.proposer}, with seed ${run.task.run.seed}`)}
      ${entry("Run", html`<code>${run.id}</code>`)}
      ${entry("Task", html`<code>${run.taskHash}</code>`)}
      ${entry("Runtime", html`<code>${run.runtimeDigest}</code>`)}
    </dl>
  </details>`;
}
