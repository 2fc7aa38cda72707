import type { Entity, PropertyValue } from "./ifc/model";

export const DEFAULT_COLUMNS = [
  "GlobalId",
  "Type",
  "Name",
  "Storey",
  "FireRating",
  "IsExternal",
  "LoadBearing",
];

/** A column is one of the first four defaults, or the name of a property. */
export function toCsv(entities: Entity[], columns = DEFAULT_COLUMNS, separator = ","): string {
  const rows = entities.map(({ globalId, type, name, storey, properties }) => {
    const values = new Map(
      Object.entries({ ...properties, GlobalId: globalId, Type: type, Name: name, Storey: storey }),
    );
    return columns.map((column) => values.get(column) ?? "");
  });
  return [columns, ...rows]
    .map((row) => `${row.map((value) => cell(value, separator)).join(separator)}\r\n`)
    .join("");
}

function cell(value: PropertyValue, separator: string): string {
  // A spreadsheet would run text that begins like a formula.
  const text = typeof value === "string" && /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : String(value);
  return /["\r\n,;\t]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
}
