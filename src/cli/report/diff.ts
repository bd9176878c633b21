import { formatPatch, structuredPatch } from "diff";
import { redact } from "../../formats/secrets.ts";
import type { Edit } from "../../workspace/apply.ts";
import { printable, type Terminal } from "./style.ts";

/** A unified diff of each file. The bridge is the same for everyone, so it is only named. */
export function formatDiffs(files: Edit[], { colors }: Terminal): string {
  const paint = (line: string): string =>
    line.startsWith("+") ? colors.green(line) : line.startsWith("-") ? colors.red(line) : line;
  return files
    .filter(({ change }) => change !== "unchanged")
    .map(({ path, before, text }) => {
      const from = before === undefined ? "/dev/null" : path;
      const to = text === undefined ? "/dev/null" : path;
      // One line of context, since the lines around an entry may be secrets.
      const patch =
        /\.hookport\/.*\.cjs$/.test(path) || text?.includes("\0") || before?.includes("\0")
          ? undefined
          : structuredPatch(
              from,
              to,
              String(before ?? ""),
              String(text ?? ""),
              undefined,
              undefined,
              { context: 1, timeout: 2000 },
            );
      const lines = patch
        ? formatPatch(patch).trimEnd().split(/\r?\n/).slice(1)
        : [`--- ${from}`, `+++ ${to}`, "(not shown)"];
      return `${lines.map((line) => paint(redact(line).split("\t").map(printable).join("\t"))).join("\n")}\n\n`;
    })
    .join("");
}
