import type { HabitusOptions } from "../../client";
import type { Demo } from "../page";
import type { Workbench } from "../workbench";

export function options(_workbench: Workbench): HabitusOptions {
  return {};
}

export function mount(_demo: Demo): void {}
