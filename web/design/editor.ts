/** Edits a task, checks it as it is typed, and creates its run. */
import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Habitus } from "../client";
import { messageOf } from "../client/errors";
import type { Plan, Run } from "../client/protocol/design";
import { define, HabitusElement } from "../components/shared/element";
import { download, pickFile } from "../components/shared/files";
import { count } from "../components/shared/words";
import { type Draft, EXAMPLES, fromExample, fromFile, fromFolder } from "./draft";
import { bound } from "./format";
import { styles } from "./styles";

const TYPING_PAUSE = 350;
const TASK = "task.yaml";

export class TaskEditor extends HabitusElement {
  static override styles = [
    styles,
    css`
      :host { max-width: 60rem; }
      textarea { padding: 8px 10px; font: 13px / 1.5 var(--mono); white-space: pre; overflow-wrap: normal; }
      [aria-pressed="true"] { border-color: var(--accent); background: var(--raised); }
    `,
  ];
  static override properties = {
    ...HabitusElement.properties,
    blocked: {},
    shown: { state: true },
    proposer: { state: true },
  };

  /** Why no run can start now, if that is so. */
  blocked = "";
  #draft?: Draft = history.state?.draft;
  #edited: boolean = history.state?.edited ?? false;
  #checked?: Plan | string;
  #timer?: number;
  private shown = TASK;
  private proposer: Run["proposer"] = "optimiser";

  constructor() {
    super();
    addEventListener("hashchange", () => this.#keep());
  }

  /** Returns false if the user would rather keep what they have typed. */
  open(draft: Draft): boolean {
    if (this.#edited && !confirm("Replace the task that you have been editing?")) return false;
    this.#draft = draft;
    this.#edited = false;
    this.#checked = undefined;
    this.shown = TASK;
    this.requestUpdate();
    this.reload();
    return true;
  }

  protected async load(habitus: Habitus): Promise<void> {
    if (!this.#draft) {
      const example = await fromExample("sensor");
      this.#draft ??= example;
      this.requestUpdate();
    }
    this.#keep();
    this.#checked = await habitus.design.check(this.#draft.text, this.#draft.files).catch((error) => {
      if (error.code !== "bad-input") throw error;
      return messageOf(error);
    });
  }

  /** In the tab's history, which outlasts a reload and is no store that the user would have to clear. */
  #keep(): void {
    history.replaceState({ draft: this.#draft, edited: this.#edited }, "");
  }

  #type({ target }: Event): void {
    const { text, files } = this.#draft as Draft;
    const { value } = target as HTMLTextAreaElement;
    this.#draft =
      this.shown === TASK ? { text: value, files } : { text, files: { ...files, [this.shown]: value } };
    this.#edited = true;
    this.error = "";
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.reload(), TYPING_PAUSE);
  }

  /** Not through `attempt`, which would drop it while the engine is still starting. */
  async #take(coming: Promise<Draft | undefined>): Promise<void> {
    this.error = "";
    try {
      const draft = await coming;
      if (draft) this.open(draft);
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  #openFolder(): void {
    const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
    input.onchange = () => this.#take(fromFolder([...(input.files ?? [])], this.#draft?.text ?? ""));
    input.click();
  }

  #start(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const { proposer } = this;
    const price =
      proposer === "model"
        ? { input: Number(fields.get("input")), output: Number(fields.get("output")) }
        : undefined;
    this.attempt(async ({ design }) => {
      const { text, files } = this.#draft as Draft;
      const run = await design.create(text, files, { proposer, price });
      this.#edited = false; // The run holds it now.
      this.announce("created", run);
    });
  }

  override render() {
    const { text = "", files = {} } = this.#draft ?? {};
    const contents = files[this.shown] ?? text;
    const names = Object.keys(files);
    return html`<form class="stack" @submit=${this.#start}>
      <h2>Task</h2>
      <div class="row" role="group" aria-label="Examples">
        <span class="muted">Examples</span>
        ${Object.entries(EXAMPLES).map(
          ([name, { title }]) =>
            html`<button type="button" @click=${() => this.#take(fromExample(name))}>${title}</button>`,
        )}
      </div>
      <div class="row">
        <button type="button" @click=${() => this.#take(pickFile(".yaml,.yml").then((file) => file && fromFile(file)))}>Open task file</button>
        <button type="button" @click=${this.#openFolder}>Open a custom task's folder</button>
        <button type="button" @click=${() => download(this.shown, contents)}>Save ${this.shown}</button>
      </div>
      <div class="row" role="group" aria-label="Files" ?hidden=${!names.length}>
        ${[TASK, ...names].map(
          (name) =>
            html`<button type="button" aria-pressed=${name === this.shown} @click=${() => {
              this.shown = name;
            }}><code>${name}</code></button>`,
        )}
      </div>
      <textarea rows="14" spellcheck="false" autocapitalize="off" aria-label=${this.shown} aria-describedby="check"
        ?disabled=${!this.#draft} .value=${live(contents)} @input=${this.#type}></textarea>
      <div id="check" aria-live="polite">${this.#renderCheck()}</div>
      ${this.#renderProposer()}
      <div class="row">
        <button class="primary" ?disabled=${!this.loaded || !!this.blocked} aria-disabled=${this.busy}>Start run</button>
        <span class="muted">${this.busy ? "Preparing the run…" : this.blocked}</span>
      </div>
      ${this.renderStatus()}
    </form>`;
  }

  #renderCheck() {
    const checked = this.#checked;
    if (!checked) return nothing;
    if (typeof checked === "string") return html`<p class="bad">This task cannot run: ${checked}</p>`;
    const { objective, run } = checked.task;
    return html`<p>
        ${objective.direction === "minimize" ? "Minimise" : "Maximise"} <code>${objective.metric}</code>
        in ${count(run.iterations, "evaluation")}${checked.constraints.length ? ", within these limits:" : "."}
      </p>
      <p class="row">${checked.constraints.map((limit) => html`<code class="badge">${limit.metric} ${bound(limit)}</code>`)}</p>`;
  }

  #renderProposer() {
    const option = (value: Run["proposer"], label: string) => html`<label class="row">
      <input type="radio" name="proposer" .checked=${this.proposer === value} @change=${() => {
        this.proposer = value;
        if (value === "model") this.announce("model-wanted");
      }}>${label}</label>`;
    const price = (name: string, label: string, value: number) =>
      html`<label>${label} <input type="number" name=${name} min="0" step="any" required value=${value}></label>`;
    return html`<div class="row" role="radiogroup" aria-label="Proposer">
        <span class="muted">Proposer</span>
        ${option("optimiser", "Built-in optimiser")} ${option("model", "Language model")}
      </div>
      ${
        this.proposer === "model"
          ? html`<p class="muted">Connect it under “Model”, which lists what it is sent.
              Its price, in US dollars for a million tokens, keeps the run within
              <code>budget_usd</code>.</p>
            <div class="row">${price("input", "Input price", 5)} ${price("output", "Output price", 25)}</div>`
          : nothing
      }`;
  }
}

define("design-editor", TaskEditor);
