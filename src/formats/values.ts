import type { Fields, JsonPath } from "../ir/json.ts";

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asFields = (value: unknown): Fields => (isFields(value) ? value : {});
export const asText = (value: unknown): string | undefined =>
  typeof value === "string" ? value : undefined;
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const valueAt = (value: unknown, path: JsonPath): unknown =>
  path.reduce(
    (inner, step) => (Array.isArray(inner) ? inner[Number(step)] : asFields(inner)[step]),
    value,
  );

/** A copy without the keys whose value is undefined. */
export function compact<T extends object>(fields: T): T {
  const all = Object.values(fields).includes(undefined)
    ? Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
    : { ...fields };
  return all as T;
}

/** The fields outside `known`, or undefined when there are none. */
export function omit(fields: Fields, known: readonly string[]): Fields | undefined {
  const rest = Object.keys(fields).filter((key) => !known.includes(key));
  return rest.length > 0 ? Object.fromEntries(rest.map((key) => [key, fields[key]])) : undefined;
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
