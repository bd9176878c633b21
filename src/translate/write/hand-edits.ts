// Changes to our entries that a write would undo. An entry has been edited if it is neither what is
// planned now, nor what the owner's data says that it was.

import { version } from "#assets";
import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { distinct } from "../../formats/collections.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { Position } from "../../ir/source.ts";
import { startOf } from "../../ir/source.ts";
import { withRoutes } from "../place/placer.ts";
import type { Installation } from "../read/installations.ts";
import type { HostFile } from "../read/ownership.ts";
import type { ProjectReader, ProjectView } from "../read/project.ts";
import { hookFromData } from "../read/unwrap.ts";
import type { OwnerData } from "../store/data-file.ts";
import { bridgedOn } from "../store/data-file.ts";
import { isUnsettled } from "../store/holding.ts";
import { entryKey, entryText, plainEntriesOf } from "../store/plain-entries.ts";
import type { PlannedEntry } from "./entries.ts";
import { entriesFor } from "./entries.ts";

/** The bridged entries that this version of the data was written with. */
export function bridgedEntriesOf(
  data: OwnerData,
  { target, destination }: Pick<Installation, "target" | "destination">,
  project: ProjectView,
): Map<string, Entry> {
  const hooks = bridgedOn(data, target.facts.id).map((hook) =>
    project.resolve(hookFromData(hook, ".")),
  );
  const entries = entriesFor(withRoutes(hooks, target.facts, data.events ?? {}), {
    target,
    destination,
    name: data.name,
  });
  return new Map(entries.map((entry) => [entryText(entry), entry]));
}

/** An entry's event, and what stands in its place if anything does. */
type Edit = { on: string; now?: FoundHandler };

function bridgedEdits(
  { holding, ours }: HostFile,
  planned: Entry[],
  installation: Installation,
  project: ProjectReader,
): Edit[] {
  const found = new Map(
    ours.flatMap((each) => (each.data ? [[entryText(each.found.entry), each.found]] : [])),
  );
  const wanted = new Set(planned.map(entryText));
  if (found.size === wanted.size && [...wanted].every((key) => found.has(key))) return [];
  const editsBy = (versions: OwnerData[]): Edit[] => {
    const expected = versions.map((data) => bridgedEntriesOf(data, installation, project));
    const changed = [...found]
      .filter(([key]) => !wanted.has(key) && !expected.some((entries) => entries.has(key)))
      .map(([, now]) => ({ on: now.entry.on, now }));
    const count = (entries: Iterable<Entry>, on: string): number =>
      [...entries].filter((entry) => entry.on === on).length;
    const present = [...found.values()].map(({ entry }) => entry);
    const isRemoved = (on: string): boolean =>
      [planned, ...expected.map((each) => each.values())].every(
        (entries) => count(entries, on) > count(present, on),
      );
    const removed = distinct(planned.map(({ on }) => on)).filter(isRemoved);
    return [...changed, ...removed.map((on) => ({ on }))];
  };
  const known = [holding.data, ...holding.earlier];
  if (editsBy(known).length === 0) return [];
  // A merge or a checkout may have left the entries of another version of the data.
  return editsBy([...known, ...project.store(installation.destination).committed(holding)]);
}

function plainEdits(
  { altered, handlers, holding }: HostFile,
  planned: Entry[],
  target: Adapter,
): Edit[] {
  if (altered.length === 0) return [];
  const present = new Set(handlers.map(({ entry }) => entryKey(entry)));
  const wanted = new Set(planned.map(entryKey));
  const lacksNothing = [...wanted].every((key) => present.has(key));
  const earlier = holding.earlier.map(
    (data) => new Set(plainEntriesOf(data, target).map(({ key }) => key)),
  );
  return altered
    .filter(({ isAsCommitted }) => !isAsCommitted)
    .filter(({ entry, now }) =>
      now
        ? !wanted.has(entryKey(now.found.entry))
        : !lacksNothing && earlier.every((keys) => keys.has(entryKey(entry))),
    )
    .map(({ entry, now }) => ({ on: entry.on, now: now?.found }));
}

/** Such an entry may be git's mix of two versions, so it does not stop the write. */
const writtenOver = (edits: Edit[], { facts }: Adapter): Finding[] =>
  edits.flatMap(({ on, now }) =>
    now
      ? {
          ...warning(
            "entry-removed",
            `This ${on} entry is not as hookport wrote it, and is written over`,
            "If that undoes a change of yours, make it at the hook's source.",
          ),
          host: facts.id,
          source: now.source,
        }
      : [],
  );

export function handEdits(
  pending: HostFile,
  planned: PlannedEntry[],
  installation: Installation,
  project: ProjectReader,
): Finding[] {
  const { owner, target, destination, purpose } = installation;
  // This run may have changed the data already, for other hosts.
  const holding = project.store(destination).of(owner, target);
  const file = { ...pending, holding };
  const { path, text } = file;
  const { data } = holding;
  if (text === undefined || project.conflicted.has(path)) return [];
  const edit = (message: string, source?: Position): Finding => ({
    code: "hand-edit",
    severity: "error",
    host: target.facts.id,
    message,
    help: `Make the change in ${data.manifest ?? owner} instead. --force writes over it.`,
    source: source ?? startOf(path),
  });
  const entries = (isPlain: boolean): Entry[] =>
    planned.flatMap(({ entry, plain }) => (Boolean(plain) === isPlain ? entry : []));
  // Another release may have written its entries differently.
  const isCurrent = data.hookport === version && !isUnsettled(holding);
  const plain = plainEdits(file, entries(true), target);
  const edits = [
    ...(isUnsettled(holding) ? [] : plain),
    ...(isCurrent ? bridgedEdits(file, entries(false), installation, project) : []),
  ].map(({ on, now }) =>
    edit(
      `The ${on} entry that hookport wrote has been ${now ? "changed" : "changed or removed"} by hand`,
      now?.source,
    ),
  );
  const isGenerated = [...file.ours, ...file.others].some((each) => each.data);
  const isRewritten =
    file.edited && (isCurrent || !isGenerated) && planned.length + file.ours.length > 0;
  if (isRewritten && edits.length === 0)
    return [edit("hookport writes this file whole, and it has been written or changed by hand")];

  const causes = (data.hookport ? [] : (project.store(destination).migration?.damaged ?? []))
    .filter((each) => each.path === path && each.owner === owner)
    .map(({ cause }) => cause);
  if (causes.includes("lost") && purpose === "keep")
    edits.push(
      edit(`The data behind an entry of "${owner}" is missing, so its hooks would be lost`),
    );
  if (causes.includes("edited"))
    edits.push(edit("An entry that hookport wrote has been changed or removed by hand"));
  return isUnsettled(holding) ? [...edits, ...writtenOver(plain, target)] : edits;
}
