import type { Channel } from "../channel";

export type ToolsOptions = object;

export function toolsApi(_channel: Channel, _options: ToolsOptions) {
  return {};
}
