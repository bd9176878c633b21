import type { Modules } from "../ir/bridge-data.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Action, Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { ToolCall } from "../ir/tool.ts";
import type { Verdict } from "../ir/verdict.ts";
import type { EventFact, Facts } from "./facts.ts";

/** What a hook's process leaves behind. */
export interface Reply {
  status: number;
  stdout: string;
  stderr: string;
  /** Set when there is no status to speak of: a timeout, a signal, a failed request. */
  failure?: string;
  timedOut?: boolean;
  /** Why the host's first choice of shell could not be had, if so. */
  lackOfShell?: string;
}

export interface Surroundings {
  /** The event, as the protocol's own host has it. */
  fact: EventFact;
  root: string;
  /** The project is known, and not just taken from where the hook was started. */
  isRooted?: boolean;
  home: string;
}

/** What a payload leaves out, a host's files may tell. */
export interface Disk {
  /** Empty for a file that cannot be read. */
  read(path: string): string;
  exists(path: string): boolean;
  /** With the links followed, as far as the path exists. */
  realPath(path: string): string;
  /** On Windows, `C:\a` as `/c/a`, and back. Elsewhere the path itself. */
  posixPath(path: string): string;
  nativePath(path: string): string;
  linesFromEnd(path: string): Iterable<string>;
}

/** Texts that last from one call of an entry to the next in its session. */
export interface EntryMemory {
  put(name: string, text: string): void;
  /** Reads and forgets. Empty for a name that was never put. */
  take(name: string): string;
}

/** Runs all of hookport's entries on one event. */
export type Serve = (key: string, payload: Fields) => Promise<Verdict>;

export interface ModuleCall {
  action: Action & { type: "module" };
  on: string;
  payload: Fields;
  files: Modules;
  root: string;
  /** The folder that the module's path starts from. */
  base: string;
  /** The program for a module's shell commands. Throws if there is none. */
  bash(): string;
}

/**
 * How a host and its hooks talk. The bridge decodes the running host's event, encodes it for the
 * script's host, decodes the script's reply and encodes that for the running host. Calls and
 * rewrites are in the protocol's own spelling. Protocols are bundled into the bridge, so they
 * import no third-party code.
 */
export interface Protocol {
  facts: Facts;
  /** Throws on a payload that it cannot read. */
  decodeEvent(payload: Fields, around: Surroundings & Disk): HookEvent;
  /** Returns nothing if the host would not have run this hook. */
  encodeEvent(
    hookEvent: HookEvent,
    around: Surroundings & Disk & { hook: Hook },
  ): Fields | undefined;
  decodeVerdict(
    reply: Reply,
    around: { fact: EventFact; hook: Hook; hookEvent?: HookEvent },
  ): Verdict;
  /** The verdict holds only effects that the event `can` have. */
  encodeVerdict(
    verdict: Verdict,
    around: { fact: EventFact; hookEvent?: HookEvent; background?: boolean },
  ): Reply;
  /** For a host whose filters have rules: whether a call of the rule's tool meets it. */
  meetsRule?(rule: string, call: ToolCall, around: Surroundings & Disk): boolean;
  /**
   * For a host on which a script can send itself to the background: whether its first line does.
   */
  detaches?(firstLine: string): boolean;
  /**
   * For a host that runs equal hooks once, however often they are listed: what makes them equal.
   */
  duplicateKey?(hook: Hook): unknown;
  /** Whether the host waits on this event even for a background hook. */
  alwaysWaits?(fact: EventFact): boolean;
  /** For a host whose payload leaves out what its earlier ones told: fills that in. */
  completeEvent?(hookEvent: HookEvent, fact: EventFact, memory: EntryMemory): HookEvent;
  /** Tells `completeEvent` that the bridge has sent the agent back. */
  noteRefusedStop?(memory: EntryMemory): void;
  /**
   * For a host that also runs another's entries: whether a payload that came through one is its
   * own.
   */
  isOwnPayload?(payload: Fields): boolean;
  /**
   * For a host whose hooks are callbacks: the plugin that it loads, and the way to call one of its
   * plugins from elsewhere.
   */
  embed?(serve: Serve): object;
  callModule?(call: ModuleCall): Promise<Reply>;
}
