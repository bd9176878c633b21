// Mends the merge conflicts in hosts' files that lie in hookport's own entries.

import type { Adapter } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import type { MergeConflict } from "../../formats/conflicts.ts";
import { conflictsIn, resolved } from "../../formats/conflicts.ts";
import { parseJson } from "../../formats/json.ts";
import { commentsIn } from "../../formats/json-sync.ts";
import { asFields } from "../../formats/values.ts";
import type { Scope } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import { unlessBadInput } from "../../ir/source.ts";
import { isHandWritten, withOwners } from "./owners.ts";
import type { ProjectReader } from "./project.ts";

/** Lists of hooks that our entries filled may be there on one side alone. */
function withoutEmpties(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const members = Object.entries(value)
    .map(([key, inner]) => [Array.isArray(value) ? "" : key, withoutEmpties(inner)])
    .filter(([, inner]) => inner !== undefined);
  return members.length > 0 ? members : undefined;
}

/** All that a person wrote in the file, in a form to compare. Throws on bad syntax. */
function usersPart(host: Adapter, file: SourceFile, scope: Scope, project: ProjectReader): string {
  const { path } = file;
  const { handlers } = project.parse(host, path, file.text);
  const remove = withOwners(handlers, path, project)
    .filter((each) => !isHandWritten(each))
    .map(({ found }) => found);
  const change = { handlers, remove, add: [], empties: {}, destination: scope };
  const text = remove.length > 0 ? host.edit(file, change) : file.text;
  if (host.modules || !text.trim()) return text.trim();
  const comments = commentsIn(text).map(
    (offset) => /\/\*.*?\*\/|\/\/[^\r\n]*/s.exec(text.slice(offset))?.[0],
  );
  const { hooks, ...rest } = asFields(parseJson({ path, text }).value);
  return JSON.stringify([withoutEmpties(hooks), rest, comments]);
}

function mend(host: Adapter, file: SourceFile, scope: Scope, project: ProjectReader): void {
  const { path, text } = file;
  const conflicts = conflictsIn(text);
  if (conflicts.length === 0) return;
  const taking = (theirs: MergeConflict[]): string =>
    resolved(text, conflicts, (each) => (theirs.includes(each) ? each.theirs : each.ours));
  const partIn = (version: string): string | undefined =>
    unlessBadInput(() => usersPart(host, { path, text: version }, scope, project));
  const ours = partIn(taking([]));
  if (ours !== undefined && ours === partIn(taking(conflicts))) {
    project.mend(path, taking([]));
    return;
  }
  const isUsers = (conflict: MergeConflict): boolean =>
    ![ours, undefined].includes(partIn(taking([conflict])));
  project.leave(path, conflicts.slice(0, 50).find(isUsers));
}

/**
 * Where both sides of a file say the same but for hookport's entries, reads it as our side. The
 * entries are then all written again. Any other conflict is named when its file is read.
 */
export function mendConflicts(scope: Scope, project: ProjectReader): void {
  for (const host of adapters) {
    const path = mainFile(host, scope);
    const text = path && unlessBadInput(() => project.read(path));
    if (path && text) mend(host, { path, text }, scope, project);
  }
}
