import type { Channel } from "../channel";

export type ModelOptions = object;

export function modelApi(_channel: Channel, _options: ModelOptions) {
  return {};
}
