/** <habitus-overlay-history>: the overlay's latest changes, to go back to or to purge a line from. */
import { css, html, nothing } from "lit";
import type { Habitus } from "../../client";
import type { OverlayChange } from "../../client/protocol/memory";
import "../shared/diff";
import { define, HabitusElement } from "../shared/element";
import { theme } from "../shared/theme";
import { count, dateAndTime } from "../shared/words";

const PAGE = 5;
const SOURCES: Record<OverlayChange["source"], string> = {
  manual: "Edited",
  suggestion: "Accepted a suggestion",
  consolidation: "Consolidated",
  import: "Imported a flavor",
  undo: "Undid a change",
  restore: "Restored a version",
  forget: "Forgot a line",
  reset: "Reset",
};

class HabitusOverlayHistory extends HabitusElement {
  static override properties = { shown: { state: true } };
  static override styles = [
    theme,
    css`
      li.stack { gap: 4px; }
      .head { justify-content: space-between; min-height: 28px; }
      form { flex-wrap: nowrap !important; }
      select { flex: 1; width: 0; }
      form button { flex: none; }
    `,
  ];

  protected override watches = ["change:memory"];
  protected shown = PAGE;
  #changes: OverlayChange[] = [];
  #entries: string[] = [];

  protected override async load({ memory }: Habitus): Promise<void> {
    ({ changes: this.#changes, entries: this.#entries } = await memory.history());
  }

  override render() {
    const rest = this.#changes.length - this.shown;
    const showAll = () =>
      this.attempt(async () => {
        this.shown = Number.POSITIVE_INFINITY;
      });
    return html`<div class="stack">
      ${this.#entries.length ? this.#forgetting() : nothing} ${this.question.render()} ${this.renderStatus()}
      ${this.loaded && !this.#changes.length ? html`<p class="muted">No changes yet.</p>` : nothing}
      <ol class="stack" aria-label="Changes" ?hidden=${!this.#changes.length}>
        ${this.#changes.slice(0, this.shown).map((change, index) => this.#change(change, index === 0))}
      </ol>
      ${rest > 0 ? html`<div><button class="quiet" @click=${showAll}>${count(rest, "earlier change")}</button></div>` : nothing}
    </div>`;
  }

  #change({ version, ts, source, diff }: OverlayChange, isCurrent: boolean) {
    const restore = () => this.attempt(({ memory }) => memory.restore(version).then(() => "Restored."));
    return html`<li class="stack">
      <div class="row head">
        <span id="change-${version}">${SOURCES[source]} <time class="muted" datetime=${ts}>${dateAndTime(ts)}</time></span>
        <button class="quiet" aria-describedby="change-${version}" ?hidden=${isCurrent} @click=${restore}>Restore</button>
      </div>
      <habitus-diff .lines=${diff}></habitus-diff>
    </li>`;
  }

  #forgetting() {
    const submit = (event: SubmitEvent) => {
      event.preventDefault();
      const entry = String(new FormData(event.target as HTMLFormElement).get("entry"));
      const forget = () => this.attempt(({ memory }) => memory.forget(entry).then(() => "Forgotten."));
      this.question.ask({
        text: `Purge “${entry}” from your preferences and their history? It cannot be undone.`,
        answers: { "Forget it": forget },
      });
    };
    return html`<form class="row" @submit=${submit}>
      <select name="entry" aria-label="Line to forget">
        ${this.#entries.map((entry) => html`<option value=${entry}>${entry}</option>`)}
      </select>
      <button class="danger">Forget</button>
    </form>`;
  }
}

define("habitus-overlay-history", HabitusOverlayHistory);
