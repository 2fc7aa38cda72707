/** The Chat tab: a chat, the preferences suggested from it, and the overlay that they go into. */
import type { Habitus, HabitusOptions } from "../../client";
import "../../components/memory";
import "../../components/model";
import { component, type Demo, onFirstShow } from "../page";
import type { Workbench } from "../workbench";
import "./memory/chat";

export function options(_workbench: Workbench): HabitusOptions {
  return {
    modelSends: ["To answer in the chat: its messages as you typed them, and your saved preferences."],
  };
}

export function mount({ habitus }: Demo): void {
  onFirstShow("chat", (panel) =>
    panel.append(
      component("habitus-model", habitus),
      component("demo-chat", habitus),
      section("Suggestions", "habitus-suggestions", habitus),
      section("Your preferences", "habitus-overlay", habitus),
      section("History", "habitus-overlay-history", habitus),
    ),
  );
}

function section(title: string, tag: string, habitus: Habitus): HTMLElement {
  const heading = Object.assign(document.createElement("h3"), { textContent: title });
  const part = Object.assign(document.createElement("section"), { className: "part" });
  part.append(heading, component(tag, habitus));
  return part;
}
