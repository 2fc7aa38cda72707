/**
 * Finds what each expression of a script may hold, so that the SDK is followed through aliases, patterns,
 * helpers, objects and lists. It ignores the order of statements, and repeats until it learns nothing new.
 */

import type {
  BinaryExpression,
  Function as Callable,
  CallExpression,
  MemberExpression,
  MethodDefinition,
  Node,
  Property,
  PropertyDefinition,
} from "estree";
import { type Script, spelledKey, stringOf } from "./script";

/** A part of the SDK, and the member or pattern property that reached it. The root has neither. */
export class SdkPart {
  constructor(
    readonly path: string[],
    readonly access?: Node,
  ) {}
}

/** A member, a property of a pattern, or a test such as `"byType" in query`. */
export type Reading = MemberExpression | Property | BinaryExpression;

export const ROOT = new SdkPart([]);
export const CONTEXT = Symbol("ctx");
/** A node stands for the function, class, object or list that it creates. */
export type Held = SdkPart | typeof CONTEXT | Node | string;

/** The key of a list's items, and of a member whose name is not known. */
export const ANY = "*";
const ENTRIES = ["run", "activate", "deactivate"];
const INVOKERS = ["call", "apply", "bind"];
const ITERATORS = ["map", "flatMap", "forEach", "filter", "find", "some", "every"];
const COPIERS = /^(Object\.(assign|freeze|create|values)|Promise\.(resolve|all)|Array\.from)$/;
const MAX_DEPTH = 5;
const MAX_STRINGS = 200;

export const isNode = (held: Held): held is Node => typeof held === "object" && !(held instanceof SdkPart);
export const isFunction = (held: Held): held is Callable => isNode(held) && "params" in held;

export class Flow {
  /** For each reading of the SDK, what it reads from. */
  readonly receivers = new Map<Reading, Held[]>();
  /** The parts that each call may invoke, and whether it does so through `call`, `apply` or `bind`. */
  readonly calls = new Map<CallExpression, { parts: SdkPart[]; indirect: boolean }>();
  /** Parts given to code that is not in the script. */
  readonly escaped = new Set<SdkPart>();
  readonly #cells = new Map<object, Map<string, Set<Held>>>();
  readonly #parts = new Map<Node, Map<string, SdkPart>>();
  #grew = true;

  constructor(readonly script: Script) {
    const visible = script.visibleAt(script.program);
    while (this.#grew) {
      this.#grew = false;
      this.escaped.clear();
      for (const node of script.nodes) this.#add(node, "", this.#visit(node));
      for (const entry of ENTRIES) this.#invoke(this.held(visible.get(entry)), [[CONTEXT]]);
    }
  }

