/** Gives a stand-in SDK one more method, which tells what has changed in the variables that it keeps. */

import type { Node } from "estree";
import { isFunction } from "./flow";
import { Script, start } from "./script";

/** The source of the same SDK with the added method, or nothing if it does not parse. */
export function watched(request: { source: string; method: string }): string {
  let script: Script;
  try {
    script = new Script(request.source);
  } catch {
    return "";
  }
  const watch = (names: Iterable<string>) =>
    `;habitusWatch({ ${[...names].map((name) => `${name}: () => ${name}`).join(", ")} });`;
  let source = request.source;
  for (const body of script.nodes.flatMap(bodyOf).sort((one, other) => start(other) - start(one))) {
    const names = [...script.visibleAt(body).keys()].filter((name) => name !== "arguments");
    source = source.slice(0, start(body) + 1) + watch(names) + source.slice(start(body) + 1);
  }
  const load = `(habitusWatch) => { ${source}\n${watch(script.visibleAt(script.program).keys())} return createSdk; }`;
  return `function createSdk(fixture) { return (${withWatcher})(${load}, fixture, ${JSON.stringify(request.method)}); }`;
}

function bodyOf(node: Node): Node[] {
  return isFunction(node) && node.body.type === "BlockStatement" ? [node.body] : [];
}

type Getters = Record<string, () => unknown>;

/** Runs in the sandbox as text, so it uses nothing else in this file. */
function withWatcher(
  load: (watch: (getters: Getters) => void) => (fixture: unknown) => object,
  fixture: unknown,
  method: string,
): object {
  // Only what is declared while the SDK is built lasts from call to call.
  const scopes: Getters[] = [];
  let isBuilt = false;
  const sdk = load((getters) => isBuilt || scopes.push(getters))(fixture);
  isBuilt = true;

  const census = () => {
    const counts = new Map<string, number>();
    const seen = new Set<unknown>();
    const visit = (value: unknown, key: string): void => {
      if (typeof value === "function" || value === undefined || seen.has(value)) return;
      if (typeof value !== "object" || value === null) {
        const pair = JSON.stringify([key, typeof value === "bigint" ? String(value) : value]);
        counts.set(pair, (counts.get(pair) ?? 0) + 1);
        return;
      }
      seen.add(value);
      if (Array.isArray(value) || value instanceof Set) for (const each of value) visit(each, key);
      else
        for (const [name, each] of value instanceof Map ? value : Object.entries(value))
          visit(each, String(name));
    };
    // A variable is visible from several scopes, and counts once.
    const known = new Set<string>();
    for (const [name, get] of scopes.flatMap((each) => Object.entries(each))) {
      try {
        const value = get();
        if (Object(value) === value || !known.has(name)) visit(value, name);
        known.add(name);
      } catch {
        // It is declared after a return, and has no value.
      }
    }
    visit(sdk, "");
    return counts;
  };
  let before = census();
  const changes = () => {
    const [last, now] = [before, census()];
    before = now;
    return [...new Set([...last.keys(), ...now.keys()])].flatMap((pair) => {
      const change = (now.get(pair) ?? 0) - (last.get(pair) ?? 0);
      return change ? [[...JSON.parse(pair), change]] : [];
    });
  };
  return Object.create(sdk, { [method]: { value: changes } });
}
