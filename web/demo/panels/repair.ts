/** The control that moves the workbench between its two SDKs, and the notice about tools that this breaks. */
import type { HabitusOptions } from "../../client";
import { messageOf } from "../../client/errors";
import "../../components/repair";
import { byId, component, type Demo, say } from "../page";
import { firstSdk } from "../sdk/first";
import { secondSdk } from "../sdk/second";
import type { Workbench } from "../workbench";

// The choice stands for a release of the app, so it outlasts a reload and reaches other tabs.
const KEY = "workbench-sdk-upgraded";
let upgraded = false;

function remembering(act: () => void): void {
  try {
    act();
  } catch {} // With site data blocked, the choice lasts as long as the page.
}

function recall(): void {
  remembering(() => (upgraded = localStorage.getItem(KEY) !== null));
}

export function options(workbench: Workbench): HabitusOptions {
  recall();
  return { sdk: () => (upgraded ? secondSdk : firstSdk)(workbench) };
}

export function mount({ habitus }: Demo): void {
  const label = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { type: "button" });
  const control = Object.assign(document.createElement("p"), { id: "sdk-version" });
  control.append(label, button);
  byId("tools-panel").append(control);
  byId("notices").append(component("habitus-repair", habitus));

  function show(): void {
    label.textContent = `Workbench SDK ${upgraded ? "1.17.0" : "1.16.1"}`;
    button.textContent = upgraded ? "Go back to SDK 1.16.1" : "Upgrade the SDK to 1.17.0";
  }

  async function changed(): Promise<void> {
    show();
    say("Testing your tools…");
    try {
      const ailing = await habitus.repair.sdkChanged();
      say(`${label.textContent} is in use.${ailing.length ? "" : " No tool is affected."}`);
    } catch (error) {
      say(messageOf(error), true);
    }
  }

  button.onclick = () => {
    upgraded = !upgraded;
    remembering(() => (upgraded ? localStorage.setItem(KEY, "") : localStorage.removeItem(KEY)));
    changed();
  };
  addEventListener("storage", ({ key }) => {
    if (key !== KEY) return;
    recall();
    changed();
  });
  show();
}
