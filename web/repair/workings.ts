/**
 * Boils each method of a stand-in SDK down to what it computes, so that two versions can be compared.
 * Names of variables, the way arguments arrive and checks that only throw are left out.
 */

import type { Node } from "estree";
import { Flow, type Held, isFunction, isNode } from "./flow";
import { end, Script, spelledKey, start, stringOf } from "./script";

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
    const functions = (held.length ? held : registered(method, flow)).filter(isFunction);
    // Where one source serves both versions, a flag chooses among them.
    const choices = functions.length > 1 ? functions.flatMap((each) => conditionsOf(each, flow.script)) : [];
    const pieces = new Set<Node>([...functions, ...choices, ...makersOf(method, functions, flow)]);
    const tokens: string[][] = [];
    for (const piece of pieces) tokens.push(tokensOf(piece, flow, functions, pieces));
    return [method, tokens] as const;
  });
  return Object.fromEntries(found.filter(([, tokens]) => tokens.length));
}

/** What stands beside the method's path in a table or a call, as in `define("query.all", () => ...)`. */
function registered(method: string, flow: Flow): Held[] {
  return flow.script.nodes.flatMap((node) => {
    if (node.type === "Property" && stringOf(node.key) === method) return flow.held(node.value);
    const parts = node.type === "CallExpression" ? node.arguments : [];
    return parts.some((each) => stringOf(each) === method) ? parts.flatMap((each) => flow.held(each)) : [];
  });
}

function conditionsOf(node: Node, script: Script): Node[] {
  const parent = script.parent(node);
  if (!parent) return [];
  const isChoice = parent.type === "IfStatement" || parent.type === "ConditionalExpression";
  return [...(isChoice ? [parent.test] : []), ...conditionsOf(parent, script)];
}

/** The calls that give a method its code or its constants, as in `area: logged((entity) => ...)`. */
function makersOf(method: string, functions: Node[], flow: Flow): Node[] {
  const { script } = flow;
  const calls = script.nodes.filter(
    (node) =>
      node.type === "CallExpression" && flow.held(node).some((each) => functions.includes(each as Node)),
  );
  const own = calls.filter((call) => {
    const parent = script.parent(call);
    return (
      parent?.type === "Property" && spelledKey(parent.key, parent.computed) === method.split(".").at(-1)
    );
  });
  return own.length ? own : calls;
}

/** Adds to `pieces` the declarations that it meets. */
function tokensOf(piece: Node, flow: Flow, methods: Node[], pieces: Set<Node>): string[] {
  const tokens: string[] = [];
  const visit = (node: Node): void => {
    if (isCheck(node, flow)) return;
    const called = node.type === "MemberExpression" ? flow.held(node).filter(isFunction) : [];
    for (const each of called) pieces.add(each);
    if (called.length) return;
    // A field of the stand-in's own is a variable by another name.
    const initial = initialValuesOf(node, flow.script);
    for (const each of initial) pieces.add(each);
    if (initial.length) return;
    const token = node.type === "Identifier" ? nameOf(node) : tokenOf(node, flow.script);
    if (token !== undefined) tokens.push(token);
    for (const child of flow.script.children(node)) visit(child);
  };
  const nameOf = (name: Node): string | undefined => {
    const declared = flow.script.variable(name)?.defs[0];
    if (!declared) return flow.script.text(name);
    const node = declared.node as Node;
    if (declared.name === name) return undefined;
    if (declared.type !== "Parameter" && node === piece) return "recursion";
    if (declared.type !== "Parameter") pieces.add(node);
    else if (start(node) < start(piece))
      for (const each of settingsOf(node, declared.name as Node, flow)) pieces.add(each);
    const field = destructuredKey(declared.name as Node, flow.script);
    if (field !== undefined) return field;
    // Tells (a, b) => a - b from (a, b) => b - a.
    return isFunction(node) && declared.type === "Parameter" && !methods.includes(node) && node !== piece
      ? `$${node.params.indexOf(declared.name as never)}`
      : undefined;
  };
  visit(piece);
  return tokens;
}

/** For `this.name`, what is assigned to that field. */
function initialValuesOf(node: Node, script: Script): Node[] {
  const fieldOf = (each: Node) =>
    each.type === "MemberExpression" && each.object.type === "ThisExpression" && !each.computed
      ? script.text(each.property)
      : undefined;
  const name = fieldOf(node);
  if (name === undefined) return [];
  return script.nodes.flatMap((each): Node[] => {
    if (each.type === "PropertyDefinition" && script.text(each.key) === name)
      return each.value ? [each.value] : [];
    const isInitial =
      each.type === "AssignmentExpression" && fieldOf(each.left) === name && isInConstructor(each, script);
    return isInitial ? [each.right] : [];
  });
}

function isInConstructor(node: Node, script: Script): boolean {
  const parent = script.parent(node);
  if (parent?.type === "MethodDefinition") return parent.kind === "constructor";
  return parent !== undefined && isInConstructor(parent, script);
}

/** `const { size } = item` reads a field as `item.size` does. */
function destructuredKey(name: Node, script: Script): string | undefined {
  const parent = script.parent(name);
  if (parent?.type === "AssignmentPattern") return destructuredKey(parent, script);
  const properties = parent?.type === "ObjectPattern" ? parent.properties : [];
  const found = properties.find((each) => each.type === "Property" && each.value === name);
  return found?.type === "Property" ? spelledKey(found.key, found.computed) : undefined;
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

/** What a function that builds the whole SDK is given for a parameter, as in `build(fixture, 2)`. */
function settingsOf(callee: Node, name: Node, flow: Flow): Node[] {
  const calls = flow.script.nodes.filter(
    (node) => node.type === "CallExpression" && flow.held(node.callee).includes(callee),
  );
  const [call, ...others] = calls;
  if (call?.type !== "CallExpression" || others.length || !isFunction(callee)) return [];
  const given =
    call.arguments[callee.params.findIndex((each) => start(each) <= start(name) && end(name) <= end(each))];
  return given && (given.type === "Literal" || given.type === "ObjectExpression") ? [given] : [];
}

/** It can only throw: by itself, under a condition, or in a helper that does nothing else. */
function isCheck(node: Node, flow: Flow): boolean {
  if (node.type !== "ExpressionStatement" || node.expression.type !== "CallExpression") return isGuard(node);
  const bodies = flow
    .held(node.expression.callee)
    .filter(isFunction)
    .map(({ body }) => body);
  return (
    bodies.length > 0 &&
    bodies.every((body) => body.type === "BlockStatement" && body.body.length > 0 && body.body.every(isGuard))
  );
}

function isGuard(node: Node): boolean {
  if (node.type !== "IfStatement") return node.type === "ThrowStatement";
  const first = node.consequent.type === "BlockStatement" ? node.consequent.body[0] : node.consequent;
  return !node.alternate && first?.type === "ThrowStatement";
}
