// Changes to our entries, or to their data, that a write would undo.

import type { Finding } from "../../ir/finding.ts";
import type { Position, Project } from "../../ir/source.ts";
import type { Installation } from "../read/installations.ts";
import type { HostFile } from "../read/ownership.ts";
import { dataDigest, parseData } from "../store/data-file.ts";
import { digest } from "../store/identity.ts";
import type { PlannedEntry } from "./entries.ts";

function isIntact(path: string, text: string): boolean {
  const stored = parseData(text);
  return stored !== undefined && path.endsWith(`.${dataDigest(stored, stored.hooks)}.json`);
}

export function handEdits(
  file: HostFile,
  planned: PlannedEntry[],
  { owner, target }: Installation,
  read: Project,
): Finding[] {
  const { altered, ownRecords } = file;
  const edit = (
    message: string,
    path: string,
    source: Position = { file: path, line: 1, column: 1 },
  ): Finding => ({
    code: "hand-edit",
    severity: "error",
    host: target.facts.id,
    message,
    help: `Make the change in ${owner} instead. --force writes over it.`,
    source,
  });
  // After a run that was cut short, the file is ahead of the ledger.
  const present = new Set(
    altered.length > 0 ? file.handlers.map(({ entry }) => digest(entry)) : [],
  );
  const isAhead = altered.length > 0 && planned.every(({ entry }) => present.has(digest(entry)));
  const entries = altered
    .filter(({ now }) => now || !isAhead)
    .map(({ record, now }) =>
      edit(
        `The ${record.on} entry that hookport wrote has been ${now ? "changed" : "changed or removed"} by hand`,
        file.path,
        now?.found.source,
      ),
    );
  const data = ownRecords.flatMap(({ data: path }) => {
    const text = path && read(path);
    if (!path || text === undefined) return [];
    const isAsPlanned = planned.some(
      (each) => each.record?.data === path && each.dataText === text,
    );
    return isAsPlanned || isIntact(path, text)
      ? []
      : edit("This file, which hookport wrote, has been changed by hand", path);
  });
  const isRewritten = file.edited && entries.length === 0 && planned.length + ownRecords.length > 0;
  const whole = isRewritten
    ? [
        edit(
          "hookport writes this file whole, and it has been written or changed by hand",
          file.path,
        ),
      ]
    : [];
  return [...whole, ...entries, ...data];
}
