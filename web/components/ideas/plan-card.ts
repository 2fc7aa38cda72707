/** An idea's plan, to read. */
import { html, nothing } from "lit";
import type { Plan } from "../../client";

export function planCard(plan: Plan) {
  const needs = plan.capabilities.map(
    (capability, index) => html`${index ? ", " : ""}<code>${capability}</code>`,
  );
  return html`<section class="plan" aria-label="Plan" tabindex="-1">
    <dl>
      <dt>Plan</dt>
      <dd>A toolbar button and a command for these ${plan.steps.length} steps. ${plan.rationale}</dd>
      ${plan.notes ? html`<dt>Inputs</dt><dd>${plan.notes}</dd>` : nothing}
      <dt>It would need</dt>
      <dd>${needs.length ? needs : "No capabilities."}</dd>
    </dl>
  </section>`;
}
