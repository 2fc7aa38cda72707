/** What can be found wrong with a script without running it. */

import { type Node, type Program, parse } from "acorn";
import { full } from "acorn-walk";
import { analyze } from "eslint-scope";
import type { Script } from "./machine";

export type Finding = { path: string; line?: number; message: string };

/** None of these reaches anything in the sandbox. IFClite refuses them, and they hide code from review. */
const FORBIDDEN = ["globalThis", "window", "self", "document", "process", "eval", "Function"];

export function check({ path, source }: Script): Finding[] {
  let program: Program;
  try {
    program = parse(source, { ecmaVersion: 2023, locations: true, ranges: true });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    const cause = /'import' and 'export'/.test(message)
      ? "A tool is a plain script, with no import or export"
      : message.replace(/ \(\d+:\d+\)$/, "");
    return [{ path, line: loc?.line, message: `${cause}.` }];
  }
  const findings: Finding[] = [];
  const report = (node: Pick<Node, "loc">, message: string) =>
    findings.push({ path, line: node.loc?.start.line, message });
  const scope = analyze(program as never, { ecmaVersion: 2022, nodejsScope: true }).globalScope;
  for (const { identifier } of scope?.through ?? []) {
    if (FORBIDDEN.includes(identifier.name))
      report(identifier as never, `A tool may not use ${identifier.name}.`);
  }
  full(program, (node) => {
    if (node.type === "ImportExpression") report(node, "A tool may not use import().");
  });
  return findings;
}
