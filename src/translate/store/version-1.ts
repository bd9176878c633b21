// Reads format 1 of `.hookport/` as format 2. No other code knows it.
//
// Format 1 had a ledger, `owners.json`, with a digest of each entry. Each bridged entry had its own
// data file, `HOST/OWNER.EVENT.DIGEST.json`, and each protocol a file in `protocols/`.

import { posix } from "node:path";
import * as z from "zod/mini";
import type { Adapter } from "../../adapters/adapter.ts";
import { adapters, hostIds } from "../../adapters/index.ts";
import { blankOf, isFileOf, mainFile } from "../../adapters/shared/files.ts";
import { distinct, unionBy } from "../../formats/collections.ts";
import { sidesOf } from "../../formats/conflicts.ts";
import { withoutLayout } from "../../formats/generated-code.ts";
import { formatJson, omit, tryParseJson } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import type { Delivery, Entry, Modules } from "../../ir/bridge-data.ts";
import type { Destination } from "../../ir/hook.ts";
import type { Project, SourceFile } from "../../ir/source.ts";
import { InputError, startOf, unlessBadInput } from "../../ir/source.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { storedHookSchema } from "../../ir/stored-hook.ts";
import type { OwnerData } from "./data-file.ts";
import { manifestOf, withHooksOn } from "./data-file.ts";
import { storeFolders } from "./folders.ts";
import type { Holding, StoreFiles } from "./holding.ts";
import { digest, digestText } from "./identity.ts";
import { noOriginals, takeoverSchema, withFile } from "./originals.ts";
import { deliveryOf } from "./plain-entries.ts";

/** With the host, and the start of its owner's name. */
const DATA = /\.hookport\/(?:local\/)?([a-z-]+)\/([a-z0-9-]+)\.[\w-]+\.[0-9a-f]{12}\.json/;

const text = z.string();

const ledgerSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    files: z.array(
      z.object({
        path: text,
        at: z.optional(text),
        created: z.optional(z.boolean()),
        empties: z.record(text, text),
        entries: z.array(
          z.object({
            owner: text,
            on: text,
            entry: text,
            data: z.optional(text),
            original: z.optional(storedHookSchema()),
          }),
        ),
        claims: z.optional(z.array(text)),
        taken: z.optional(z.array(z.extend(takeoverSchema(), { owner: text }))),
      }),
    ),
  }),
);
type FileRecord = z.infer<typeof ledgerSchema>["files"][number];

const dataSchema = z.lazy(() =>
  z.object({ version: z.literal(1), owner: text, hooks: z.array(storedHookSchema()) }),
);

export interface Migration {
  holdings: Holding[];
  claims: Record<string, string[]>;
  /** The files that go, the ledger last. */
  obsolete: string[];
  /**
   * Hosts' files in which an owner's entries have been changed by hand, or have lost their data.
   */
  damaged: { path: string; owner: string; cause: "edited" | "lost" }[];
  /**
   * Hosts' files that cannot be reached now, because a variable moved them or now does. They keep
   * their data and their part of the ledger, for a run that can reach them.
   */
  outOfReach: { path: string; owners: string[] }[];
  ledger?: SourceFile;
}

/** The data file that a command calls, from its project or home. */
export const version1Path = (command: string): string | undefined =>
  command.includes("bridge.cjs") ? DATA.exec(command)?.[0] : undefined;

/**
 * The data files that the entries in a host's file call, each with the start of its owner's name.
 */
export const version1Calls = (hostText: string): { path: string; name: string }[] =>
  [...(hostText.includes("bridge.cjs") ? hostText : "").matchAll(new RegExp(DATA, "g"))].map(
    ([path, , name = ""]) => ({ path, name }),
  );

export const isVersion1Data = (path: string): boolean => DATA.test(path);

/** Whether that file's name fits an owner. */
export const isVersion1Of = (path: string, owner: string): boolean =>
  DATA.exec(path)?.[2] === (slug(owner.replace(/\.\w+$/, "")) || "hooks");

/** The hooks behind one entry. */
function readVersion1(path: string, read: Project): OwnerData | undefined {
  const [, host = "", name = ""] = DATA.exec(path) ?? [];
  const stored = tryParseJson(read(path)?.trim() ?? "");
  if (!dataSchema.safeParse(stored).success) return undefined;
  const { owner, hooks, modules } = stored as z.infer<typeof dataSchema> & { modules?: Modules };
  const scope = path.startsWith("~/") ? "user" : path.includes("/local/") ? "local" : "project";
  const bridged = hooks.map((hook) => ({ ...hook, hosts: { [host]: "bridged" as const } }));
  return { version: 2, name, owner, scope, hooks: bridged, modules };
}

