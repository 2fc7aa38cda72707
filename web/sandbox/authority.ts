/** What a call needs, and whether the grants cover it. It runs outside the tool's machine. */

import { isRecord, PERFORM, type Wire } from "./wire";

export type Method = { params?: (string | string[])[]; capability?: string | string[] | null };

export interface Authority {
  capabilities: string[];
  methods: Record<string, Method>;
  /** What the host can perform, with the capabilities that each intent needs. */
  intents: Record<string, string[]>;
}

const TARGET = /^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$/;

/** The first capability that the call needs and lacks. */
export function lacking(authority: Authority, path: string, args: Wire[]): string | undefined {
  return needs(authority, path, args).find(
    (need) => !authority.capabilities.some((has) => covers(has, need)),
  );
}

function needs({ methods, intents }: Authority, path: string, args: Wire[]): string[] {
  if (path === PERFORM) {
    const [intent, params] = args;
    if (typeof intent !== "string" || !Object.hasOwn(intents, intent)) {
      throw new TypeError(`The app cannot perform ${JSON.stringify(intent)}`);
    }
    return (intents[intent] ?? []).map((need) => fill(need, (name) => option(params, name)));
  }
  const { params = [], capability } = (Object.hasOwn(methods, path) && methods[path]) || {};
  const argument = (name: string) => {
    const at = params.findIndex((param) => [param].flat().includes(name));
    return Array.isArray(params[at]) ? option(args[at], name) : args[at];
  };
  return [capability || []].flat().map((need) => fill(need, argument));
}

/** A tagged value decodes to something other than it shows here, so it names no target. */
function option(options: Wire | undefined, name: string): unknown {
  return isRecord(options) && !("$" in options) ? options[name] : undefined;
}

/** A value that the grammar cannot name needs the wildcard. */
function fill(template: string, value: (name: string) => unknown): string {
  return template.replace(/\{([^{}]+)\}/g, (_, name) => {
    const target = value(name);
    return (typeof target === "string" || typeof target === "boolean") && TARGET.test(String(target))
      ? String(target)
      : "*";
  });
}

export function covers(grant: string, request: string): boolean {
  const [granted, pattern = ""] = grant.split(":");
  const [requested, target = ""] = request.split(":");
  if (granted !== requested || !pattern !== !target) return false;
  if (pattern === "*") return true;
  const rules = pattern.split(".");
  const segments = target.split(".");
  return (
    target !== "*" &&
    rules.length === segments.length &&
    rules.every((rule, at) =>
      rule.endsWith("*") ? segments[at]?.startsWith(rule.slice(0, -1)) : segments[at] === rule,
    )
  );
}
