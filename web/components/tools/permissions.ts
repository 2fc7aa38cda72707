/** Capabilities in plain words, each with its risk. */
import { css, html, nothing } from "lit";
import type { Permission } from "../../client/protocol/tools";

const TONES = { low: "muted", medium: "warn", high: "bad" };
const CHANGES = { added: "New", removed: "No longer needed" };

export const permissionStyles = css`
  .permissions { display: grid; gap: 4px; padding: 0; list-style: none; }
  .permissions li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 8px; align-items: start; }
  .permissions code { display: block; color: var(--muted); font-size: 0.8em; }
  .permissions .removed .wording { text-decoration: line-through; }
`;

export function permissionList(permissions: Permission[]) {
  if (!permissions.length) return html`<p class="muted">Nothing. It can only compute.</p>`;
  return html`<ul class="permissions" aria-label="Capabilities">
    ${permissions.map(
      ({ capability, wording, risk, change }) => html`<li class=${change}>
        <span>
          ${change === "same" ? nothing : html`<strong>${CHANGES[change]}:</strong>`}
          <span class="wording">${wording}</span><code>${capability}</code>
        </span>
        <span class="badge ${TONES[risk]}">${risk} risk</span>
      </li>`,
    )}
  </ul>`;
}
