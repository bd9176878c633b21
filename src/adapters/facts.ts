import type { EventName } from "../ir/event.ts";
import type { Action, Hook, Scope } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { Outcome, ToolInput, ToolKind } from "../ir/tool.ts";
import type { Effect } from "../ir/verdict.ts";

export interface EventFact {
  /** The host's name for the event. */
  key: string;
  /** Absent when no other host has it. */
  event?: EventName;
  /** What a matcher is tested against. Absent when matchers are ignored. */
  matcher?: "tool" | "cause" | "agent";
  /** The host's names for the event's causes, each with its shared name. */
  causes?: Record<string, string>;
  /** The tool results after which it fires. */
  outcomes?: Outcome[];
  can: Effect[];
  /** The default and the largest timeout in seconds, where they are not the host's usual ones. */
  timeout?: number;
  maxTimeout?: number;
  /** Handler types that the event skips. */
  skips?: Action["type"][];
  foregroundOnly?: boolean;
  /** What a hook from another host finds different here. */
  caveat?: string;
}

export interface ToolFact {
  name: string;
  kind: ToolKind;
  /** Other names by which matchers select it. */
  aliases?: string[];
  /** The host's name for each shared argument. */
  fields: Partial<Record<keyof ToolInput, string>>;
  /** Arguments that the host always sends. */
  defaults?: Fields;
  /** A special case of its kind, so other hosts' calls are never shown as this tool. */
  special?: boolean;
  /** How a model can get past a guard on this tool. */
  caveat?: string;
}

/** All that hookport knows about a host, apart from the syntax of its files and replies. */
export interface Facts {
  id: string;
  label: string;
  evidence: { version: string; checked: "real binary" | "documents" };
  /** The files that the host loads. hookport writes to the first of each scope. */
  files: Partial<Record<Scope, string[]>>;
  /** The variable that moves the host's user folder. */
  home?: { folder: string; variable: string };
  events: EventFact[];
  tools: ToolFact[];
  /** Tools that no other host has. */
  ownTools: string[];
  /** Tools of older versions, which matchers still name. */
  retiredTools?: string[];
  /** How MCP tools are named. With `underscores`, every other mark in a name becomes `_`. */
  mcp: { prefix: string; separator: string; underscores?: boolean };
  generalAgent: string;
  handlers: Action["type"][];
  /** The default timeout in seconds. */
  timeout: number;
  /** Whether the host can run a handler in the background, and whether it is timed there. */
  background?: "timed" | "untimed";
  /** How often stop hooks can send the agent back with no tool use in between. */
  stopRounds?: number;
  /** The same action with the same condition runs once, however many groups list it. */
  dedupes?: boolean;
  process: {
    shell: string[];
    /** Scripts can open `/dev/stdin` and `/dev/stderr`, which takes pipes rather than sockets. */
    pipes?: boolean;
    /** Milliseconds that the host waits, after a script's exit, for output from its children. Without it, until the timeout. */
    linger?: number;
    /** The variables that the host sets for a hook. */
    variables: Record<string, "root" | "session" | "pluginRoot" | "pluginData" | { value: string; on?: string }>;
  };
  /** The step by which a user lets the host run new hooks. With `byPosition`, moving a handler revokes its trust. */
  trust?: { step: string; byPosition?: boolean };
}

/** Causes that the host calls by their shared names. */
export const causes = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, name]));

export const eventFact = (facts: Facts, key: string): EventFact | undefined => facts.events.find((fact) => fact.key === key);

export const namesOf = (tool: ToolFact): string[] => [tool.name, ...(tool.aliases ?? [])];

/** The host's name for a cause. */
export const causeName = (fact: EventFact, cause = ""): string =>
  Object.entries(fact.causes ?? {}).find(([, shared]) => shared === cause)?.[0] ?? cause;

/** The seconds that a hook gets on its own host. */
export function timeoutOf(hook: Hook, facts: Facts): number {
  const fact = eventFact(facts, hook.on);
  if (hook.background && facts.background === "untimed") return Number.POSITIVE_INFINITY;
  return Math.min(hook.timeout ?? fact?.timeout ?? facts.timeout, fact?.maxTimeout ?? Number.POSITIVE_INFINITY);
}

export const rootVariable = (facts: Facts): string | undefined =>
  Object.entries(facts.process.variables).find(([, meaning]) => meaning === "root")?.[0];
