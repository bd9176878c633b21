import stableStringify from "fast-json-stable-stringify";
import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { syncJson } from "../../formats/json-sync.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { Destination, Hook } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import type { ProjectReader, ProjectView } from "../read/project.ts";
import { formatShortLists } from "../store/data-file.ts";
import type { Holding } from "../store/holding.ts";
import type { Store } from "../store/store.ts";
import { CLAIMS } from "../store/store.ts";
import type { StoreFile } from "./store-files.ts";
import { storeFiles } from "./store-files.ts";

export interface FileEdit {
  path: string;
  change: "created" | "updated" | "deleted" | "unchanged";
  /** The new text, unless the file is deleted. */
  text?: string;
  before?: string;
}

/**
 * The text to write into one of hookport's own files. The project's formatter may have laid it out
 * anew, or git given it other line ends. That is no change, and stays.
 */
function inLayoutOf(path: string, before: string, text: string): string {
  if (before === text || before.replaceAll("\r\n", "\n") === text) return before;
  const old = path.endsWith(".json") ? tryParseJson(before.trim()) : undefined;
  if (old === undefined || formatShortLists(old) === before) return text;
  const value = JSON.parse(text);
  return stableStringify(old) === stableStringify(value)
    ? before
    : syncJson({ path, text: before }, old, value);
}

/** The project as it will be once the planned edits are made. */
export class PendingFiles implements ProjectView {
  private readonly files = new Map<string, string | undefined>();
  private readonly stores = new Map<Destination, Store>();
  /** For each store that has been written to, the names of the holdings that have changed. */
  private readonly changed = new Map<Store, Set<string>>();

  constructor(readonly project: ProjectReader) {}

  readonly read: Project = (path) =>
    this.files.has(path) ? this.files.get(path) : this.project.read(path);
  readonly resolve = (hook: Hook): Hook => this.project.resolve(hook);

  parse(adapter: Adapter, path: string, text = this.read(path)): ParsedFile {
    return this.project.parse(adapter, path, text ?? "");
  }

  store(destination: Destination): Store {
    const store = this.stores.get(destination) ?? this.project.store(destination).copy();
    this.stores.set(destination, store);
    return store;
  }

  /** Changes a file that is not hookport's own. Without `text`, deletes it. */
  put(path: string, text?: string): void {
    this.files.set(path, text);
  }

  /** Changes what `.hookport/` holds of an owner. */
  hold(holding: Holding): void {
    const store = this.store(holding.data.scope);
    store.put(holding);
    this.changed.set(store, (this.changed.get(store) ?? new Set<string>()).add(holding.data.name));
  }

  private ownFiles(sources: Project): Map<string, string | undefined> {
    const ofOwners = [...this.changed].flatMap(([store, names]) => {
      const holdings = store.all().filter(({ data, outdated }) => outdated || names.has(data.name));
      return storeFiles(store, holdings, this.read, sources);
    });
    const claims = [...this.stores.values()]
      .filter(
        (store) =>
          this.changed.has(store) || store.claims !== this.project.store(store.destination).claims,
      )
      .map(
        ({ folder, claims: files }): StoreFile => [
          `${folder}/${CLAIMS}`,
          Object.keys(files).length > 0 ? formatShortLists({ version: 2, files }) : undefined,
        ],
      );
    return new Map([...ofOwners, ...claims]);
  }

  private editOf(path: string, given: string | undefined, isOwn: boolean): FileEdit[] {
    const before = this.project.conflicted.get(path) ?? this.project.read(path);
    if (given === undefined)
      return before === undefined ? [] : [{ path, change: "deleted", text: given, before }];
    if (before === undefined) return [{ path, change: "created", text: given, before }];
    const text = isOwn ? inLayoutOf(path, before, given) : given;
    return [{ path, change: text === before ? "unchanged" : "updated", text, before }];
  }

  /**
   * In this order, no entry ever points at a file that is not there, and entries that are taken
   * over are stored before they go. `sources` reads the files of module hooks.
   */
  edits(sources = this.read): FileEdit[] {
    const own = [...this.ownFiles(sources)].flatMap(([path, text]) =>
      this.editOf(path, text, true),
    );
    return [
      ...own.filter(({ change }) => change !== "deleted"),
      ...[...this.files].flatMap(([path, text]) => this.editOf(path, text, false)),
      ...own.filter(({ change }) => change === "deleted"),
    ];
  }
}
