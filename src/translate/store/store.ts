// One `.hookport/` folder: its owners, and what `init` has gathered.

import { posix } from "node:path";
import type { Adapter } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { distinct } from "../../formats/collections.ts";
import { asFields, asList, tryParseJson } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import { DATA_SUFFIX } from "../../ir/bridge-data.ts";
import type { Destination } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import { unlessBadInput } from "../../ir/source.ts";
import type { OwnerData } from "./data-file.ts";
import { withHostsOf } from "./data-file.ts";
import { calledPath, DATA_PATH, storeFolders } from "./folders.ts";
import type { Holding, StoreFiles } from "./holding.ts";
import { absorbing, filesOfHolding, readHolding, versionsInGit } from "./holding.ts";
import { digestText } from "./identity.ts";
import { noOriginals } from "./originals.ts";
import { entryKey, plainEntriesOf } from "./plain-entries.ts";
import type { Migration } from "./version-1.ts";
import { migrate, version1Calls } from "./version-1.ts";

/**
 * For each host file, the digests of the entries that `init` gathered and `generate` takes over.
 */
export type Claims = Record<string, string[]>;

export const CLAIMS = "gathered.json";

function mainText(host: Adapter, destination: Destination, read: Project): string {
  const path = mainFile(host, destination);
  return (path && unlessBadInput(() => read(path))) || "";
}

/**
 * The names of the data files that the entries in a host's file call. It is not parsed for that.
 */
export function namesCalledBy(host: Adapter, destination: Destination, read: Project): string[] {
  const text = mainText(host, destination, read);
  if (!text.includes(DATA_SUFFIX)) return [];
  const paths = [
    ...text.matchAll(new RegExp(host.modules ? DATA_PATH : calledPath(host.facts.id), "g")),
  ];
  const isLocal = destination === "local";
  return distinct(
    paths.flatMap(([whole, name]) => (whole.includes("/local/") === isLocal && name) || []),
  );
}

/** The same for entries in an earlier format. */
export const earlierCallsBy = (
  host: Adapter,
  destination: Destination,
  read: Project,
): { path: string; name: string }[] => version1Calls(mainText(host, destination, read));

export class Store {
  readonly folder: string;
  /** By the name of their files. A former name leads to the holding that has taken it on. */
  private holdings = new Map<string, Holding | undefined>();
  claims: Claims = {};
  /** Set where the folder is in an earlier format. */
  migration?: Migration;

  private constructor(
    readonly destination: Destination,
    private readonly files: StoreFiles,
  ) {
    this.folder = storeFolders[destination];
  }

  static read(destination: Destination, files: StoreFiles): Store {
    const store = new Store(destination, files);
    const { folder, holdings } = store;
    // A plugin is written whole.
    if (destination === "plugin") return store;
    const called = adapters.flatMap((host) => namesCalledBy(host, destination, files.read));
    const listed = files
      .list(folder)
      .flatMap((path) => (posix.dirname(path) === folder && DATA_PATH.exec(path)?.[1]) || []);
    for (const name of distinct([...listed, ...called]).sort())
      holdings.set(name, readHolding(destination, name, called.includes(name), files));

    store.migration = migrate(destination, files);
    const gathered = asFields(tryParseJson(files.read(`${folder}/${CLAIMS}`)?.trim() ?? ""));
    const claims = Object.entries({ ...store.migration?.claims, ...asFields(gathered.files) });
    store.claims = Object.fromEntries(
      claims.map(([path, list]) => [path, asList(list).map(String)]),
    );
    for (const former of store.migration?.holdings ?? [])
      store.takeOn(former, former.data.owner, "release");
    return store;
  }

  /** One to change, which leaves this one as it is. */
  copy(): Store {
    return Object.assign(new Store(this.destination, this.files), this, {
      holdings: new Map(this.holdings),
    });
  }

  all(): Holding[] {
    return distinct([...this.holdings.values()].flatMap((holding) => holding ?? []));
  }

  named(name: string): Holding | undefined {
    if (!this.holdings.has(name))
      this.holdings.set(name, readHolding(this.destination, name, false, this.files));
    return this.holdings.get(name);
  }

  /** The names that entries call, or files have, and of which nothing is known. */
  unknownNames(): string[] {
    return [...this.holdings].flatMap(([name, holding]) => (holding ? [] : name));
  }

