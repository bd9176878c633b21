// A target's file, and which of its entries are one owner's.

import type { ParsedFile } from "../../adapters/adapter.ts";
import { takeOnceBy } from "../../formats/collections.ts";
import { digest } from "../store/identity.ts";
import type { EntryRecord, HostFileRecord } from "../store/ledger.ts";
import type { Installation } from "./installations.ts";
import type { ProjectView } from "./project.ts";
import type { OwnedHandler } from "./unwrap.ts";
import { withOwners } from "./unwrap.ts";

export interface HostFile extends ParsedFile {
  path: string;
  /** Absent where the file does not exist. */
  text?: string;
  /** What the ledger knows of the file, and the owner's part of that. */
  record: HostFileRecord;
  ownRecords: EntryRecord[];
  ours: OwnedHandler[];
  others: OwnedHandler[];
  /** Our entries that the file no longer holds as written, each with what stands in its place. */
  altered: { record: EntryRecord; now?: OwnedHandler }[];
}

/** Whether a handler looks like a recorded entry that somebody has edited. */
function resembles(record: EntryRecord, { found, owner, data }: OwnedHandler): boolean {
  if (record.data) return data?.path === record.data;
  return !owner && found.entry.on === record.on && digest(found.hook.action) === record.runs;
}

export function readHostFile(
  { target, destination, owner }: Pick<Installation, "target" | "destination" | "owner">,
  path: string,
  project: ProjectView,
): HostFile {
  const text = project.read(path);
  const parsed = project.parse(target, path, text ?? "");
  const ledger = project.ledger(destination);
  const ownRecords = ledger.entriesOf(path, owner);
  const all = withOwners(parsed.handlers, path, project);
  const owned = all.filter((each) => each.owner === owner);
  const takeExact = takeOnceBy(owned, ({ found }) => digest(found.entry));
  const exact = ownRecords.map(({ entry }) => takeExact(entry));
  const ours = new Set([...exact, ...owned.filter(({ data }) => data)]);
  const altered: HostFile["altered"] = [];
  for (const record of text === undefined ? [] : ownRecords.filter((_, index) => !exact[index])) {
    const now = all.find((each) => (each.data || !ours.has(each)) && resembles(record, each));
    altered.push({ record, now });
    ours.add(now);
  }
  return {
    ...parsed,
    path,
    text,
    record: ledger.recordOf(path),
    ownRecords,
    ours: all.filter((each) => ours.has(each)),
    others: all.filter((each) => !ours.has(each)),
    altered,
  };
}

/** The variables that the host gives the hooks of a file. */
export const variablesOf = ({ sharedEnv, env }: ParsedFile): Record<string, string> => ({
  ...sharedEnv,
  ...env,
});
