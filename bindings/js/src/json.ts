// What crosses to WebAssembly and back.

/** Reads the library's JSON, with its keys in camel case. */
export function fromJson<T>(json: string): T {
  return inCamelCase(JSON.parse(json)) as T;
}

/** Keyword arguments as the library reads them. */
export function toArguments(keywords: object): string {
  return JSON.stringify(toPairs(keywords));
}

/** Each name that has a value, with the value's text. */
export function toPairs(keywords: object): [string, string][] {
  const given = Object.entries(expectObject(keywords)).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([name, value]) => [name, String(value)]);
}

export function expectKeys(keywords: object, known: string[]): void {
  const unknown = Object.keys(expectObject(keywords)).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`unknown option '${unknown}': the options are ${known.join(", ")}`);
}

export function expectObject<T>(value: T): T & object {
  // A Map or an array would pass for an object with no options.
  if (typeof value === "object" && value !== null && !(Symbol.iterator in value)) return value;
  throw new TypeError(`options and limits are given as a plain object, not as ${describe(value)}`);
}

/** WebAssembly would misread anything else as a string's address and length. */
export function expectString(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${what} must be a string, not ${describe(value)}`);
}

export function describe(value: unknown): string {
  if (typeof value === "string") return `'${value.slice(0, 20)}'`;
  return value === null || value === undefined ? String(value) : `a value of type ${typeof value}`;
}

function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (typeof value !== "object" || value === null) return value;
  const rename = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [rename(key), inCamelCase(field)]));
}
