/** The types that importing a component's module gives a host. The module itself exports nothing. */
import type { Habitus, Idea, Plan } from "./index";

type Tag =
  | "habitus-indicator"
  | "habitus-ideas"
  | "habitus-settings"
  | "habitus-memory"
  | "habitus-suggestions"
  | "habitus-overlay"
  | "habitus-overlay-history"
  | "habitus-model"
  | "habitus-tools"
  | "habitus-toolbar"
  | "habitus-plan"
  | "habitus-review"
  | "habitus-repair"
  | "habitus-edits";

declare global {
  interface HTMLElementTagNameMap extends Record<Tag, HTMLElement & { habitus?: Habitus }> {}

  interface GlobalEventHandlersEventMap {
    "habitus-author": CustomEvent<{ idea: Idea; plan: Plan }>;
  }
}