  /** Where a host's file really is, if a variable has moved it. Each such file has its own data. */
  private placeOf(host: Adapter): string | undefined {
    return this.files.read.movedTo?.(mainFile(host, this.destination) ?? "");
  }

  /** Those that can have entries in a host's file. */
  on(host: Adapter): Holding[] {
    const at = this.placeOf(host);
    return this.all().filter(({ data }) => data.at === at);
  }

  /** An empty one, for an owner that has none yet. */
  of(owner: string, host: Adapter): Holding {
    return this.find(owner, this.placeOf(host));
  }

  private find(owner: string, at: string | undefined): Holding {
    const isIt = (holding?: Holding): boolean =>
      holding?.data.owner === owner && holding.data.at === at;
    const known = this.all().find(isIt);
    if (known) return known;
    const distinctive = (name: string): string => `${name}-${digestText(owner + at).slice(0, 6)}`;
    const usual = at ? distinctive(this.nameFor(owner)) : this.nameFor(owner);
    const holder = this.named(usual);
    const name = holder && !isIt(holder) ? distinctive(usual) : usual;
    const holding = this.named(name) ?? {
      data: { version: 2, name, owner, scope: this.destination, at, hooks: [] },
      earlier: [],
      originals: noOriginals,
      obsolete: [],
    };
    this.holdings.set(name, holding);
    return holding;
  }

  /**
   * Some hosts load the entries of every folder from the repository's root down, and each entry
   * climbs to its data. So a project below that root has names of its own.
   */
  private nameFor(owner: string): string {
    const stem = slug(owner.replace(/\.(jsonc?|toml|ya?ml|md|[cm]?[jt]s)$/, "")) || "hooks";
    const below = this.destination === "user" ? "" : (this.files.disk.pathInRepository ?? "");
    return below ? `${stem}.${slug(below.slice(-40)) || digestText(below)}` : stem;
  }

  put(holding: Holding): void {
    for (const [name, each] of this.holdings)
      if (each?.data.name === holding.data.name) this.holdings.set(name, holding);
  }

  /** Makes `former` the owner's. Data that the owner has already is the later. */
  private takeOn(former: Holding, owner: string, outdated: Holding["outdated"]): Holding {
    const own = this.find(owner, former.data.at);
    const { name, hookport, hooks } = own.data;
    const isNew = !hookport && hooks.length === 0;
    const data = isNew ? { ...former.data, name, owner } : withHostsOf(former.data, own.data);
    const joint = absorbing({ ...own, data }, former);
    const holding = { ...joint, outdated: joint.outdated ?? outdated };
    this.put(holding);
    return holding;
  }

  /** The versions of a holding's data that git has. */
  committed({ data }: Holding): OwnerData[] {
    return versionsInGit(this.destination, data.name, this.files);
  }

  /** Plain entries call no data, so only git can tell that theirs has been deleted. */
  private recover(owner: string): void {
    const name = this.nameFor(owner);
    const lost = !this.named(name) && readHolding(this.destination, name, true, this.files);
    const hasEntries = (host: Adapter): boolean => {
      const path = mainFile(host, this.destination) ?? "";
      const keys = new Set((lost ? plainEntriesOf(lost.data, host) : []).map(({ key }) => key));
      const text = keys.size > 0 ? mainText(host, this.destination, this.files.read) : "";
      const handlers = unlessBadInput(() => this.files.parse(host, path, text).handlers);
      return handlers?.some(({ entry }) => keys.has(entryKey(entry))) ?? false;
    };
    if (lost && adapters.some(hasEntries)) this.holdings.set(name, lost);
  }

  /** Gives an owner all that its manifest wrote under other names. */
  inherit(owner: string, manifest: string): void {
    this.recover(owner);
    for (const former of this.all()) {
      const { name, ...data } = former.data;
      if (data.manifest !== manifest || data.owner === owner) continue;
      // Its name may be the very one that the new owner would get.
      this.holdings.set(name, undefined);
      const obsolete = [...former.obsolete, ...filesOfHolding(`${this.folder}/${name}`)];
      this.holdings.set(name, this.takeOn({ ...former, obsolete }, owner, "name"));
    }
  }
}
