/** The parts of the client that every loop rests on: the log, the settings and the stored data. */
import { type FileLike, fromBase64, toBase64 } from "./binary";
import type { Channel } from "./channel";
import type { Settings } from "./protocol/settings";

export function logApi(channel: Channel) {
  return {
    /** JSON text, in IFClite's format. */
    export: () => channel.call("log.export", {}),
    /** Merges an exported log in. Importing it again adds nothing. */
    async import(file: FileLike) {
      const report = await channel.call("log.import", { file: await toBase64(file) });
      channel.activity();
      return report;
    },
    /** Deletes the log, and what was derived from it. */
    clear: () => channel.erase("log.clear"),
    status: () => channel.call("log.status", {}),
  };
}

export function settingsApi(channel: Channel) {
  return {
    get: () => channel.call("settings.get", {}),
    async update(changes: Partial<Settings>) {
      const settings = await channel.call("settings.update", { changes });
      channel.activity();
      return settings;
    },
  };
}

export function dataApi(channel: Channel) {
  return {
    /** Everything that is stored, as one file. */
    backup: async () => fromBase64(await channel.call("data.backup", {}), "application/gzip"),
    /** Refuses to write over existing data, unless `replace` is set. */
    restore: async (file: FileLike, { replace = false } = {}) =>
      channel.call("data.restore", { file: await toBase64(file), replace }),
    /** Also closes open reviews and disconnects a model, in every tab. */
    deleteEverything: () => channel.erase("data.deleteEverything"),
    /** Every change to the overlay and to tools, oldest first. It holds none of the user's text. */
    audit: () => channel.call("audit.entries", {}),
    /** Asks the browser not to evict the data, and tells whether it agreed. Firefox asks the user. */
    persist: async () => (await navigator.storage?.persist?.()) ?? false,
  };
}
