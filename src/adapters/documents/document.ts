import type { JsonPath } from "../../ir/json.ts";
import { InputError, type Position } from "../../ir/source.ts";

export const limits = { bytes: 16 * 2 ** 20, depth: 100, hooks: 100_000 };

/** A parsed file that remembers where its values stand. */
export interface Document {
  value: unknown;
  /** The position of the value at `path`, or of its key. Falls back on the nearest parent that exists. */
  at(path: JsonPath, part?: "key"): Position;
  /** Syntax that strict parsers reject, or read in different ways. */
  quirks: { kind: "comment" | "trailing comma" | "byte order mark" | "duplicate key"; source: Position; path?: JsonPath }[];
}

export const tooDeep = (source: Position): InputError =>
  new InputError(
    `The file is nested more than ${limits.depth} levels deep`,
    "No hook config needs that. Check that this is the right file.",
    source,
  );
