/** The list of runs, and beside it the editor or one run. The URL's fragment names the run or candidate. */
import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Habitus } from "../client";
import { messageOf } from "../client/errors";
import type { Run } from "../client/protocol/design";
import { define, HabitusElement } from "../components/shared/element";
import { naming, pickFile } from "../components/shared/files";
import { dateAndTime } from "../components/shared/words";
import { fromRun } from "./draft";
import type { TaskEditor } from "./editor";
import "./editor";
import { place } from "./format";
import { paced } from "./pace";
import "./run";
import { styles } from "./styles";

// No event tells of a tab that was closed in the middle of a run.
const LOOK_AGAIN = 2000;

class DesignApp extends HabitusElement {
  static override styles = [
    styles,
    css`
      :host { display: grid; grid-template-columns: 20rem minmax(0, 1fr); }
      nav { padding: 14px; border-right: 1px solid var(--border); }
      nav ul.stack { gap: 2px; max-height: 60dvh; overflow-y: auto; }
      nav li a { display: grid; padding: 6px 8px; border-radius: var(--radius); color: inherit; text-decoration: none; outline-offset: -2px; }
      nav li a:hover, nav li a[aria-current="page"] { background: var(--raised); }
      #content { padding: 14px 20px 28px; outline: none; }
      @media (width < 52rem) {
        :host { grid-template: auto 1fr / minmax(0, 1fr); }
        nav { border-right: 0; border-bottom: 1px solid var(--border); }
        nav ul.stack { max-height: 9rem; }
        #content { padding: 14px; }
      }
    `,
  ];

  protected override watches = ["change:design"];
  #runs: Run[] = [];
  #interrupted?: string;
  #driving?: string;
  #resumesByItself = true;
  #timer?: number;
  #pace = paced();

  override firstUpdated(): void {
    addEventListener("hashchange", () => {
      this.error = "";
      this.requestUpdate();
    });
    this.habitus?.on("restart", () => {
      this.#resumesByItself = true;
    });
  }

  protected async load({ design }: Habitus): Promise<void> {
    await this.#pace();
    this.#runs = await design.runs();
    const elsewhere = this.#runs.some((run) => run.status === "running" && run.id !== this.#driving);
    const cutOff = elsewhere ? await design.interrupted() : null;
    this.#interrupted = cutOff?.id;
    clearTimeout(this.#timer);
    if (elsewhere && !cutOff) this.#timer = window.setTimeout(() => this.reload(), LOOK_AGAIN);
    // Only on opening the page, and after a crash: a user who closes the tab that ran it may want it to end.
    if (cutOff && this.#resumesByItself && !this.#active) {
      if (!location.hash) location.replace(`#${cutOff.id}`);
      this.#drive(cutOff);
    }
    this.#resumesByItself = false;
  }

  /** The run that is at work, in any tab. */
  get #active(): string | undefined {
    return (
      this.#driving ?? this.#runs.find((run) => run.status === "running" && run.id !== this.#interrupted)?.id
    );
  }

  async #drive(run: Run): Promise<void> {
    if (this.#driving) return;
    this.#driving = run.id;
    this.error = "";
    this.requestUpdate();
    try {
      await this.habitus?.design.resume(run.id);
      await this.reload(); // Until then the list has it as running, which would read as another tab's doing.
    } catch (error) {
      // A worker that died is replaced, and the run then goes on.
      if ((error as { code?: string }).code !== "worker-died") this.error = messageOf(error);
    }
    this.#driving = undefined;
    await this.reload();
  }

  #show(run: Run): void {
    if (!this.#runs.some(({ id }) => id === run.id)) this.#runs = [run, ...this.#runs];
    history.pushState(history.state, "", `#${run.id}`);
    this.requestUpdate();
    // The button that led here is gone, and may have been far down the page.
    this.renderRoot.querySelector<HTMLElement>("#content")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  #begin({ detail: run }: CustomEvent<Run>): void {
    this.#show(run);
    this.#drive(run);
  }

  #offerModel(): void {
    this.renderRoot.querySelector("#model")?.setAttribute("open", "");
  }

  #editTask({ detail: run }: CustomEvent<Run>): void {
    if (this.renderRoot.querySelector<TaskEditor>("design-editor")?.open(fromRun(run))) location.hash = "";
  }

  async #import(): Promise<void> {
    if (this.busy) return;
    const file = await pickFile("");
    if (!file) return;
    await this.attempt(async ({ design }) => {
      this.#show(await naming(file, design.import(file)));
    });
  }

  #state(run: Run): string {
    if (run.id === this.#driving) return "running";
    if (run.status !== "running") return run.status;
    return run.id === this.#interrupted ? "interrupted" : "running in another tab";
  }

  override render() {
    const { runId, iteration } = place(location.hash.slice(1));
    const run = this.#runs.find(({ id }) => id === runId);
    const blocked = this.#active ? "A run is in progress. Stop it, or wait." : "";
    // A run that stopped for an error shows that as its reason.
    const error = this.error === run?.reason ? "" : this.error;
    return html`
      <nav class="stack" aria-label="Runs">
        <div class="row">
          <button @click=${() => location.hash && location.assign("#")}>New run</button>
          <button @click=${this.#import} aria-disabled=${this.busy} ?disabled=${!this.loaded}>Import a run</button>
        </div>
        ${this.#runs.length ? html`<ul class="stack">${this.#runs.map((each) => this.#renderEntry(each, each === run))}</ul>` : nothing}
        ${this.loaded && !this.#runs.length ? html`<p class="empty">No runs yet. They are kept on this device.</p>` : nothing}
        <details id="model" @toggle=${() => import("../components/model")}>
          <summary>Model</summary>
          <habitus-model .habitus=${this.habitus}></habitus-model>
        </details>
        <details @toggle=${() => import("../components/edits")}>
          <summary>Learning from edits</summary>
          <habitus-edits .habitus=${this.habitus}></habitus-edits>
        </details>
      </nav>
      <div id="content" class="stack" tabindex="-1" @created=${this.#begin} @model-wanted=${this.#offerModel}>
        ${error ? html`<p role="alert" class="bad">${error}</p>` : nothing}
        <design-editor .habitus=${this.habitus} .blocked=${blocked} ?hidden=${!!runId}></design-editor>
        ${
          run
            ? keyed(
                run.id,
                html`<design-run .habitus=${this.habitus} .runId=${run.id} .pinned=${iteration} .state=${this.#state(run)}
                  .blocked=${blocked} @resume=${() => this.#drive(run)} @edit-task=${this.#editTask}></design-run>`,
              )
            : nothing
        }
        ${runId && !run && !error ? html`<p class="empty">${this.loaded ? "This run is not on this device." : "Starting…"}</p>` : nothing}
      </div>`;
  }

  #renderEntry(run: Run, current: boolean) {
    const kind = run.replayOf
      ? "replay"
      : run.startOrigin === "user"
        ? "your edit"
        : run.task.continuation && "continued";
    return html`<li><a href="#${run.id}" aria-current=${current ? "page" : "false"}>
      <span>${run.task.object.name} ${kind ? html`<span class="muted">(${kind})</span>` : nothing}</span>
      <span class="muted small">${this.#state(run)} · ${run.evaluations} of ${run.task.run.iterations}</span>
      <span class="muted small">${dateAndTime(run.createdAt)}</span>
    </a></li>`;
  }
}

define("design-app", DesignApp);
