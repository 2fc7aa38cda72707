/** Describes a call's arguments: where they stand, what they hold, and whether they may change places. */

import { full } from "acorn-walk";
import type { Node, Property } from "estree";
import { type Flow, isNode } from "./flow";
import { type Span, spelledKey } from "./script";

export interface Argument {
  span: Span;
  /** `fixed` reads nothing that can change, and `effectful` may change what another argument reads. */
  kind: "fixed" | "plain" | "effectful" | "spread";
  /** Source that gives this value with no variable in scope. */
  literal?: string;
  /** The keys of the object that it holds, if they are known. */
  keys?: string[];
  /** Given for an object literal of plain properties. */
  options?: { name: string; key: Span; value: Argument }[];
}

const PURE =
  /^(map|filter|slice|concat|join|flat|flatMap|find|to[A-Z]\w*|trim|String|Number|min|max|round|keys)$/;

export function describeArgument(node: Node, flow: Flow): Argument {
  const { script } = flow;
  const value = script.settled(node);
  const objects = flow.held(node).filter(isNode);
  const described: Argument = { span: script.outerSpan(node), kind: kindOf(node, flow) };
  // An object or list in a variable may have been filled in since it was declared.
  if (isClosed(value) && (value === node || !objects.length))
    described.literal = value.type === "SequenceExpression" ? `(${script.text(value)})` : script.text(value);
  if (objects.length) described.keys = objects.flatMap((object) => flow.fields(object));
  if (node.type === "ObjectExpression" && node.properties.every(isPlain)) {
    described.options = node.properties.map((each) => ({
      name: spelledKey(each.key, false) ?? "",
      key: script.span(each.key),
      value: describeArgument(each.value, flow),
    }));
  }
  return described;
}

function isPlain(node: Node): node is Property {
  return node.type === "Property" && !node.computed && !node.method && node.kind === "init";
}

function descendants(node: Node): Node[] {
  const found: Node[] = [];
  full(node as never, (each) => found.push(each as Node));
  return found;
}

function isClosed(node: Node): boolean {
  return descendants(node).every((each) =>
    each.type === "Identifier" ? each.name === "undefined" : each.type !== "ThisExpression",
  );
}

function kindOf(node: Node, flow: Flow): Argument["kind"] {
  if (node.type === "SpreadElement") return "spread";
  if (isClosed(node) || flow.script.settled(node) !== node) return "fixed";
  const effectful = descendants(node).some((each) => {
    if (each.type !== "CallExpression") return /^(Update|Assignment|Await|Yield)Expression$/.test(each.type);
    const callee = each.callee.type === "MemberExpression" ? each.callee.property : each.callee;
    return !flow.calls.has(each) && !PURE.test(flow.script.text(callee));
  });
  return effectful ? "effectful" : "plain";
}
