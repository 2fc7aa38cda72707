import type { Channel } from "../channel";

export type RepairOptions = object;

export function repairApi(_channel: Channel, _options: RepairOptions) {
  return {};
}
