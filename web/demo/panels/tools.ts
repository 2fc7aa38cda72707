/** The Tools tab and the tools' buttons, and what the workbench lets tools do. */
import type { HabitusOptions } from "../../client";
import type { Demo } from "../page";
import { firstSdk, queryOf } from "../sdk/first";
import type { Workbench } from "../workbench";

export function options(workbench: Workbench): HabitusOptions {
  return {
    sdk: () => firstSdk(workbench),
    state: () => ({
      "model.loaded": Boolean(workbench.model),
      "model.count": workbench.model ? 1 : 0,
      "model.schema": workbench.model?.schema,
    }),
    perform(intent, params) {
      if (intent === "lens.apply") workbench.applyLens(String(params.id));
      else if (intent === "lens.clear") workbench.clearLens();
      else if (intent === "query.run") workbench.runQuery(queryOf(params));
      else throw new Error(`The workbench cannot do ${intent} with these values`);
    },
  };
}

export function mount(_demo: Demo): void {}
