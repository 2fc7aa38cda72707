/**
 * Boils each method of a stand-in SDK down to what it computes, so that two versions can be compared.
 * Names of variables, the way arguments arrive and checks that only throw are left out.
 */

import type { Node } from "estree";
import { Flow, isFunction, isNode } from "./flow";
import { Script, spelledKey } from "./script";

/** For each method that is found: its own code, and that of each declaration which it leans on. */
export function findWorkings(request: { source: string; methods: string[] }): Record<string, string[][]> {
  let flow: Flow;
  try {
    flow = new Flow(new Script(request.source));
  } catch {
    return {}; // The sandbox reports what is wrong with the source.
  }
  const factories = flow.held(flow.script.visibleAt(flow.script.program).get("createSdk")).filter(isNode);
  const roots = factories.flatMap((factory) => flow.held(factory, "return"));
  const found = request.methods.map((method) => {
    const held = method
      .split(".")
      .reduce((owners, key) => owners.filter(isNode).flatMap((each) => flow.held(each, `.${key}`)), roots);
    const functions = held.filter(isFunction);
    const pieces = new Set<Node>(functions);
    const tokens: string[][] = [];
    for (const piece of pieces) tokens.push(tokensOf(piece, flow, functions, pieces));
    return [method, tokens] as const;
  });
  return Object.fromEntries(found.filter(([, tokens]) => tokens.length));
}

/** Adds to `pieces` the declarations that it meets. */
function tokensOf(piece: Node, flow: Flow, methods: Node[], pieces: Set<Node>): string[] {
  const tokens: string[] = [];
  const visit = (node: Node): void => {
    if (node.type === "ThrowStatement" || (node.type === "IfStatement" && isGuard(node))) return;
    const called = node.type === "MemberExpression" ? flow.held(node).filter(isFunction) : [];
    for (const each of called) pieces.add(each);
    if (called.length) return;
    const token = node.type === "Identifier" ? nameOf(node) : tokenOf(node, flow.script);
    if (token !== undefined) tokens.push(token);
    for (const child of flow.script.children(node)) visit(child);
  };
  const nameOf = (name: Node): string | undefined => {
    const declared = flow.script.variable(name)?.defs[0];
    if (!declared) return flow.script.text(name);
    const node = declared.node as Node;
    if (declared.name === name) return undefined;
    if (declared.type !== "Parameter") pieces.add(node);
    // Tells (a, b) => a - b from (a, b) => b - a.
    return isFunction(node) && declared.type === "Parameter" && !methods.includes(node) && node !== piece
      ? `$${node.params.indexOf(declared.name as never)}`
      : undefined;
  };
  visit(piece);
  return tokens;
}

function tokenOf(node: Node, script: Script): string | undefined {
  if (node.type === "MemberExpression") return spelledKey(node.property, node.computed);
  if (node.type === "Property") return spelledKey(node.key, node.computed);
  if (node.type === "Literal") return typeof node.value === "string" ? node.value : script.text(node);
  if (node.type === "TemplateElement") return node.value.raw;
  if (node.type === "LogicalExpression" && script.text(node.right) === "{}") return undefined;
  if ("operator" in node) return node.operator;
  return /^(If|Conditional|For|While|Switch)/.test(node.type) ? node.type : undefined;
}

function isGuard(node: Node & { type: "IfStatement" }): boolean {
  const first = node.consequent.type === "BlockStatement" ? node.consequent.body[0] : node.consequent;
  return !node.alternate && first?.type === "ThrowStatement";
}
