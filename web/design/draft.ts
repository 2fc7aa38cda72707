/** A task that is being edited, and the places that one comes from. */
import type { TaskFiles } from "../client/loops/design";
import type { Run } from "../client/protocol/design";

export interface Draft {
  text: string;
  files: TaskFiles;
}

const MAX_BYTES = 4_000_000;

export const EXAMPLES: Record<string, { title: string; files?: string[] }> = {
  sensor: { title: "Sensor mount" },
  gripper: { title: "Gripper" },
  vtol: { title: "VTOL aircraft" },
  bracket: { title: "Bracket (custom, with CAD)", files: ["task.json", "build.js", "evaluate.py"] },
  welded_beam: { title: "Welded beam (custom)", files: ["task.json", "evaluate.py"] },
};

export async function fromExample(name: string): Promise<Draft> {
  const get = async (path: string) => {
    const response = await fetch(`examples/${path}`).catch(() => undefined);
    if (!response?.ok) throw new Error(`The example's file ${path} could not be loaded.`);
    return response.text();
  };
  const files: TaskFiles = {};
  for (const file of EXAMPLES[name]?.files ?? []) files[file] = await get(`${name}/${file}`);
  return { text: await get(`${name}.yaml`), files };
}

/** FileReader follows a byte-order mark, which `File.text()` does not. */
async function textOf(file: File): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name}: it is larger than the limit of 4 MB`);
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name}: it could not be read`));
    reader.readAsText(file);
  });
  if (text.includes("\ufffd") || text.includes("\0")) {
    throw new Error(`${file.name}: it is not Unicode text; save it as UTF-8`);
  }
  return text.replaceAll("\r\n", "\n");
}

export async function fromFile(file: File): Promise<Draft> {
  return { text: await textOf(file), files: {} };
}

/** The folder is a custom task's own, or the one above it. If it holds no single task file, `text` stays. */
export async function fromFolder(all: File[], text: string): Promise<Draft> {
  const folderOf = (file: File) => file.webkitRelativePath.slice(0, -file.name.length);
  const [marker, ...others] = all.filter((file) => file.name === "task.json");
  if (!marker) throw new Error("That folder has no task.json.");
  if (others.length) throw new Error("That folder holds several custom tasks. Open the folder of one.");
  const files: TaskFiles = {};
  for (const file of all) {
    const isCode = /^(task\.json|build\.js|[\p{L}_][\p{L}\p{N}_]*\.py)$/u.test(file.name);
    if (isCode && folderOf(file) === folderOf(marker)) files[file.name] = await textOf(file);
  }
  const [task, ...rivals] = all.filter((file) => /^[^/]*\/[^./][^/]*\.ya?ml$/i.test(file.webkitRelativePath));
  return { text: task && !rivals.length ? await textOf(task) : text, files };
}

/** A run keeps its task's values, not its text. */
export function fromRun({ task: { constraints, ...task }, files }: Run): Draft {
  const snakeCase = (key: string) => key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const flow = (value: unknown): string =>
    typeof value === "object" && value
      ? `{${Object.entries(value)
          .map(([key, each]) => `${snakeCase(key)}: ${flow(each)}`)
          .join(", ")}}`
      : JSON.stringify(value);
  const lines = Object.entries(task).map(([key, value]) => `${key}: ${flow(value)}`);
  if (constraints.length) lines.push("constraints:", ...constraints.map((limit) => `  - ${flow(limit)}`));
  return { text: `${lines.join("\n")}\n`, files };
}
