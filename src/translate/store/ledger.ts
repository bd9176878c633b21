// `owners.json`: which entries in the hosts' files are whose.

import * as z from "zod/mini";
import { parseJson } from "../../formats/json.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { formatJson, tryParseJson } from "../../formats/values.ts";
import type { SourceFile } from "../../ir/source.ts";
import { InputError, type Project } from "../../ir/source.ts";
import { storedHookSchema } from "../../ir/stored-hook.ts";
import { DATA_PATH } from "./folders.ts";

const record = z.object({
  owner: z.string(),
  on: z.string(),
  /** The hooks behind the entry, for reporting its removal. */
  names: z.array(z.string()),
  /** The protocols that the bridge needs for it. */
  uses: z.optional(z.array(z.string())),
  /** Digests of the whole entry, and of what it runs. */
  entry: z.string(),
  runs: z.string(),
  data: z.optional(z.string().check(z.regex(new RegExp(`^(~/)?${DATA_PATH.source}$`)))),
  /** What an entry without the bridge was made from. */
  original: z.optional(z.lazy(storedHookSchema)),
});

const fields = z.record(z.string(), z.unknown());

/** Hand-written entries that an owner has taken over. */
const takeover = z.object({
  owner: z.string(),
  entries: z.array(
    z.object({
      on: z.string(),
      matcher: z.optional(z.string()),
      handler: fields,
      group: z.optional(fields),
      under: z.optional(z.string()),
    }),
  ),
  /** The digest of the file without them, and the splice that then brings back its very bytes. */
  without: z.string(),
  splice: z.tuple([z.number(), z.number(), z.string()]),
});

const hostFile = z.object({
  path: z.string(),
  /** Its real place, where a variable has moved it. */
  at: z.optional(z.string()),
  /** The file did not exist before hookport wrote it. */
  created: z.optional(z.boolean()),
  empties: z.record(z.string(), z.string()),
  entries: z.array(record),
  /** Digests of the entries that `init` gathered, for `generate` to take over. */
  claims: z.optional(z.array(z.string())),
  taken: z.optional(z.array(takeover)),
});

const ledgerSchema = z.object({ version: z.literal(1), files: z.array(hostFile) });

export type EntryRecord = z.infer<typeof record>;
export type HostFileRecord = z.infer<typeof hostFile>;

export const ownersIn = ({ entries, taken = [] }: HostFileRecord): string[] =>
  [...entries, ...taken].map(({ owner }) => owner);

export const ledgerPath = (folder: string): string => `${folder}/owners.json`;

function parseLedger(file: SourceFile): HostFileRecord[] {
  const stored = tryParseJson(file.text.trim());
  const { error } = ledgerSchema.safeParse(stored);
  // As stored, since parsing would reorder the keys.
  if (!error) return (stored as z.infer<typeof ledgerSchema>).files;
  const document = parseJson(file);
  const issue = error.issues[0] && describeIssue(error.issues[0], document.value);
  const help =
    issue?.path[0] === "version"
      ? "A newer hookport wrote it. Upgrade hookport."
      : "Restore the file from version control.";
  throw new InputError(
    `hookport's record of its entries cannot be read: ${issue?.message}`,
    help,
    document.at(issue?.path ?? []),
  );
}

/** The records in one folder. A change gives a new ledger. */
export class Ledger {
  /** The host files that are in use now, and that the ledger may speak of. */
  readonly files: HostFileRecord[];

  private constructor(
    readonly folder: string,
    private readonly all: HostFileRecord[],
    private readonly movedTo: Project["movedTo"],
  ) {
    this.files = all.filter((file) => this.isInUse(file) && this.isInScope(file));
  }

  static read(folder: string, project: Project): Ledger {
    const path = ledgerPath(folder);
    const text = project(path);
    return new Ledger(
      folder,
      text === undefined ? [] : parseLedger({ path, text }),
      project.movedTo,
    );
  }

  private isInUse({ path, at }: HostFileRecord): boolean {
    return at === this.movedTo?.(path);
  }

  /**
   * A project's ledger comes with its repository, so what it says of files outside the project is
   * passed over.
   */
  private isInScope({ path }: HostFileRecord): boolean {
    const escapes = path.startsWith("/") || path.split("/").includes("..");
    return !escapes && this.folder.startsWith("~/") === path.startsWith("~/");
  }

  /** The entries in hosts' folders that are not in use now, because a variable has moved them. */
  movedEntries(): EntryRecord[] {
    return this.all.flatMap((file) => (this.isInUse(file) ? [] : file.entries));
  }

  recordOf(path: string | undefined): HostFileRecord {
    return (
      this.files.find((file) => file.path === path) ?? {
        path: path ?? "",
        empties: {},
        entries: [],
      }
    );
  }

  entriesOf(path: string | undefined, owner: string): EntryRecord[] {
    return this.recordOf(path).entries.filter((entry) => entry.owner === owner);
  }

  /** The protocols that the bridge needs for all its entries. */
  protocols(): string[] {
    return this.all.flatMap(({ entries }) => entries.flatMap(({ uses = [] }) => uses));
  }

  with({ path, created, empties, entries, claims, taken }: HostFileRecord): Ledger {
    const files = this.all.filter((file) => file.path !== path || !this.isInUse(file));
    if (entries.length > 0 || claims?.length || taken?.length) {
      files.push({ path, at: this.movedTo?.(path), created, empties, entries, claims, taken });
    }
    files.sort((a, b) => (a.path + a.at < b.path + b.at ? -1 : 1));
    return new Ledger(this.folder, files, this.movedTo);
  }

  /** Nothing, once it has no records. */
  text(): string | undefined {
    return this.all.length > 0 ? formatJson({ version: 1, files: this.all }) : undefined;
  }
}
