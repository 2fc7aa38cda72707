/** IFClite's matchers, which judge what a command returned. */

import { isRecord } from "./wire";

type Matcher = {
  /** What is wrong with the matcher's own value. */
  fault(wanted: never): string | false;
  /** How the result falls short of it. */
  miss(wanted: never, result: unknown): string | false;
};

const MAX_PATTERN = 256;
const TYPES = ["string", "number", "boolean", "object", "array", "null", "undefined", "bigint", "function"];

const size = (holds: (size: number, bound: number) => boolean, word: string): Matcher => ({
  fault: (bound: number) => !(typeof bound === "number" && bound >= 0) && "must be a number of bytes",
  miss(bound: number, result) {
    const bytes = sizeOf(result);
    if (bytes === undefined) return "the result has no text or bytes to measure";
    return !holds(bytes, bound) && `expected ${word} ${bound} bytes, got ${bytes}`;
  },
});

const MATCHERS: Record<string, Matcher> = {
  mimeType: {
    fault: (wanted: string) => typeof wanted !== "string" && "must be text",
    miss(wanted: string, result) {
      const found = isRecord(result) ? result.mimeType : undefined;
      return found !== wanted && `expected ${wanted}, got ${show(found)}`;
    },
  },
  minBytes: size((bytes, bound) => bytes >= bound, "at least"),
  maxBytes: size((bytes, bound) => bytes <= bound, "at most"),
  regex: {
    fault: patternFault,
    miss(pattern: string, result) {
      const text = textOf(result);
      if (text === undefined) return "the result has no text to search";
      return !new RegExp(pattern).test(text) && `/${pattern}/ is not found in ${show(text)}`;
    },
  },
  jsonShape: { fault: () => false, miss: (shape, result) => shapeMiss(shape, result, "result") },
};

/** Why the test could not tell right from wrong. */
export function expectationFault(expect: Record<string, unknown>): string | undefined {
  for (const [name, wanted] of given(expect)) {
    if (!Object.hasOwn(MATCHERS, name)) {
      return `“${name}” is not a matcher. There are ${Object.keys(MATCHERS).join(", ")}.`;
    }
    const fault = MATCHERS[name]?.fault(wanted as never);
    if (fault) return `${name} ${fault}.`;
  }
  const isEmpty = ([name, wanted]: [string, unknown]) =>
    (name === "regex" && wanted === "") || (name === "minBytes" && wanted === 0);
  return given(expect).every(isEmpty) ? "The test expects nothing." : undefined;
}

export function mismatches(expect: Record<string, unknown>, result: unknown): string[] {
  return given(expect).flatMap(([name, wanted]) => {
    const miss = MATCHERS[name]?.miss(wanted as never, result);
    return miss ? [`${name}: ${miss}`] : [];
  });
}

function given(expect: Record<string, unknown>): [string, unknown][] {
  return Object.entries(expect).filter(([, wanted]) => wanted !== null);
}

function patternFault(pattern: string): string | false {
  if (typeof pattern !== "string") return "must be text";
  if (pattern.length > MAX_PATTERN) return `is longer than ${MAX_PATTERN} characters`;
  const operators = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, "x");
  if (/\([^()]*[+*][^()]*\)[+*{]/.test(operators)) return "repeats a group that itself repeats";
  try {
    return !new RegExp(pattern) && "";
  } catch (error) {
    return `is not a valid pattern (${(error as Error).message})`;
  }
}

function sizeOf(result: unknown): number | undefined {
  if (typeof result === "string") return new TextEncoder().encode(result).length;
  if (!isRecord(result)) return undefined;
  if (typeof result.byteLength === "number") return result.byteLength;
  if (Array.isArray(result.bytes)) return result.bytes.length;
  return sizeOf(result.bytes) ?? (typeof result.text === "string" ? sizeOf(result.text) : undefined);
}

function textOf(result: unknown): string | undefined {
  if (typeof result === "string") return result;
  if (result instanceof Uint8Array) return new TextDecoder().decode(result);
  if (!isRecord(result)) return undefined;
  if (typeof result.text === "string") return result.text;
  return textOf(Array.isArray(result.bytes) ? Uint8Array.from(result.bytes) : result.bytes);
}

function shapeMiss(shape: unknown, value: unknown, at: string): string | false {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const first = (misses: (string | false)[]) => misses.find(Boolean) ?? false;
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return `${at} should be a list, got ${show(value)}`;
    return (
      shape.length > 0 && first(value.map((item, index) => shapeMiss(shape[0], item, `${at}[${index}]`)))
    );
  }
  if (!isRecord(shape)) return value !== shape && `${at} should be ${show(shape)}, got ${show(value)}`;
  // {"type": "IfcWall"} names no JavaScript type, so it asks for a field of that name.
  if (Object.keys(shape).length === 1 && TYPES.includes(shape.type as string)) {
    return type !== shape.type && `${at} should be of type ${shape.type}, got ${show(value)}`;
  }
  if (typeof value !== "object" || value === null) return `${at} should be an object, got ${show(value)}`;
  return first(
    Object.entries(shape).map(([key, part]) =>
      key in value ? shapeMiss(part, Reflect.get(value, key), `${at}.${key}`) : `${at}.${key} is missing`,
    ),
  );
}

function show(value: unknown): string {
  if (Object(value) === value) return Array.isArray(value) ? "a list" : "an object";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 120 ? `${value.slice(0, 120)}…` : value);
}
