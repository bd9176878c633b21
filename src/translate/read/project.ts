// The project as it stands. Each of its files is read and parsed once.

import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import type { Facts } from "../../adapters/facts.ts";
import { scopeOf } from "../../adapters/shared/files.ts";
import type { MergeConflict } from "../../formats/conflicts.ts";
import { limits, refuseConflict, tooMany } from "../../formats/document.ts";
import { leavesProject } from "../../formats/paths.ts";
import type { Destination } from "../../ir/hook.ts";
import type { Layout, Lister, Project, SourceFile } from "../../ir/source.ts";
import { InputError } from "../../ir/source.ts";
import { Store } from "../store/store.ts";
import { hookResolver } from "./resolve.ts";

/** What only a real disk can tell. */
export interface DiskFacts extends Layout {
  exists(path: string): boolean;
  /** Whether the path stays inside the folder once links are followed. */
  isWithin(path: string, folder: string): boolean;
  /** The path once links are followed. */
  behind?(path: string): string;
  /**
   * Whether git ignores the file. Undefined where git cannot tell, and the .gitignore files decide.
   */
  isIgnored?(path: string): boolean | undefined;
}

export interface ProjectOptions {
  /**
   * The files that exist already, by path, or a function that reads one. Targets are merged into
   * them.
   */
  project?: Record<string, string> | Project;
  /** With a function as `project`, finds the files in folders that hosts load whole. */
  list?: Lister;
  /** What only a real disk can tell, of links and of git. */
  disk?: DiskFacts;
}

/** The user's own keys for events that a host does not name, by the events' shared names. */
export type EventKeys = Record<string, string>;

/** What it takes to read a host's file, from the project as it stands or as it will be. */
export type ProjectView = Pick<ProjectReader, "read" | "store" | "parse" | "resolve">;

/** Gives hooks under the user's own keys the events that those keys stand for. */
function withEventKeys(parsed: ParsedFile, { events }: Facts, eventKeys: EventKeys): ParsedFile {
  const unnamed = events.filter(({ naming, event = "" }) => naming && eventKeys[event]);
  if (unnamed.length === 0) return parsed;
  const handlers = parsed.handlers.map((found) => {
    const { hook } = found;
    const fact = unnamed.find(({ event = "" }) => eventKeys[event] === hook.on);
    return fact
      ? { ...found, hook: { ...hook, on: fact.key, key: hook.on, findings: undefined } }
      : found;
  });
  return { ...parsed, handlers };
}

export class ProjectReader {
  readonly read: Project;
  readonly list: Lister;
  readonly disk: DiskFacts;
  readonly resolve = hookResolver();
  private readonly stores = new Map<Destination, Store>();
  private readonly usersConflicts = new Map<string, MergeConflict | undefined>();
  private readonly texts: Map<string, string | undefined>;
  /** The files whose conflicts have been mended, as they are on the disk. */
  readonly conflicted = new Map<string, string>();
  private readonly parsed = new Map<string, { text: string; result: ParsedFile }>();

  /** `sources` stand in front of the project's files with the same paths. */
  constructor(
    { project = {}, list, disk }: ProjectOptions = {},
    sources: SourceFile[] = [],
    readonly eventKeys: EventKeys = {},
  ) {
    const outer: Project = typeof project === "function" ? project : () => undefined;
    const given = new Map(typeof project === "function" ? [] : Object.entries(project));
    for (const { path, text } of sources) given.set(path, text);
    const texts = new Map<string, string | undefined>(given);
    this.texts = texts;
    this.read = (path) => {
      if (!texts.has(path)) texts.set(path, outer(path) ?? undefined);
      return texts.get(path);
    };
    this.read.movedTo = outer.movedTo;
    this.list =
      list ??
      ((folder) =>
        [...given.keys()].filter((path) => folder === "." || path.startsWith(`${folder}/`)).sort());
    this.disk = disk ?? {
      exists: (path) => this.list(path).length > 0 || this.read(path) !== undefined,
      isWithin: () => true,
    };
  }

  store(destination: Destination): Store {
    const store = this.stores.get(destination) ?? Store.read(destination, this);
    this.stores.set(destination, store);
    return store;
  }

  /** Notes which of a file's conflicts to name, if it is read. */
  leave(path: string, conflict: MergeConflict | undefined): void {
    this.usersConflicts.set(path, conflict);
  }

  /** From now on, the file reads as this. */
  mend(path: string, text: string): void {
    this.conflicted.set(path, this.read(path) ?? "");
    this.texts.set(path, text);
  }

  /** A file that is missing or blank has no handlers. Throws on bad syntax. */
  parse(adapter: Adapter, path: string, text = this.read(path)): ParsedFile {
    if (!text?.trim()) return { handlers: [], faults: [] };
    if (text.length > limits.bytes)
      throw new InputError(`${path} is larger than 16 MB`, "Check that this is the right file.");
    const key = `${adapter.facts.id} ${path}`;
    const known = this.parsed.get(key);
    if (known?.text === text) return known.result;
    refuseConflict(
      { path, text },
      text === this.read(path) ? this.usersConflicts.get(path) : undefined,
    );
    const result = withEventKeys(
      adapter.read({ path, text }, this.read),
      adapter.facts,
      this.eventKeys,
    );
    if (result.handlers.length > limits.hooks) throw tooMany({ path, text });
    this.parsed.set(key, { text, result });
    return result;
  }

  /**
   * A local or user file, one that git ignores, or one that a link brings in from outside the
   * project.
   */
  isPrivate(host: Adapter, path: string): boolean {
    const { disk } = this;
    if (scopeOf(host, path) !== "project") return true;
    if (leavesProject(path)) return false;
    return !disk.isWithin(path, ".") || (disk.exists(path) && disk.isIgnored?.(path) === true);
  }
}
