import { type EventName, guardsTools } from "./event.ts";
import type { Code } from "./finding.ts";
import type { Fields } from "./json.ts";
import type { Position } from "./source.ts";

export type Scope = "project" | "local" | "user";
/** Where entries are written: in a scope's own file, or in a plugin. */
export type Destination = Scope | "plugin";

/** In `cwd` and `plugin.root`, the folder in which a generated plugin has been installed. */
export const OWN_PLUGIN = "<plugin>";

/** Selects tools, or causes of an event, by the names that the hook's own host gives them. */
export type Matcher = { text: string } & ({ names: string[] } | { pattern: string; flags?: string });

export type Action =
  | { type: "command"; command: string /** With `args`, no shell is involved. */; args?: string[] }
  | { type: "http"; url: string; headers?: Record<string, string>; allowedEnvVars?: string[] }
  | { type: "mcp_tool"; server: string; tool: string; input?: Fields }
  | { type: "prompt" | "agent"; prompt: string }
  | { type: "module"; path: string; export: string; options?: Fields };

/** Something that a reader knows about a hook and that matters on every other host. */
export interface Caveat {
  /** `inert`: it never runs on its own host. `unportable`: it runs only there. */
  effect: "inert" | "unportable" | "approximate";
  code: Code;
  message: string;
  help: string;
  /** Where the cause stands, if not at the hook itself. */
  source?: Position;
  /** What is lost could not have blocked anything. */
  harmless?: boolean;
}

export interface Plugin {
  name: string;
  root: string;
  /** The variable of each option, with its default. */
  options?: Record<string, string | null>;
  /** Its MCP servers, each with the longer name that its own host gives it. */
  servers?: Record<string, string>;
}

/** What a hook does. This is also the form in which the bridge's data files hold it. */
export interface Hook {
  name: string;
  /** The host whose payloads, variables and replies the hook speaks. */
  protocol: string;
  /** The event, as that host names it. */
  on: string;
  /** The user's own key for an event whose name the host does not publish. */
  key?: string;
  matcher?: Matcher;
  /** A further condition on calls of one tool, in that host's syntax. */
  condition?: { tool: string; rule: string };
  action: Action;
  /** Seconds. Without it, the default of the hook's own host applies. */
  timeout?: number;
  background?: boolean;
  /** Its script seems to send itself to the background. The bridge watches for that in any case, but needs an event for the answer. */
  mayDetach?: boolean;
  /** A crash or timeout counts as a block. */
  failClosed?: boolean;
  /** The folder that it runs in, from the project root or from `~`. Without it, wherever its own host would start it. */
  cwd?: string;
  env?: Record<string, string>;
  /** The variables that its own host gives every hook of its file. They are the file's, so they do not tell hooks apart. */
  inheritedEnv?: Record<string, string>;
  /** It runs after the hooks before it, and sees their rewrites. */
  sequential?: boolean;
  /** How often it may send the agent back, where that is not its host's usual cap. `null` is no cap. */
  rounds?: number | null;
  /** Its host reads its output only when asked to, and has been asked. */
  jsonOutput?: boolean;
  once?: boolean;
  statusMessage?: string;
  disabled?: boolean;
  /** The hook is active only inside this skill or subagent. */
  confinedTo?: string;
  plugin?: Plugin;
  caveats?: Caveat[];
  /** Fields that only the hook's own host knows, by where they stood. */
  extras?: { handler?: Fields; group?: Fields /** Which of a field's several names was used. */; spelling?: Record<string, string> };
}

/** A hook as found in a file. */
export interface SourceHook {
  hook: Hook;
  source: Position;
  /** The file in which a person wrote it. That is not `source.file` when hookport put it there. */
  origin: string;
  /** Codes that are accepted for this hook alone. */
  accept?: readonly string[];
  /** What was left out when it was read. Unlike a caveat, this is stored nowhere, since it can name what is private. */
  omissions?: Caveat[];
}

/** Whether hookport starts the hook's work itself when it bridges it. */
export const isScript = ({ type }: Action): boolean => type === "command" || type === "http" || type === "module";

/** An empty `inheritedEnv` stands for whatever the project's settings have when the hook is placed. */
export const followsSettings = ({ inheritedEnv }: Hook): boolean => inheritedEnv !== undefined && Object.keys(inheritedEnv).length === 0;

/** The variables that a hook must be given, beyond those that are `present`. */
export function envOf({ inheritedEnv, env }: Hook, present: Record<string, string> = {}): Record<string, string> | undefined {
  const needed = inheritedEnv || env ? Object.entries({ ...inheritedEnv, ...env }).filter(([name, value]) => present[name] !== value) : [];
  return needed.length > 0 ? Object.fromEntries(needed) : undefined;
}

/** Whether these hooks must block when they cannot be run. */
export const mustBlock = (hooks: Hook[], event?: EventName): boolean =>
  hooks.some((hook) => !hook.background && (guardsTools(event) || (hook.failClosed && event === "prompt")));

/** A condition as people write it: `Tool` or `Tool(what)`. */
export const RULE = /^([\w-]+)\((.*)\)$/s;

/** A malformed rule becomes the name of a tool that does not exist, so it never matches. */
export const parseCondition = (rule: string): Hook["condition"] => ({ tool: RULE.exec(rule)?.[1] ?? rule, rule });

/** The hook, with its plugin in another place. */
export function withPluginRoot(hook: Hook, root: string, name = hook.plugin?.name ?? ""): Hook {
  return { ...hook, plugin: { ...hook.plugin, name, root }, cwd: hook.plugin && hook.cwd === hook.plugin.root ? root : hook.cwd };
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
