/** A parsed entry script: its tree, each node's parent, and what each name refers to. */

import { parse, type Token } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze, type Scope, type Variable } from "eslint-scope";
import type { Identifier, Node, Program } from "estree";

/** Start and end in code points, as Python counts. */
export type Span = [number, number];

export class Script {
  readonly program: Program;
  /** Children come before their parents. */
  readonly nodes: Node[] = [];
  readonly #parents = new Map<Node, Node>();
  readonly #children = new Map<Node | undefined, Node[]>();
  readonly #variables = new Map<Node, Variable>();
  readonly #scopes = new Map<Node, Scope>();
  readonly #tokens: Token[] = [];
  readonly #codePoints: number[] = [];

  constructor(readonly source: string) {
    const options = { ecmaVersion: "latest", ranges: true, allowReturnOutsideFunction: true } as const;
    const tree = parse(source, { ...options, onToken: this.#tokens });
    this.program = tree as Program;
    fullAncestor(tree, (node, _state, ancestors) => {
      this.nodes.push(node as Node);
      const parent = ancestors.at(-2) as Node;
      this.#parents.set(node as Node, parent);
      if (!this.#children.has(parent)) this.#children.set(parent, []);
      this.#children.get(parent)?.push(node as Node);
    });
    // The sandbox wraps a script in a function, as CommonJS does.
    for (const scope of analyze(this.program, { ecmaVersion: 2025, sourceType: "commonjs", ignoreEval: true })
      .scopes) {
      if (scope.type !== "function-expression-name") this.#scopes.set(scope.block, scope);
      for (const variable of scope.variables) {
        // A class's name is declared twice: around the class, and inside it.
        const same = this.#variables.get(variable.identifiers[0] as Node) ?? variable;
        for (const name of variable.identifiers) this.#variables.set(name, same);
        for (const use of variable.references) this.#variables.set(use.identifier as Identifier, same);
      }
    }
    for (const [index, character] of [...source, " "].entries()) {
      this.#codePoints.push(...Array<number>(character.length).fill(index));
    }
  }

  parent(node: Node): Node | undefined {
    return this.#parents.get(node);
  }

  children(node: Node): Node[] {
    return this.#children.get(node) ?? [];
  }

  variable(name: Node): Variable | undefined {
    return this.#variables.get(name);
  }

  /** The variables that a name at `node` could mean, innermost first. */
  visibleAt(node: Node): Map<string, Variable> {
    const visible = new Map<string, Variable>();
    for (let at: Node | undefined = node; at; at = this.parent(at)) {
      for (const variable of this.#scopes.get(at)?.variables ?? []) {
        if (!visible.has(variable.name)) visible.set(variable.name, variable);
      }
    }
    return visible;
  }

  /** The initial value of a variable that is never assigned again, or else `node` itself. */
  settled(node: Node): Node {
    const variable = this.variable(node);
    const declared = variable?.defs[0]?.node as Node | undefined;
    return declared?.type === "VariableDeclarator" &&
      declared.id.type === "Identifier" &&
      writesTo(variable) === 1
      ? (declared.init ?? node)
      : node;
  }

  text(node: Node): string {
    return this.source.slice(start(node), end(node));
  }

  /** With the brackets that are written around it. */
  outerSpan(node: Node): Span {
    const tokens = this.#tokens;
    const limit = end(this.parent(node) ?? node) - (this.parent(node)?.type === "CallExpression" ? 1 : 0);
    let first = tokens.findIndex((token) => token.start === start(node));
    let last = tokens.findIndex((token) => token.end === end(node));
    const closes = (token?: Token) => token?.type.label === ")" && token.end <= limit;
    while (tokens[first - 1]?.type.label === "(" && closes(tokens[last + 1]))
      [first, last] = [first - 1, last + 1];
    return [this.#codePoints[tokens[first]?.start ?? 0] ?? 0, this.#codePoints[tokens[last]?.end ?? 0] ?? 0];
  }

  span(node: Node): Span {
    return [this.#codePoints[start(node)] ?? 0, this.#codePoints[end(node)] ?? 0];
  }
}

/** A name in a pattern with defaults is reported once for each of them, and counts once here. */
export function writesTo(variable: Variable | undefined): number {
  return new Set(variable?.references.filter((use) => use.isWrite()).map((use) => use.identifier)).size;
}

export const start = (node: Node): number => node.range?.[0] ?? 0;
export const end = (node: Node): number => node.range?.[1] ?? 0;

/** The text of a string literal, or of a template with nothing in it. */
export function stringOf(node: Node): string | undefined {
  if (node.type === "Literal" && typeof node.value === "string") return node.value;
  if (node.type === "TemplateLiteral" && !node.expressions.length) return node.quasis[0]?.value.cooked ?? "";
  return undefined;
}

/** The name that a property or member spells out, if it does. */
export function spelledKey(key: Node, computed: boolean): string | undefined {
  return key.type === "Identifier" && !computed ? key.name : stringOf(key);
}
