// Replaces one owner's entries in a host's file, and nothing else.

import type { Adapter, Fault, FoundHandler, ParsedFile } from "../../adapters/adapter.ts";
import { pool } from "../../formats/collections.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import type { Destination, Hook, SourceHook } from "../../ir/hook.ts";
import { InputError, type Position } from "../../ir/source.ts";
import { readFile } from "../read/sources.ts";
import { type Unwrapped, unwrap } from "../read/unwrap.ts";
import { digest } from "../store/identity.ts";
import {
  dataDigest,
  type EntryRecord,
  fileRecord,
  formatJson,
  type HostFileRecord,
  keepFormatting,
  movedRecords,
  parseData,
  storeFolders,
  writeLedger,
} from "../store/ledger.ts";
import type { Planned } from "./entries.ts";
import { keepOutOfGit } from "./git-ignore.ts";
import type { PendingFiles } from "./pending-files.ts";

export class HostFile {
  readonly text: string;
  readonly handlers: FoundHandler[];
  readonly switchedOff?: Position;
  /** The variables that the file's hooks get from the host. */
  readonly env: Record<string, string>;
  /** A fault for which the host drops the whole file. */
  readonly fatal?: Fault;
  /** The entries that are not this owner's. */
  readonly others: Unwrapped[];
  private readonly destination: Destination;
  private readonly owner: string;
  private readonly edited?: boolean;
  private readonly ours: Unwrapped[];
  private readonly ledger: HostFileRecord;
  private readonly records: EntryRecord[];
  /** Our entries that the file no longer holds as written, each with what stands in its place. */
  private readonly altered: { record: EntryRecord; now?: Unwrapped }[] = [];

  constructor(
    private readonly adapter: Adapter,
    readonly path: string,
    { destination, owner, keys }: { destination: Destination; owner: string; keys: Record<string, string> },
    private readonly draft: PendingFiles,
  ) {
    [this.destination, this.owner] = [destination, owner];
    this.text = draft.read(path) ?? "";
    const parsed: ParsedFile = this.text.trim()
      ? readFile(adapter, { path, text: this.text }, draft.read, keys)
      : { handlers: [], faults: [] };
    ({ handlers: this.handlers, switchedOff: this.switchedOff, edited: this.edited } = parsed);
    this.env = { ...parsed.sharedEnv, ...parsed.env };
    this.fatal = parsed.faults.find(({ voidsFile }) => voidsFile);

    const isNew = draft.read(path) === undefined;
    this.ledger = { ...fileRecord(draft.read, destination, path), ...(isNew && { created: true }) };
    this.records = this.ledger.entries.filter((record) => record.owner === owner);

    const all = unwrap(this.handlers, path, draft.read);
    const takeExact = pool(
      all.filter((each) => each.owner === owner),
      ({ found }) => digest(found.entry),
    );
    const found = this.records.map((record) => takeExact(record.entry));
    const ours = new Set([...found, ...all.filter((each) => each.data && each.owner === owner)]);
    for (const record of isNew ? [] : this.records.filter((_, index) => !found[index])) {
      const isLike = ({ data, found, owner }: Unwrapped): boolean =>
        record.data ? data === record.data : !owner && found.entry.on === record.on && digest(found.hook.action) === record.runs;
      const now = all.find((each) => (each.data || !ours.has(each)) && isLike(each));
      this.altered.push({ record, now });
      ours.add(now);
    }
    this.ours = all.filter((each) => ours.has(each));
    this.others = all.filter((each) => !ours.has(each));
  }

  ownHooks(): SourceHook[] {
    return this.ours.flatMap(({ hooks }) => hooks);
  }

  /** An entry that was taken over stays as its author wrote it, for as long as it says what is planned. */
  asWritten(planned: Planned[]): Planned[] {
    if (!this.ledger.taken) return planned;
    const names = new Map(this.records.flatMap(({ entry, original, names: [name] }) => (original && name ? [[entry, name]] : [])));
    const meaning = (hook: Hook, name?: string): string => {
      const { matcher } = hook;
      const entry = this.adapter.entryFor({ ...hook, name: name ?? "" });
      return digest([
        name,
        { ...entry, matcher: matcher && "names" in matcher && !hook.condition ? matcher.names.toSorted() : entry.matcher },
      ]);
    };
    const take = pool(this.ours, ({ found }) => meaning(found.hook, names.get(digest(found.entry))));
    return planned.map((each) => {
      const { entry } = (each.hook && each.record && take(meaning(each.hook, each.hook.name))?.found) ?? {};
      return entry && each.record ? { ...each, entry, record: { ...each.record, entry: digest(entry) } } : each;
    });
  }

