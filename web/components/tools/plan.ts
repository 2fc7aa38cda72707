/** <habitus-plan>: a plan to edit, with who would do each step and what the tool would need. */
import { css, html, nothing, type PropertyValues } from "lit";
import { live } from "lit/directives/live.js";
import type { Habitus, Plan, Step } from "../../client";
import type { Option, Outline, OutlinedStep } from "../../client/protocol/tools";
import { define, HabitusElement } from "../shared/element";
import { theme } from "../shared/theme";
import { permissionList, permissionStyles } from "./permissions";

/** One of the plan's steps, with the slots that the user has fixed. */
interface Row {
  step: Step;
  outlined: OutlinedStep;
  kept: boolean;
  fixed: Record<string, Option["value"] | undefined>;
}

class HabitusPlan extends HabitusElement {
  static override properties = { plan: { attribute: false } };
  static override styles = [
    theme,
    permissionStyles,
    css`
      h3 { font-size: 1.1em; }
      .field { display: grid; gap: 2px; }
      .step { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 8px; align-items: start; }
      .step > .about { grid-column: 1 / -1; padding-inline-start: 24px; }
      .step button { padding: 0 8px; min-height: 24px; }
    `,
  ];

  /** An idea's plan. It is left as it is. */
  plan?: Plan;
  #rows?: Row[];
  #outline?: Outline;
  #name = "";
  #onToolbar = true;
  #byItself = false;

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("plan")) return;
    this.#rows = this.#outline = undefined;
    this.#name = this.plan?.summary ?? "";
    this.#byItself = false;
    this.reload();
  }

  protected override async load({ tools }: Habitus): Promise<void> {
    const { plan } = this;
    if (!plan) return;
    if (!this.#rows) {
      const { steps } = await tools.outline(plan);
      if (plan !== this.plan) return;
      this.#rows = steps.map((outlined, at) => ({
        step: plan.steps?.[at] as Step,
        outlined,
        kept: true,
        fixed: {},
      }));
    }
    this.#outline = await tools.outline({ ...plan, steps: this.#steps() });
  }

  override render() {
    const { plan } = this;
    if (!plan) return nothing;
    const build = (event: Event) => {
      event.preventDefault();
      this.attempt(async ({ tools }) => {
        this.announce("habitus-reviewed", { review: await tools.author(this.#edited(plan), plan.steps) });
      });
    };
    const trigger = this.#outline?.trigger;
    return html`<form class="card stack" aria-label="Plan" @submit=${build}>
      <div><h3>Plan</h3><p class="muted">${plan.rationale}</p></div>
      <label class="field">Name
        <input required maxlength="200" .value=${live(this.#name)}
          @input=${(event: InputEvent) => (this.#name = (event.target as HTMLInputElement).value)} />
      </label>
      <h4>Steps</h4>
      <ol class="stack" aria-label="Steps">${this.#rows?.map((row, at, rows) => this.#row(row, at, rows))}</ol>
      <h4>How it starts</h4>
      ${this.#tick("From a toolbar button", this.#onToolbar, (on) => (this.#onToolbar = on))}
      ${trigger ? this.#tick(`By itself, after I ${trigger.wording}`, this.#byItself, (on) => (this.#byItself = on)) : nothing}
      <h4>What it would need</h4>
      ${this.#outline ? permissionList(this.#outline.permissions) : nothing}
      ${this.renderStatus()}
      <div class="row">
        <button class="primary" ?disabled=${!this.#outline} aria-disabled=${this.busy}>Build and review</button>
        <button type="button" @click=${() => this.announce("habitus-closed")}>Cancel</button>
      </div>
    </form>`;
  }

  #row(row: Row, at: number, rows: Row[]) {
    const { wording, note, slots } = row.outlined;
    const move = (by: number, word: string, arrow: string) => {
      const can = at + by in rows;
      const swap = async () => {
        if (!can) return;
        rows.splice(at + by, 0, ...rows.splice(at, 1));
        this.#changed();
        await this.updateComplete;
        this.renderRoot.querySelectorAll<HTMLElement>(`.${word}`)[at + by]?.focus();
      };
      return html`<button type="button" class="quiet ${word}" aria-label="Move ${word}: ${wording}"
        aria-disabled=${!can} @click=${swap}>${arrow}</button>`;
    };
    // Where a step stands decides what it does: only a leading one can be done already.
    const now = row.kept ? this.#outline?.steps[rows.filter((each) => each.kept).indexOf(row)] : undefined;
    return html`<li class="step">
      ${this.#tick(wording, row.kept, (on) => (row.kept = on))}
      <span>${move(-1, "up", "↑")}${move(1, "down", "↓")}</span>
      <div class="about">
        <p class="muted">${row.kept ? (now?.note ?? note) : "Left out."}</p>
        ${row.kept ? Object.entries(slots).map(([name, options]) => this.#slot(row, name, options)) : nothing}
      </div>
    </li>`;
  }

  #slot(row: Row, name: string, options: Option[]) {
    const choose = (event: Event) => {
      row.fixed[name] = options[(event.target as HTMLSelectElement).selectedIndex - 1]?.value;
      this.#changed();
    };
    return html`<select aria-label="${row.outlined.wording}: ${name}" @change=${choose}>
      <option .selected=${live(row.fixed[name] === undefined)}>Choose each time</option>
      ${options.map(({ value, label }) => html`<option .selected=${live(row.fixed[name] === value)}>Always ${label}</option>`)}
    </select>`;
  }

  #tick(label: string, checked: boolean, set: (checked: boolean) => void) {
    const toggle = (event: Event) => {
      set((event.target as HTMLInputElement).checked);
      this.#changed();
    };
    return html`<label><input type="checkbox" .checked=${live(checked)} @change=${toggle} /> ${label}</label>`;
  }

  #changed(): void {
    this.error = "";
    this.requestUpdate();
    this.reload();
  }

  #steps(): Step[] {
    return (this.#rows ?? [])
      .filter((row) => row.kept)
      .map(({ step, fixed }) => {
        const [params, varies] = [{ ...step.params }, { ...step.varies }];
        for (const [name, value] of Object.entries(fixed)) {
          if (value === undefined) continue;
          if (value !== "") params[name] = value; // The empty value is "None".
          delete varies[name];
        }
        return { intent: step.intent, params, varies };
      });
  }

  #edited(plan: Plan): Plan {
    const trigger = this.#byItself ? this.#outline?.trigger : undefined;
    return {
      ...plan,
      summary: this.#name,
      steps: this.#steps(),
      triggers: trigger ? [...plan.triggers, trigger.event] : plan.triggers,
      contributions: plan.contributions.filter(({ kind }) => this.#onToolbar || kind !== "toolbar"),
    };
  }
}

define("habitus-plan", HabitusPlan);
