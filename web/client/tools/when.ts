/** IFClite's `when` clauses, such as "model.loaded && selection.count > 0". */

export type AppState = Record<string, string | number | boolean | undefined>;
type Operand = AppState[string];

const TOKEN = /'[^']*'|-?\d+(?:\.\d+)?|[A-Za-z_][\w.]*|\|\||&&|[=!<>]=|\S/g;
const COMPARISONS = new Map<string | undefined, (a: never, b: never) => boolean>([
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
]);

/** Nothing, if the clause cannot be read or names something that the state lacks. */
export function holds(clause: string, state: AppState): boolean | undefined {
  const tokens = (clause.match(TOKEN) ?? []).reverse();
  const take = (token: string) => tokens.at(-1) === token && Boolean(tokens.pop());

  function anyOf(): Operand {
    let value = allOf();
    while (take("||")) value = [value, allOf()].some(Boolean);
    return value;
  }

  function allOf(): Operand {
    let value = comparison();
    while (take("&&")) value = [value, comparison()].every(Boolean);
    return value;
  }

  function comparison(): Operand {
    const left = operand();
    const compare = COMPARISONS.get(tokens.at(-1));
    if (!compare) return left;
    tokens.pop();
    return compare(left as never, operand() as never);
  }

  function operand(): Operand {
    if (take("!")) return !operand();
    if (take("(")) {
      const value = anyOf();
      if (take(")")) return value;
      throw new SyntaxError();
    }
    const token = tokens.pop() ?? "";
    if (/^'.*'$/s.test(token)) return token.slice(1, -1);
    if (/^-?\d/.test(token)) return Number(token);
    if (token === "true" || token === "false") return token === "true";
    if (Object.hasOwn(state, token)) return state[token];
    throw new SyntaxError();
  }

  try {
    const value = anyOf();
    return tokens.length ? undefined : Boolean(value);
  } catch {
    return undefined;
  }
}