/** Whose an entry is that calls this file, and what the file says. */
export function behindVersion1(
  path: string,
  holdings: Holding[],
  read: Project,
): { owner?: string; content?: OwnerData } {
  const content = readVersion1(path, read);
  const isIt = ({ owner }: OwnerData): boolean =>
    content ? owner === content.owner : isVersion1Of(path, owner);
  const holding = holdings.find(({ data, earlier }) => [data, ...earlier].some(isIt));
  return { owner: (holding?.data ?? content)?.owner, content };
}

/** With the records of both sides, if it is in conflict. */
function readLedger(path: string, read: Project): FileRecord[] {
  const given = read(path);
  const sides = given === undefined ? [] : sidesOf(given).map((side) => tryParseJson(side.trim()));
  const sound = sides.filter((side) => ledgerSchema.safeParse(side).success);
  if (sound.length === 0 && given !== undefined)
    throw new InputError(
      "hookport's record of its entries cannot be read",
      "Restore the file from version control.",
      startOf(path),
    );
  return (sound as z.infer<typeof ledgerSchema>[]).flatMap(({ files }) => files);
}

/** The holdings, as they are put together host by host. */
class Migrator {
  readonly holdings = new Map<string, Holding>();
  readonly obsolete: string[] = [];
  readonly damaged: Migration["damaged"] = [];

  constructor(
    private readonly destination: Destination,
    private readonly files: StoreFiles,
  ) {}

  private holdingOf(owner: string, at?: string): Holding {
    const key = JSON.stringify([owner, at]);
    const holding = this.holdings.get(key) ?? {
      data: { version: 2, name: "", owner, scope: this.destination, at, hooks: [] },
      earlier: [],
      originals: noOriginals,
      obsolete: [],
    };
    this.holdings.set(key, holding);
    return holding;
  }

  /** The ledger and the host's file both name data files, since either may have been lost. */
  private dataOf(host: Adapter, mentions: string[]): OwnerData[] {
    const folder = `${storeFolders[this.destination]}/${host.facts.id}`;
    const found = [...mentions.join("\n").matchAll(new RegExp(DATA, "g"))];
    const paths = distinct(found.map(([path]) => `${folder}/${posix.basename(path)}`));
    this.obsolete.push(...paths);
    return paths.flatMap((path) => readVersion1(path, this.files.read) ?? []);
  }

  /** The entries in a host's file, by their digests. */
  private entriesIn(host: Adapter, path: string, hostText: string): Map<string, Entry> {
    const handlers = sidesOf(hostText).flatMap(
      (side) => unlessBadInput(() => this.files.parse(host, path, side).handlers) ?? [],
    );
    return new Map(handlers.map(({ entry }) => [digest(entry), entry]));
  }

  private noteDamage(
    host: Adapter,
    file: FileRecord,
    hostText: string,
    present: Map<string, Entry>,
  ): void {
    const { path, entries: records } = file;
    // OpenCode's module had a checksum.
    const [, stated, body = ""] = /Checksum (\w+)\.(.*)/s.exec(hostText) ?? [];
    for (const { owner, entry, data } of records.filter((each) => each.data)) {
      const isEdited = host.modules
        ? stated !== digestText(withoutLayout(body))
        : !present.has(entry);
      if (isEdited) this.damaged.push({ path, owner, cause: "edited" });
      if (!readVersion1(data ?? "", this.files.read))
        this.damaged.push({ path, owner, cause: "lost" });
    }
  }

  /** `hostText` is empty for a file that is missing. */
  private addEntries(host: Adapter, file: FileRecord, hostText: string): void {
    const { path, at, entries: records } = file;
    const all = this.dataOf(host, [...records.map(({ data = "" }) => data), hostText]);
    const present = this.entriesIn(host, path, records.length > 0 ? hostText : "");
    for (const owner of distinct([...records, ...all].map((each) => each.owner))) {
      const { data } = this.holdingOf(owner, at);
      const own = records.filter((each) => each.owner === owner);
      const plain = own.flatMap(({ original, entry }): [StoredHook, Delivery][] => {
        const found = present.get(entry);
        return original ? [[original, found ? deliveryOf(original, found, host) : "native"]] : [];
      });
      const behind = all.filter((each) => each.owner === owner);
      // A hook could stand in the files of several events.
      const hooks = unionBy(
        behind.map((each) => each.hooks),
        (hook) => JSON.stringify(hook),
      );
      const bridged = hooks.map((hook): [StoredHook, Delivery] => [hook, "bridged"]);
      data.hooks = withHooksOn(host.facts.id, [...plain, ...bridged], data.hooks, hooks);
      data.modules = Object.assign({}, data.modules, ...behind.map(({ modules }) => modules));
      data.events = omit({ ...data.events, ...eventKeysIn(own, host) }, []) as typeof data.events;
      data.manifest = manifestOf(data);
    }
    if (hostText && sidesOf(hostText).length === 1) this.noteDamage(host, file, hostText, present);
  }

