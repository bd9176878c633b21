// What the library's functions have in common.
import type { HostId } from "../adapters/index.ts";
import type { Code } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import type { Layout, Lister, Project, SourceFile } from "../ir/source.ts";

/** What only a real disk can tell. */
export interface Folders extends Layout {
  exists(path: string): boolean;
  /** Whether the path stays inside the folder once links are followed. */
  isWithin(path: string, folder: string): boolean;
  /** The path once links are followed. */
  behind?(path: string): string;
  /** Whether git ignores the file. Undefined where git cannot tell, and the .gitignore files decide. */
  isIgnored?(path: string): boolean | undefined;
}

export interface PlanOptions {
  /** The files that exist already, by path, or a function that reads one. Targets are merged into them. */
  project?: Record<string, string> | Project;
  /** With a function as `project`, finds the files in folders that hosts load whole. */
  list?: Lister;
  /** What only a real disk can tell, of links and of git. */
  disk?: Folders;
  accept?: Code[];
  /** Withholds the files on any loss that is not accepted. */
  strict?: boolean;
  /** Writes over hand edits to hookport's entries. */
  force?: boolean;
  /** Your own keys for events that a host does not name, as in `{stop: "AfterTurn"}`. */
  map?: Record<string, string>;
}

export interface SourceOptions {
  sources: SourceFile[];
  /** Detected for each source when absent. */
  from?: HostId;
  /** Where to write. A local or user source keeps its scope unless this is `project`. */
  scope?: Scope;
  /** Whose entries these are. By default, each source file owns its own. */
  owner?: string;
}
