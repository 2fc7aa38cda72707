import type { Channel } from "../channel";

export type DesignOptions = object;

export function designApi(_channel: Channel, _options: DesignOptions) {
  return {};
}
