import type { Channel } from "../channel";

export type MemoryOptions = object;

export function memoryApi(_channel: Channel, _options: MemoryOptions) {
  return {};
}
