/** <demo-chat>: a host's chat. It lives in this page alone, and Habitus reads it for preferences. */
import { css, html, nothing } from "lit";
import type { Habitus } from "../../../client";
import { messageOf } from "../../../client/errors";
import type { Extraction } from "../../../client/protocol/memory";
import { define, HabitusElement } from "../../../components/shared/element";
import { theme } from "../../../components/shared/theme";
import { count } from "../../../components/shared/words";

const SYSTEM = "You assist the user of a viewer for IFC building models. You cannot see the model. Be brief.";
const REMEMBERED_TURNS = 20;

interface Message {
  role: "user" | "assistant";
  content: string;
}

class DemoChat extends HabitusElement {
  static override properties = { messages: { state: true } };
  static override styles = [
    theme,
    css`
      [role="log"] { max-height: 16em; overflow-y: auto; gap: 6px; position: relative; }
      [role="log"] p { max-width: 88%; padding: 5px 10px; border-radius: var(--radius); white-space: pre-wrap; }
      .user { justify-self: end; background: var(--raised); }
      .assistant { justify-self: start; border: 1px solid var(--border); }
      textarea { padding: 6px 10px; }
      textarea::placeholder { color: var(--muted); }
    `,
  ];

  protected override watches = ["change:model"];
  protected messages: Message[] = [];
  #connected = false;
  /** How many of the messages Habitus has read. */
  #read = 0;

  protected override async load({ model }: Habitus): Promise<void> {
    this.#connected = Boolean((await model.status()).connection);
  }

  override render() {
    const sendOnEnter = (event: KeyboardEvent) => {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) this.#send(event);
    };
    return html`<div class="stack">
      ${this.loaded && !this.#connected ? html`<p class="muted">With no model, nothing answers here. Habitus still learns from what you type.</p>` : nothing}
      <div class="stack" role="log" aria-label="Messages" tabindex="0" ?hidden=${!this.messages.length}>
        ${this.messages.map(({ role, content }) => html`<p class=${role}><span class="unseen">${role}: </span>${content}</p>`)}
      </div>
      <textarea aria-label="Message" rows="2" placeholder="Try: From now on, group exports by storey." @keydown=${sendOnEnter}></textarea>
      <div class="row">
        <button class="primary" aria-disabled=${this.busy} @click=${this.#send}>Send</button>
        <button ?disabled=${!this.messages.length} @click=${this.#end}>End chat</button>
      </div>
      ${this.renderStatus()}
    </div>`;
  }

  protected override updated(changed: Map<string, unknown>): void {
    const log = this.renderRoot.querySelector("[role=log]");
    if (log && changed.has("messages")) log.scrollTop = log.scrollHeight;
  }

  #send(event: Event): void {
    event.preventDefault();
    const input = this.renderRoot.querySelector("textarea");
    const content = input?.value.trim();
    if (!input || !content) return;
    this.attempt(async (habitus) => {
      input.value = "";
      this.messages = [...this.messages, { role: "user", content }];
      habitus.record("chat.message");
      this.notice = this.#connected ? "Waiting for the model…" : "Reading…";
      // A chat that fails to answer is still learned from.
      const failure = this.#connected ? await this.#answer(habitus).catch(messageOf) : undefined;
      const found = await habitus.memory.extract(this.messages, { since: this.#read });
      this.#read = this.messages.length;
      this.error = failure ?? "";
      return outcome(found);
    });
  }

  async #answer({ memory, model }: Habitus): Promise<void> {
    const { text } = await model.complete({
      system: `${SYSTEM}\n\n${await memory.prompt()}`,
      prompt: `Answer the last message of this chat:\n${JSON.stringify(this.messages.slice(-REMEMBERED_TURNS))}`,
    });
    this.messages = [...this.messages, { role: "assistant", content: text }];
  }

  #end(): void {
    this.attempt(async ({ memory }) => {
      await memory.endSession("chat", this.messages, { since: this.#read });
      this.messages = [];
      this.#read = 0;
      return "The chat was discarded. Suggestions from it still wait below.";
    });
  }
}

function outcome({ skipped, suggestions }: Extraction): string {
  if (skipped) return "Logging is off, so nothing was learned.";
  return suggestions.length ? `${count(suggestions.length, "new suggestion")}.` : "Nothing new to remember.";
}

define("demo-chat", DemoChat);
