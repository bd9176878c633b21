// What a reader can find wrong with a file.

import type { Document } from "../../formats/document.ts";
import type { Finding } from "../../ir/finding.ts";
import type { JsonPath } from "../../ir/json.ts";
import type { Position } from "../../ir/source.ts";
import type { Facts } from "../facts.ts";

/** The host ignores the whole file. */
export const fileDropped = (message: string, help: string, source: Position): Finding => ({
  code: "file-dropped",
  severity: "error",
  message,
  help,
  source,
});

/** What the author meant is not certain, so the file cannot be converted. */
export const unreadable = (
  message: string,
  help: string,
  source: Position,
  dropsFile = false,
): Finding => ({
  code: dropsFile ? "file-dropped" : "invalid-entry",
  severity: "error",
  effect: "unreadable",
  message,
  help,
  source,
});

export const dropsFile = ({ code }: Finding): boolean => code === "file-dropped";
export const isUnreadable = ({ effect }: Finding): boolean => effect === "unreadable";

/** A key that stands twice among the hooks, which are at `base`, would hide some of them. */
export function syntaxFaults(
  { quirks }: Document,
  { label, rejectedSyntax }: Facts,
  base: JsonPath,
): Finding[] {
  return quirks.flatMap(({ kind, source, path = [] }): Finding[] => {
    const isRejected = rejectedSyntax.includes(kind);
    if (kind !== "duplicate key")
      return isRejected
        ? [fileDropped(`${label} does not accept a ${kind}`, "Remove it.", source)]
        : [];
    if (!base.every((step, index) => path[index] === step)) return [];
    const message = `The key "${path.at(-1)}" stands twice, so one of the two is lost`;
    return [
      {
        ...unreadable(message, "Merge them.", source),
        code: isRejected ? "file-dropped" : "duplicate-key",
      },
    ];
  });
}
