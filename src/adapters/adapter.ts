import type { Document, Empties } from "../formats/document.ts";
import type { BridgeData, Entry, Modules } from "../ir/bridge-data.ts";
import type { Finding } from "../ir/finding.ts";
import type { Action, Destination, HostHook, Matcher, Scope } from "../ir/hook.ts";
import type { Fields, JsonPath } from "../ir/json.ts";
import type { Layout, Position, Project, SourceFile } from "../ir/source.ts";
import type { EventFact, Facts } from "./facts.ts";
import type { Protocol, Reply } from "./protocol.ts";

export interface FoundHandler {
  hook: HostHook;
  entry: Entry;
  source: Position;
  path: JsonPath;
  /** Where its event and its matcher are written. */
  eventPath?: JsonPath;
  matcherPath?: JsonPath;
  at?: Document["at"];
}

export interface ParsedFile {
  handlers: FoundHandler[];
  /** What is wrong with the file, under the codes of lint's rules. */
  faults: Finding[];
  /** The setting that switches all of the host's hooks off. */
  switchedOff?: Position;
  /**
   * The variables that the file gives its hooks, and those that the project's shared file gives
   * them too.
   */
  env?: Record<string, string>;
  sharedEnv?: Record<string, string>;
  /** A file that hookport writes whole has been changed by hand. */
  edited?: boolean;
}

/**
 * The calls or causes that an entry is for, in the target's names. `mcp` holds globs over server
 * and tool, with `_` between words.
 */
export interface Selection {
  names: string[];
  mcp: string[];
}

export interface EntryChange {
  /** The file's handlers, and those among them that go. */
  handlers: FoundHandler[];
  remove: FoundHandler[];
  add: Entry[];
  empties: Empties;
  destination: Destination;
}

export interface ParsedMatcher {
  matcher?: Matcher;
  condition?: HostHook["condition"];
  finding?: Finding;
}

/**
 * A matcher for a selection. Without `text` it lets everything through; unless `exact`, more than
 * was selected.
 */
export interface MatcherText {
  text?: string;
  exact: boolean;
}

/** What the command of a bridged entry is made from. */
export interface Launcher {
  /** The call is to be refused if the bridge cannot start. */
  guards: boolean;
  /** What the user is told then, and the reply that tells it. */
  message: string;
  fallback: Reply;
  /**
   * One simple command, which sh and PowerShell read alike. It starts the bridge, or passes in a
   * checkout that does not have this entry. Where the bridge is missing, it fails, or gives
   * `reply`.
   */
  start(reply?: Reply): string;
  /** For a command of the host's own making: the bridge, and its arguments. */
  bridge: string;
  words: string[];
  /**
   * The file that holds the entry, from where the command starts, if checkouts can differ in it.
   */
  file?: string;
}

/** A command's shell and its form for Windows, and the extras that are left without them. */
export type SystemFields = Pick<HostHook, "shell" | "windows" | "extras">;

/** How `normalize` tells of its work. `refuse` throws. */
export interface Repairs {
  note(path: JsonPath, message: string): void;
  refuse(path: JsonPath, message: string, help: string): never;
  /** The user's own keys for events. */
  eventKeys: Record<string, string>;
}

export interface PluginInfo {
  name: string;
  version?: string;
  description?: string;
  author?: string;
}

export interface PluginFormat {
  /** The hooks file, and the manifests by which a folder is known to be this host's plugin. */
  hooks: string;
  manifests: string[];
  /**
   * Whether a plugin with this manifest gets the hooks in the usual file too, if not every one
   * does.
   */
  loadsUsualFile?(manifest: Fields): boolean;
  /** The other files that installing needs. */
  files(info: PluginInfo): Record<string, Fields>;
  /** The commands that install the plugin from `folder`, which is one shell word. */
  install(info: PluginInfo, folder: string): string[];
  /** What is left for the user to do after those. */
  afterInstall?: string;
  /** Those that update it, where the same commands do not. */
  update?(info: PluginInfo, folder: string): string[];
}

/** One host: its facts, its files and its protocol. The optional methods are for its oddities. */
export interface Adapter<Id extends string = string> {
  facts: Facts<Id>;
  protocol: Protocol;
  /** Paths that can only be this host's. */
  paths: RegExp;
  /** It loads files in Claude Code's form too. */
  isLenient?: boolean;
  /** Throws an `InputError` on bad syntax. */
  read(file: SourceFile, project: Project): ParsedFile;
  /** An empty text is no matcher. */
  readMatcher(text: string, fact?: EventFact): ParsedMatcher;
  formatMatcher(selection: Selection | undefined, fact: EventFact): MatcherText;
  /**
   * The entry for a hook in this host's protocol. `carries` counts the hooks behind it when it
   * calls the bridge.
   */
  entryFor(hook: HostHook, carries?: number): Entry;
  /**
   * Reads the host's own fields for a shell or a system, if these extras have any. A manifest or a
   * program can give them that way too.
   */
  systemFields?(action: Action, extras: NonNullable<HostHook["extras"]>): SystemFields | undefined;
  /** Why the host does not load a project's file, for where it lies on the disk. */
  overlooks?(path: string, layout: Layout): { message: string; help: string } | undefined;
  /** Why an entry with this action would cost the host the whole file, if it would. */
  refuses?(action: Action): string | undefined;
  /** Whether its entries can hold such a matcher, if not all can. */
  acceptsMatcher?(matcher: Matcher): boolean;
  /**
   * Where a later scope's hooks on an event replace an earlier scope's: the scopes around this one.
   */
  replacingScopes?(scope: Scope): { earlier: Scope[]; later: Scope[] };
  /** Whether a script is known to fail here for want of a terminal. */
  lacksTerminalFor?(script: string): boolean;
  /**
   * The commands that call the bridge, each for an entry of its own, where a POSIX shell is not the
   * only one that runs them. The default is one: `start`, and the fallback after `||`. A host with a
   * field for Windows gets the same in PowerShell's syntax there.
   */
  bridgeCommands?(parts: Launcher): string[];
  /** Over how many entries the bridged hooks of this event are spread, if over more than one. */
  maxEntries?(fact: EventFact): number;
  /**
   * For a host that trusts each handler by itself, and not a whole folder: what that trust is tied
   * to.
   */
  trustedPart?(found: FoundHandler): unknown;
  /** The file's new text. */
  edit(file: SourceFile, change: EntryChange): string;
  /** What a new file holds before any entry, if more than `{}`. */
  blank?(path: string): string;
  /** A JSON file's content in the host's current form. */
  normalize?(value: unknown, repairs: Repairs, path: string): unknown;
  plugin: PluginFormat;
  /** What it makes of the entries in the other host's file that it loads: one hook for each. */
  borrowedHooks?(handlers: FoundHandler[]): HostHook[];
  /** Whether it is known to pass over that file, with these entries in it. */
  skipsFile?(entries: Entry[]): boolean;
  /**
   * Whether the user has let the host run this entry. `read` gives an empty text for a missing
   * file.
   */
  isTrusted?(
    found: FoundHandler,
    around: { root: string; read(path: string): string; locate(path: string): string },
  ): boolean;
  /** For a host whose hooks are callbacks, and that imports the bridge instead of starting it. */
  modules?: {
    /** A module with the bridge and its data inside. */
    standalone(events: string[], data: BridgeData, bridge: string): string;
    compile(path: string, project: Project): Modules;
  };
}
