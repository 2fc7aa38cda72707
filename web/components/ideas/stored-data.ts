/** The part of the settings that covers everything stored: backup, restore and deletion. */
import { html, nothing } from "lit";
import { define, HabitusElement } from "../shared/element";
import { download, naming, pickFile, today } from "../shared/files";

class HabitusStoredData extends HabitusElement {
  static override properties = { pending: { state: true } };

  /** What waits for the user's second thought: a deletion, or a backup to restore. */
  protected pending?: "delete" | File;
  #persistent = true;

  protected override async load(): Promise<void> {
    this.#persistent = (await navigator.storage?.persisted?.()) ?? true;
  }

  override render() {
    const askToDelete = () => this.#ask("delete");
    return html`<div class="stack">
      <h3>All stored data</h3>
      <div class="row">
        <button @click=${this.#backUp}>Back up</button>
        <button @click=${async () => this.#ask(await pickFile(".gz,application/gzip"))}>Restore</button>
        <button class="danger" @click=${askToDelete}>Delete everything</button>
      </div>
      ${this.pending ? this.#question(this.pending) : nothing} ${this.renderStatus()}
      <div class="row muted" ?hidden=${this.#persistent}>
        The browser may clear this data when it runs short of space.
        <button @click=${this.#persist}>Ask it not to</button>
      </div>
    </div>`;
  }

  #question(pending: "delete" | File) {
    const verb = pending === "delete" ? "Delete" : "Replace";
    const what = "the log, preferences, tools, corrections and design runs";
    const proceed = () => {
      this.pending = undefined;
      this.attempt(({ data }) =>
        pending === "delete"
          ? data.deleteEverything().then(() => "Everything was deleted.")
          : naming(pending, data.restore(pending, { replace: true })).then(() => "The backup was restored."),
      );
    };
    return html`<div class="card stack" role="group" aria-labelledby="question">
      <p id="question">${verb} ${what}${pending === "delete" ? "" : ` with ${pending.name}`}? It cannot be undone.</p>
      <div class="row">
        <button id="cancel" @click=${() => this.attempt(() => this.#ask(undefined))}>Cancel</button>
        <button class="danger" @click=${proceed}>${verb} it all</button>
      </div>
    </div>`;
  }

  async #ask(pending: "delete" | File | undefined): Promise<void> {
    this.pending = pending;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>("#cancel")?.focus();
  }

  #backUp(): void {
    this.attempt(async ({ data }) => download(`habitus-backup-${today()}.json.gz`, await data.backup()));
  }

  #persist(): void {
    this.attempt(async ({ data }) =>
      (await data.persist())
        ? "The browser will keep it."
        : "The browser declined. A backup is the safeguard.",
    );
  }
}

define("habitus-stored-data", HabitusStoredData);
