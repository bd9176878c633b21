import type { JsonPath } from "../ir/json.ts";
import { InputError, type Position, type SourceFile } from "../ir/source.ts";
import { conflictsIn } from "./conflicts.ts";
import { locator } from "./locator.ts";

export const limits = { bytes: 16 * 2 ** 20, depth: 100, hooks: 100_000 };

/** A parsed file that remembers where its values stand. */
export interface Document {
  value: unknown;
  /**
   * The position of the value at `path`, or of its key. Falls back on the nearest parent that
   * exists.
   */
  at(path: JsonPath, part?: "key"): Position;
  /** Syntax that strict parsers reject, or read in different ways. */
  quirks: {
    kind: "comment" | "trailing comma" | "byte order mark" | "duplicate key";
    source: Position;
    path?: JsonPath;
  }[];
}

export const tooDeep = (source: Position): InputError =>
  new InputError(
    `The file is nested more than ${limits.depth} levels deep`,
    "No hook config needs that. Check that this is the right file.",
    source,
  );

export const tooMany = ({ path }: SourceFile): InputError =>
  new InputError(`${path} has more than 100,000 hooks`, "Split it.");

/**
 * Refuses, before a slow parser gets it, a text whose brackets or list marks are far past the
 * limit. Some may be inside strings.
 */
export function checkBrackets(file: SourceFile, text: string): void {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/[[{]|[\]}]|(?:[-?] +){500}|(?:\.\w+){500}/g)) {
    depth =
      mark.length > 1
        ? Number.POSITIVE_INFINITY
        : Math.max(depth + ("[{".includes(mark) ? 1 : -1), 0);
    if (depth > 5 * limits.depth) throw tooDeep(locator(file)(index));
  }
}

export function checkDepth(value: unknown, at: Document["at"], path: JsonPath = []): void {
  if (typeof value !== "object" || value === null) return;
  if (path.length > limits.depth) throw tooDeep(at(path));
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value))
    checkDepth(inner, at, [...path, key]);
}

/**
 * The text of containers that were empty before anything was added, by path. Any other goes when
 * its last child does.
 */
export type Empties = Record<string, string>;

/** Throws if git has left a conflict in the file: `conflict`, or else the first. */
export function refuseConflict(file: SourceFile, conflict = conflictsIn(file.text)[0]): void {
  if (!conflict) return;
  throw new InputError(
    "There is a merge conflict here",
    "Resolve it, then run the command again. Conflicts in entries that hookport wrote can be left to generate.",
    locator(file)(conflict.start),
  );
}
