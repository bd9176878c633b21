import type { Hook } from "../ir/hook.ts";
import type { Fields, JsonPath } from "../ir/json.ts";
import type { Position, Project, SourceFile } from "../ir/source.ts";
import type { Empties } from "./documents/json-edit.ts";
import type { Facts } from "./facts.ts";

/** One handler as it stands in a host's file. Two entries are the same if their JSON is. */
export interface Entry {
  on: string;
  matcher?: string;
  handler: Fields;
  /** Other fields of the handler's group. */
  group?: Fields;
}

export interface Listing {
  hook: Hook;
  entry: Entry;
  source: Position;
  path: JsonPath;
}

/** Something wrong with a file. */
export interface Fault {
  message: string;
  help: string;
  source: Position;
  /** What the author meant is not certain, so the file cannot be converted. */
  unreadable?: boolean;
  /** The host ignores the whole file. */
  voidsFile?: boolean;
}

export interface Reading {
  listings: Listing[];
  faults: Fault[];
  /** The setting that switches all of the host's hooks off. */
  switchedOff?: Position;
}

/** The calls or causes that an entry is for, in the target's names. `mcp` holds globs over server and tool, with `_` between words. */
export interface Selection {
  names: string[];
  mcp: string[];
}

export interface EntryChange {
  /** The file's handlers, and those among them that go. */
  listings: Listing[];
  remove: Listing[];
  add: Entry[];
  empties: Empties;
}

/** A host's files. Its payloads and replies are its `Protocol`. */
export interface Adapter {
  facts: Facts;
  /** Paths that can only be this host's. */
  paths: RegExp;
  /** Project folders, searched in depth, in which files with this name can hold hooks too. */
  folders?: Record<string, RegExp>;
  /** Throws an `InputError` on bad syntax. */
  read(file: SourceFile, project: Project): Reading;
  formatMatcher(selection: Selection): string;
  /** The entry for a hook in this host's protocol. `carries` counts the hooks behind it when it calls the bridge. */
  entryFor(hook: Hook, carries?: number): Entry;
  /** The file's new text. An empty `file.text` is a file that does not exist yet. */
  edit(file: SourceFile, change: EntryChange): string;
}