  /** Changes to our entries or their data that a write would undo. */
  handEdits(planned: Planned[]): Omit<Finding, "host">[] {
    const edit = (message: string, source: Position): Omit<Finding, "host"> => ({
      code: "hand-edit",
      severity: "error",
      message,
      help: `Make the change in ${this.owner} instead. --force writes over it.`,
      source,
    });
    // After a run that was cut short, the file is ahead of the ledger.
    const present = new Set(this.altered.length > 0 ? this.handlers.map(({ entry }) => digest(entry)) : []);
    const isAhead = planned.length > 0 && planned.every(({ entry }) => present.has(digest(entry)));
    const entries = this.altered
      .filter(({ now }) => now || !(isAhead || planned.length === 0))
      .map(({ record, now }) =>
        edit(
          `The ${record.on} entry that hookport wrote has been ${now ? "changed" : "changed or removed"} by hand`,
          now?.found.source ?? { file: this.path, line: 1, column: 1 },
        ),
      );
    const data = this.records.flatMap(({ data: file }) => {
      const text = file && this.draft.read(file);
      if (planned.some(({ record, data }) => record?.data === file && data === text)) return [];
      const stored = text ? parseData(text) : undefined;
      const isIntact = !file || text === undefined || (stored && file.endsWith(`.${dataDigest(stored, stored.hooks)}.json`));
      return isIntact ? [] : [edit("This file, which hookport wrote, has been changed by hand", { file, line: 1, column: 1 })];
    });
    const isRewritten = this.edited && entries.length === 0 && planned.length + this.records.length > 0;
    const whole = isRewritten
      ? [edit("hookport writes this file whole, and it has been written or changed by hand", { file: this.path, line: 1, column: 1 })]
      : [];
    return [...whole, ...entries, ...data];
  }

  /** Plans the write, and returns the names of the hooks that are no longer there. */
  write(planned: Planned[]): { on: string; name: string }[] {
    const { draft, ledger, path, fatal } = this;
    if (planned.length + this.records.length + this.ours.length === 0) return [];
    if (fatal && planned.length > 0)
      throw new InputError(`${fatal.message}, so ${this.adapter.facts.label} would run no hook in this file`, fatal.help, fatal.source);

    const take = pool(this.ours, ({ found }) => digest(found.entry));
    const kept = planned.map(({ entry, record }) => take(record?.entry ?? digest(entry)));
    const staying = new Set(kept);
    const remove = this.ours.filter((each) => !staying.has(each)).map(({ found }) => found);
    // An equal entry with no record may be the user's, so it is neither doubled nor claimed.
    const unrecorded = pool(kept.includes(undefined) ? this.others.filter(({ owner }) => !owner) : [], ({ found }) => digest(found.entry));
    const fresh = planned.filter((_, index) => !kept[index]);
    const theirs = new Set(fresh.filter(({ record }) => unrecorded(record?.entry ?? "")));
    const add = fresh.filter((each) => !theirs.has(each)).map(({ entry }) => entry);
    const change = { handlers: this.handlers, remove, add, empties: ledger.empties, destination: this.destination };
    const blank = this.adapter.blank?.(path) ?? "{}\n";
    const text =
      remove.length + add.length > 0 || this.edited
        ? this.adapter.edit({ path, text: this.text.trim() ? this.text : blank }, change)
        : this.text;
    const isSpent = (ledger.created || !blank) && planned.length === 0 && (!text || formatJson(tryParseJson(text)) === blank);
    if (this.destination === "local") keepOutOfGit(draft, path, !isSpent);
    draft.put("host", path, isSpent ? undefined : text);

    const records = planned.flatMap((each) => (!theirs.has(each) && each.record) || []);
    const elsewhere = new Set(movedRecords(draft.read, this.destination).map(({ data }) => data));
    for (const file of [...this.records, ...this.ours].flatMap(({ data }) => data ?? []))
      if (!elsewhere.has(file) && file.startsWith(`${storeFolders[this.destination]}/`)) draft.put("support", file, undefined);
    for (const { record, data } of planned) {
      if (record?.data) draft.put("support", record.data, keepFormatting(draft.original(record.data), data));
    }
    const entries = [...ledger.entries.filter(({ owner }) => owner !== this.owner), ...records];
    writeLedger(draft, this.destination, {
      ...ledger,
      entries: entries.sort((a, b) => (a.owner < b.owner ? -1 : Number(a.owner > b.owner))),
    });

    if (this.records.every(({ entry }, index) => records[index]?.entry === entry)) return [];
    const hooksIn = (list: EntryRecord[]): { on: string; name: string }[] =>
      list.flatMap(({ on, names }) => names.map((name) => ({ on, name })));
    const takeRemaining = pool(hooksIn(records), ({ on, name }) => `${on} ${name}`);
    return hooksIn(this.records).filter(({ on, name }) => !takeRemaining(`${on} ${name}`));
  }
}
