/** The Edits tab: an editor for parametric OpenSCAD source, and what was learned from it. */
import type { HabitusOptions } from "../../client";
import "../../components/edits";
import { component, type Demo, onFirstShow } from "../page";
import type { Workbench } from "../workbench";
import "./edits/editor";

export function options(_workbench: Workbench): HabitusOptions {
  return {};
}

export function mount({ habitus }: Demo): void {
  onFirstShow("edits", (panel) =>
    panel.append(component("scad-editor", habitus), component("habitus-edits", habitus)),
  );
}
