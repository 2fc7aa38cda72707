/** A second thought before a step that loses something. The focus goes to Cancel, and back afterwards. */
import { html, type LitElement, nothing } from "lit";

export interface Question {
  text: string;
  /** What to do, by the button's label. */
  answers: Record<string, () => void>;
  opener?: Element | null;
}

type Asker = LitElement & { question?: Question };

export async function ask(element: Asker, question: Question): Promise<void> {
  element.question = { ...question, opener: element.shadowRoot?.activeElement };
  await element.updateComplete;
  element.shadowRoot?.getElementById("cancel")?.focus();
}

export function renderQuestion(element: Asker) {
  if (!element.question) return nothing;
  const { text, answers, opener } = element.question;
  const close = (proceed?: () => void) => {
    element.question = undefined;
    (opener as HTMLElement | null)?.focus();
    proceed?.();
  };
  return html`<div class="card stack" role="group" aria-labelledby="question" @keydown=${({ key }: KeyboardEvent) => key === "Escape" && close()}>
    <p id="question">${text}</p>
    <div class="row">
      <button id="cancel" @click=${() => close()}>Cancel</button>
      ${Object.entries(answers).map(([label, proceed]) => html`<button @click=${() => close(proceed)}>${label}</button>`)}
    </div>
  </div>`;
}
