import type { Code } from "./finding.ts";
import type { Fields } from "./json.ts";
import type { Position } from "./source.ts";

export type Scope = "project" | "local" | "user";

/** Selects tools, or causes of an event, by the names that the hook's own host gives them. */
export type Matcher = { text: string } & ({ names: string[] } | { pattern: string; flags?: string });

export type Action =
  | { type: "command"; command: string /** With `args`, no shell is involved. */; args?: string[] }
  | { type: "http"; url: string; headers?: Record<string, string>; allowedEnvVars?: string[] }
  | { type: "mcp_tool"; server: string; tool: string; input?: Fields }
  | { type: "prompt" | "agent"; prompt: string };

/** Something that a reader knows about a hook and that matters on every other host. */
export interface Caveat {
  /** `inert`: it never runs on its own host. `unportable`: it runs only there. */
  effect: "inert" | "unportable" | "approximate";
  code: Code;
  message: string;
  help: string;
}

/** What a hook does. This is also the form in which the bridge's data files hold it. */
export interface Hook {
  name: string;
  /** The host whose payloads, variables and replies the hook speaks. */
  protocol: string;
  /** The event, as that host names it. */
  on: string;
  matcher?: Matcher;
  /** A further condition on calls of one tool, in that host's syntax. */
  condition?: { tool: string; rule: string };
  action: Action;
  /** Seconds. Without it, the default of the hook's own host applies. */
  timeout?: number;
  background?: boolean;
  /** A crash or timeout counts as a block. */
  failClosed?: boolean;
  once?: boolean;
  statusMessage?: string;
  disabled?: boolean;
  /** The hook is active only inside this skill or subagent. */
  confinedTo?: string;
  plugin?: { name: string; root: string };
  caveats?: Caveat[];
  /** Fields that only the hook's own host knows, by where they stood. */
  extras?: { handler?: Fields; group?: Fields };
}

/** A hook as found in a file. */
export interface SourceHook {
  hook: Hook;
  source: Position;
  /** The file in which a person wrote it. That is not `source.file` when hookport put it there. */
  origin: string;
}

export function matches(matcher: Matcher | undefined, names: readonly string[]): boolean {
  if (!matcher) return true;
  if ("names" in matcher) return names.some((name) => matcher.names.includes(name));
  const pattern = new RegExp(matcher.pattern, matcher.flags);
  return names.some((name) => pattern.test(name));
}

/** Whether the hook is for a tool with these names: its own and its aliases. */
export function selects({ matcher, condition }: Hook, names: readonly string[]): boolean {
  return matches(matcher, names) && (!condition || names.includes(condition.tool));
}

/** Whether the hook is also for tools that nobody has heard of, as with no matcher or `.*`. */
export const selectsAnyTool = (hook: Hook): boolean => selects(hook, ["Qz9_qZ"]);
