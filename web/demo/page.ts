/** The demo's frame: its tabs and its status line. */
import type { Habitus } from "../client";
import type { Workbench } from "./workbench";

/** What a panel's `mount` is given. */
export interface Demo {
  habitus: Habitus;
  workbench: Workbench;
}

export type Tab = "ideas" | "chat" | "tools" | "edits" | "settings";

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function say(message: string, isError = false): void {
  byId("status").textContent = message;
  byId("status").classList.toggle("error", isError);
}

/** Creates a component, connected to the client. */
export function component<T extends HTMLElement = HTMLElement>(tag: string, habitus: Habitus): T {
  return Object.assign(document.createElement(tag), { habitus }) as unknown as T;
}

export function showTab(name: Tab): void {
  for (const tab of tabs()) {
    const selected = tab.id === `${name}-tab`;
    tab.ariaSelected = String(selected);
    tab.tabIndex = selected ? 0 : -1;
    byId(tab.id.replace("-tab", "-panel")).hidden = !selected;
  }
  byId(`${name}-panel`).dispatchEvent(new Event("show"));
}

/** Runs `fill` with the tab's panel when that is first shown, so that an unused loop costs nothing. */
export function onFirstShow(name: Tab, fill: (panel: HTMLElement) => void): void {
  const panel = byId(`${name}-panel`);
  panel.addEventListener("show", () => fill(panel), { once: true });
}

export function wireTabs(): void {
  for (const [index, tab] of tabs().entries()) {
    tab.onclick = () => showTab(tab.id.replace("-tab", "") as Tab);
    tab.onkeydown = (event) => {
      const place = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      const next = place !== undefined && tabs().at(place % tabs().length);
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
  }
}

function tabs(): HTMLElement[] {
  return [...byId("tabs").querySelectorAll<HTMLElement>("[role=tab]")];
}