  private addOriginals(host: Adapter, file: FileRecord, at: string | undefined): void {
    const { path, created, empties, entries, taken = [] } = file;
    for (const { owner, ...takeover } of taken) {
      const holding = this.holdingOf(owner, at);
      const known = holding.originals.files[path]?.taken ?? [];
      holding.originals = withFile(holding.originals, path, { taken: [...known, takeover] });
    }
    if (!entries[0] || created) return;
    const holding = this.holdingOf(entries[0].owner, at);
    // Format 1 noted only that the file was there. A blank one is `{}`, or has a version.
    const wasBlank = "" in empties || (blankOf(host, path).includes(":") && taken.length === 0);
    holding.originals = withFile(holding.originals, path, { wasBlank, empties });
  }

  /** `records` are those of the host's files where they are now. */
  addHost(host: Adapter, path: string, records: FileRecord[]): void {
    const at = this.files.read.movedTo?.(path);
    const hostText = unlessBadInput(() => this.files.read(path)) ?? "";
    // Of a ledger in conflict, our side.
    const listed = records.find((file) => file.path === path);
    this.addEntries(host, listed ?? { path, at, empties: {}, entries: [] }, hostText);
    for (const file of records) this.addOriginals(host, file, at);
  }
}

/** The user's own keys for events, as the entries have them. */
function eventKeysIn(records: FileRecord["entries"], { facts }: Adapter): Record<string, string> {
  const keys = records.flatMap(({ on, data = "", original }) => {
    const fact = facts.events.find(
      ({ event, key, naming }) => naming && (data.includes(`.${event}.`) || key === original?.on),
    );
    return fact?.event && fact.key !== on ? [[fact.event, on]] : [];
  });
  return Object.fromEntries(keys);
}

/** Nothing, unless the scope has files or entries in format 1. */
export function migrate(destination: Destination, files: StoreFiles): Migration | undefined {
  const folder = storeFolders[destination];
  const ledger = `${folder}/owners.json`;
  const all = readLedger(ledger, files.read);
  const isInReach = ({ path, at }: FileRecord): boolean => at === files.read.movedTo?.(path);
  const records = all.filter(isInReach);
  const isThere = ({ at }: FileRecord): boolean => !at || files.read(at) !== undefined;
  const left =
    destination === "user" ? all.filter((file) => !isInReach(file) && isThere(file)) : [];
  const needed = left.flatMap(({ entries }) => entries.map(({ data }) => data));
  const migrator = new Migrator(destination, files);
  for (const host of adapters) {
    const path = mainFile(host, destination);
    // A project's ledger comes with its repository, so it is not trusted with any other path.
    const own = records.filter((file) => isFileOf(host, destination, file.path));
    if (path) migrator.addHost(host, path, own);
  }
  if (files.read(ledger) === undefined && migrator.obsolete.length === 0) return undefined;
  const claims = records.flatMap(({ path, claims: list }) => (list ? [[path, list]] : []));
  const protocols = hostIds.map((id) => `${folder}/protocols/${id}.cjs`);
  const unnamed = files
    .list(folder)
    .filter((path) => DATA.test(path) && posix.join(path, "../..") === folder);
  return {
    holdings: [...migrator.holdings.values()],
    claims: Object.fromEntries(claims),
    obsolete: distinct([...migrator.obsolete, ...unnamed, ...protocols, ledger]).filter(
      (path) => !needed.includes(path),
    ),
    damaged: migrator.damaged,
    outOfReach: left.map(({ path, at = path, entries }) => ({
      path: at,
      owners: entries.map(({ owner }) => owner),
    })),
    ledger:
      left.length > 0 ? { path: ledger, text: formatJson({ version: 1, files: left }) } : undefined,
  };
}