  /** What a node or variable holds, or with `key`, what that field of an object holds. */
  held(owner: object | null | undefined, key = ""): Held[] {
    return [...((owner && this.#cells.get(owner)?.get(key)) ?? [])];
  }

  fields(object: Node): string[] {
    return [...(this.#cells.get(object)?.keys() ?? [])].flatMap((key) =>
      key[0] === "." ? key.slice(1) : [],
    );
  }

  /** Every part that a member or pattern property reaches. */
  reached(access: Node): SdkPart[] {
    const parts = [...(this.#parts.get(access)?.values() ?? [])];
    const named = parts.filter((part) => part.path.at(-1) !== ANY);
    return named.length ? named : parts;
  }

  #add(owner: object | undefined, key: string, values: Held[]): void {
    if (!owner) return;
    const cells = this.#cells.get(owner) ?? new Map<string, Set<Held>>();
    const cell = cells.get(key) ?? new Set<Held>();
    this.#cells.set(owner, cells.set(key, cell));
    const before = cell.size;
    for (const value of values) if (typeof value !== "string" || cell.size < MAX_STRINGS) cell.add(value);
    this.#grew ||= cell.size > before;
  }

  #visit(node: Node): Held[] {
    const text = stringOf(node);
    if (text !== undefined) return [text];
    switch (node.type) {
      case "Identifier": {
        const variable = this.script.variable(node);
        if (variable) return this.held(variable);
        return node.name === "bim" ? [ROOT] : node.name === "ctx" ? [CONTEXT] : [];
      }
      case "ThisExpression":
        return this.#owner(node);
      case "Super":
        return this.#owner(node)
          .slice(1)
          .flatMap((each) => [each, ...this.held(each as Node, ".constructor")]);
      case "MemberExpression":
        if (spelledKey(node.property, node.computed) === "prototype") return this.held(node.object);
        return this.#read(this.held(node.object), this.#keys(node.property, node.computed), node);
      case "ChainExpression":
        return this.held(node.expression);
      case "AwaitExpression":
        return this.held(node.argument);
      case "SequenceExpression":
        return this.held(node.expressions.at(-1));
      case "LogicalExpression":
        return [...(node.operator === "&&" ? [] : this.held(node.left)), ...this.held(node.right)];
      case "ConditionalExpression":
        return [...this.held(node.consequent), ...this.held(node.alternate)];
      case "BinaryExpression":
        if (node.operator === "in" && stringOf(node.left))
          this.#read(this.held(node.right), this.#keys(node.left, true), node);
        return node.operator === "+" ? joined([this.held(node.left), this.held(node.right)]) : [];
      case "TemplateLiteral":
        return joined(
          node.quasis.flatMap((quasi, index) => [
            [quasi.value.cooked ?? ""],
            quasi.tail ? [""] : this.held(node.expressions[index]),
          ]),
        );
      case "VariableDeclarator":
        return this.#bind(node.id, this.held(node.init));
      case "AssignmentExpression":
        return this.#bind(node.left, this.held(node.right));
      case "ForOfStatement": {
        const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left;
        return this.#bind(target, this.#items(this.held(node.right)));
      }
      case "ArrayExpression":
        for (const [index, item] of node.elements.entries()) {
          if (item?.type === "SpreadElement")
            this.#add(node, `.${ANY}`, this.#items(this.held(item.argument)));
          else this.#add(node, `.${index}`, this.held(item));
        }
        return [node];
      case "ObjectExpression":
        return [
          node,
          ...node.properties.flatMap((each) => {
            if (each.type === "SpreadElement") return this.held(each.argument);
            this.#define(node, each);
            return [];
          }),
        ];
      case "ClassDeclaration":
      case "ClassExpression":
        for (const member of node.body.body) {
          if (member.type !== "StaticBlock") this.#define(node, member);
        }
        return this.#bind(node.id, [node, ...this.held(node.superClass)]);
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        if (node.body.type !== "BlockStatement") this.#add(node, "return", this.held(node.body));
        for (const parameter of node.params) this.#bind(parameter, []);
        return this.#bind("id" in node ? node.id : null, [node]);
      case "ReturnStatement":
        this.#add(this.#enclosing(node, isFunction), "return", this.held(node.argument));
        return [];
      case "NewExpression": {
        if (this.script.text(node.callee) === "Map") {
          this.#write(
            [node],
            [ANY],
            this.#read(this.#items(this.held(node.arguments[0])).filter(isNode), ["1"]),
          );
          return [node];
        }
        const classes = this.held(node.callee).filter(isNode);
        const constructors = classes.flatMap((each) => [each, ...this.held(each, ".constructor")]);
        return [...classes, ...this.#invoke(constructors, this.#given(node))];
      }
      case "CallExpression":
        return this.#call(node);
      default:
        return [];
    }
  }

  #call(node: CallExpression): Held[] {
    const member = node.callee.type === "MemberExpression" ? node.callee : undefined;
    const name = (member && spelledKey(member.property, member.computed)) ?? "";
    const indirect = INVOKERS.includes(name) && this.script.text(node.callee) !== "Reflect.apply";
    const callees = this.held(indirect ? member?.object : node.callee);
    const given = this.#given(node);
    const parts = callees.filter((each) => each instanceof SdkPart);
    // Binding only `this` changes nothing, since the SDK's methods do not use it.
    if (name === "bind" && given.length < 2) return callees;
    if (parts.length) this.calls.set(node, { parts, indirect });
    if (callees.some(isFunction)) return this.#invoke(callees, indirect ? given.slice(1) : given);
    const spelled = this.script.text(node.callee);
    if (COPIERS.test(spelled)) return given.flat();
    if (name === "then") return this.#invoke(given[0] ?? [], [this.held(member?.object)]);
    if (spelled === "Object.entries") {
      this.#write([node.callee], ["1"], this.#items(given.flat()));
      this.#write([node], [ANY], [node.callee]);
      return [node];
    }
    for (const each of given.slice(indirect ? 1 : 0).flat())
      if (each instanceof SdkPart) this.escaped.add(each);
    const lists = this.held(member?.object).filter(isNode);
    if (name === "push") this.#write(lists, [ANY], given.flat());
    if (name === "set") this.#write(lists, [ANY], given[1] ?? []);
    if (name === "get") return this.#items(lists);
    if (name === "reduce") this.#invoke(given[0] ?? [], [given[1] ?? [], this.#items(lists)]);
    if (!ITERATORS.includes(name)) return [];
    const results = this.#invoke(given[0] ?? [], [this.#items(lists)]);
    if (name === "find") return this.#items(lists);
    this.#add(node, `.${ANY}`, name === "filter" ? this.#items(lists) : results);
    return [node];
  }

  #given(call: CallExpression): Held[][] {
    return call.arguments.map((each) => this.held(each));
  }

  #invoke(callees: Held[], given: Held[][]): Held[] {
    return callees.filter(isFunction).flatMap((callee) => {
      if (callee.type !== "ArrowFunctionExpression") {
        for (const [at, values] of given.entries()) this.#write([callee.body], [`${at}`], values);
        this.#add(this.script.visibleAt(callee).get("arguments"), "", [callee.body]);
      }
      for (const [index, parameter] of callee.params.entries()) {
        if (parameter.type === "RestElement") {
          for (const [at, values] of given.slice(index).entries())
            this.#write([parameter], [`${at}`], values);
          this.#bind(parameter.argument, [parameter]);
        } else this.#bind(parameter, given[index] ?? []);
      }
      return this.held(callee, "return");
    });
  }

  #bind(target: Node | null | undefined, values: Held[]): Held[] {
    switch (target?.type) {
      case "Identifier":
        this.#add(this.script.variable(target), "", values);
        break;
      case "AssignmentPattern":
        this.#bind(target.left, [...values, ...this.held(target.right)]);
        break;
      case "MemberExpression":
        this.#write(this.held(target.object), this.#keys(target.property, target.computed), values);
        break;
      case "ArrayPattern":
        for (const [index, item] of target.elements.entries()) {
          this.#bind(item, this.#read(values.filter(isNode), [String(index)]));
        }
        break;
      case "ObjectPattern":
        for (const each of target.properties) {
          if (each.type === "RestElement") this.#bind(each.argument, values);
          else this.#bind(each.value, this.#read(values, this.#keys(each.key, each.computed), each));
        }
    }
    return values;
  }

