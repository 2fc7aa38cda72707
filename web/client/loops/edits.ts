import type { Channel } from "../channel";

export type EditsOptions = object;

export function editsApi(_channel: Channel, _options: EditsOptions) {
  return {};
}
