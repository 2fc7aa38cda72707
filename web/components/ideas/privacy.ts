/** The privacy statement that users read. A change to what is kept or sent must change it too. */
import { html } from "lit";
import type { Settings } from "../../client";
import { count } from "../shared/words";

export function privacyStatement({ maxAgeDays }: Settings) {
  return html`
    <p class="muted">
      To suggest shortcuts, this app notes which of its features you use, and when. The notes stay in this
      browser for ${count(maxAgeDays, "day")}. They hold no file names, nothing from your files, and nothing
      that you type. With the switch off, nothing is noted, suggested or learned.
    </p>
    <details>
      <summary>What else can be kept or sent</summary>
      <ul class="muted">
        <li>Chats are read for lasting preferences, and never stored. A preference is used only once you accept it.</li>
        <li>Your corrections to generated work hold your own content, so they are kept only if you opt in.</li>
        <li>The tools that you install and the design runs that you start are kept until you remove them.</li>
        <li>Nothing leaves this device unless you connect a language model. You are told first what it will be sent.</li>
      </ul>
    </details>`;
}
