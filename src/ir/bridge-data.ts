import type { Destination } from "./hook.ts";
import type { Fields } from "./json.ts";
import type { StoredHook } from "./stored-hook.ts";

/** A source file of a module hook, in a form that Node runs without a compiler. */
export interface CompiledFile {
  /** The digest of the source, by which the bridge notices that it has moved on. */
  source: string;
  /** Each specifier that it imports, with its path in the project, or null for a package. */
  imports: Record<string, string | null>;
  /** Those that are loaded before it runs. */
  eager: string[];
  lines: string[];
}

/** The files behind module hooks, by path. */
export type Modules = Record<string, CompiledFile>;

/** One handler as it stands in a host's file. Two entries are the same if their JSON is. */
export interface Entry {
  on: string;
  matcher?: string;
  handler: Fields;
  /** Other fields of the handler's group. */
  group?: Fields;
  /** The name that it stands under, where hooks are grouped by name. */
  under?: string;
}

/**
 * How a host gets a hook: through the bridge, as an entry in the hook's own words, or as this other
 * entry.
 */
export type Delivery = "bridged" | "native" | Entry;

/** An owner's data file: each of its hooks once, for all hosts. */
export interface BridgeData {
  version: 2;
  /** The release that wrote the file and its entries. */
  hookport?: string;
  owner: string;
  scope: Destination;
  /** The manifest whose `name` the owner is. */
  manifest?: string;
  /**
   * The one host file that the data is for, where a variable has moved that from the user's home.
   */
  at?: string;
  /** The user's own keys for events that a host does not name. */
  events?: Record<string, string>;
  /** The hosts that also run another host's entries, each under a variable that it sets. */
  guests?: Record<string, string>;
  hooks: (StoredHook & { hosts: Record<string, Delivery> })[];
  /** Only where the data is not in a file. Otherwise they stand in a file beside it. */
  modules?: Modules;
}

export const DATA_SUFFIX = ".hooks.json";
export const MODULES_SUFFIX = ".modules.json";