  #define(owner: Node, member: Property | MethodDefinition | PropertyDefinition): void {
    const isGetter = "kind" in member && member.kind === "get";
    const values = this.held(member.value, isGetter ? "return" : "");
    this.#write([owner], this.#keys(member.key, member.computed), values);
  }

  #keys(key: Node, computed: boolean): string[] {
    if (key.type === "Literal") return [String(key.value)];
    if (!computed && "name" in key) return [key.name];
    const known = this.held(key).filter((each) => typeof each === "string");
    return known.length ? known : [ANY];
  }

  #read(objects: Held[], keys: string[], access?: Reading): Held[] {
    return objects.flatMap((object) =>
      keys.flatMap((key): Held[] => {
        if (object === CONTEXT) return key === "bim" ? [ROOT] : [];
        if (isNode(object)) {
          return (key === ANY ? this.fields(object) : [key, ANY]).flatMap((each) =>
            this.held(object, `.${each}`),
          );
        }
        if (typeof object === "string" || !access) return [];
        if (object.path.length >= MAX_DEPTH || (object !== ROOT && INVOKERS.includes(key))) return [];
        this.receivers.set(access, objects);
        const path = [...object.path, key];
        const parts = this.#parts.get(access) ?? new Map<string, SdkPart>();
        const part = parts.get(path.join(".")) ?? new SdkPart(path, access);
        this.#parts.set(access, parts.set(path.join("."), part));
        return [part];
      }),
    );
  }

  #write(objects: Held[], keys: string[], values: Held[]): void {
    for (const object of objects.filter(isNode)) for (const key of keys) this.#add(object, `.${key}`, values);
  }

  #items(lists: Held[]): Held[] {
    return this.#read(lists.filter(isNode), [ANY]);
  }

  /** What `this` is: the object or class that holds the method, or else the constructor function. */
  #owner(node: Node): Held[] {
    const method = this.#enclosing(
      node,
      (each) => each.type === "ClassBody" || (isFunction(each) && each.type !== "ArrowFunctionExpression"),
    );
    const holder = method && this.script.parent(method);
    if (!holder) return [];
    if (holder.type === "AssignmentExpression" && holder.left.type === "MemberExpression") {
      return this.held(holder.left.object);
    }
    if (holder.type.startsWith("Class")) return this.#lineage(holder);
    if (holder.type !== "Property" && holder.type !== "MethodDefinition") return [method];
    const owner = this.#enclosing(holder, (each) => /^(ObjectExpression|Class[DE])/.test(each.type));
    return owner ? this.#lineage(owner) : [];
  }

  #lineage(owner: Node): Held[] {
    return [owner, ...("superClass" in owner ? this.held(owner.superClass) : [])];
  }

  #enclosing(node: Node, wanted: (node: Node) => boolean): Node | undefined {
    const parent = this.script.parent(node);
    return !parent || wanted(parent) ? parent : this.#enclosing(parent, wanted);
  }
}

/** Every text made by taking one string from each part. */
function joined(parts: Held[][]): string[] {
  return parts.reduce<string[]>(
    (starts, part) =>
      starts
        .flatMap((text) => part.flatMap((each) => (typeof each === "string" ? text + each : [])))
        .filter((text) => /^\w{0,60}$/.test(text))
        .slice(0, MAX_STRINGS),
    [""],
  );
}
