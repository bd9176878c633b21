import type * as z from "zod/mini";
import { type EventName, guardsTools } from "./event.ts";
import type { Finding } from "./finding.ts";
import type { hookSchema, matcherSchema } from "./schema.ts";

/** One hook, in terms that all hosts share. `schema.ts` describes each field. */
export type Hook<HostId extends string = string> = z.output<ReturnType<typeof hookSchema<HostId>>>;
/** The same as a program may give it, without the fields that have defaults. */
export type HookInput<HostId extends string> = z.input<ReturnType<typeof hookSchema<HostId>>>;

export type Filter = Hook["filter"];
export type Residue = NonNullable<Filter["residue"]>;
export type Action = Hook["action"];
export type RunOptions = Hook["run"];
export type Plugin = NonNullable<RunOptions["plugin"]>;
export type Matcher = z.output<ReturnType<typeof matcherSchema>>;
export type Scope = NonNullable<Hook["scope"]>;

/** Where entries are written: in a scope's own file, or in a plugin. */
export type Destination = Scope | "plugin";

/**
 * A hook in the words of its protocol's host: what adapters read and write, and what `.hookport/`
 * stores.
 */
export interface HostHook extends RunOptions, Pick<Hook, "name" | "protocol" | "action"> {
  /** The host's name for the event. */
  on: string;
  /** The user's own key for an event whose name the host does not publish. */
  key?: string;
  matcher?: Matcher;
  /** A further condition on calls of one tool, in the host's syntax. */
  condition?: { tool: string; rule: string };
  /** In place of those two, a filter that the host has no words for. */
  filter?: Filter;
  findings?: Finding[];
  extras?: Pick<NonNullable<Hook["native"]>, "handler" | "group" | "spelling">;
}

export const DEFAULT_PROTOCOL = "claude-code";

/** In `cwd` and `plugin.root`, the folder in which a generated plugin has been installed. */
export const OWN_PLUGIN = "<plugin>";

/** Whether hookport starts the hook's work itself when it bridges it. */
export const isScript = ({ type }: Action): boolean =>
  type === "command" || type === "http" || type === "module";

/** Whether these hooks must block when they cannot be run. */
export const mustBlock = (hooks: Hook[], event?: EventName): boolean =>
  hooks.some(
    ({ run }) => !run.background && (guardsTools(event) || (run.failClosed && event === "prompt")),
  );

/** The hook as one host gets it, if it does. */
export function hookOn(host: string, hook: Hook): Hook | undefined {
  return hook.only?.includes(host) === false ? undefined : (hook.overrides?.[host] ?? hook);
}

export const withFindings = (hook: Hook, more: Finding[]): Hook =>
  more.length > 0 ? { ...hook, findings: [...(hook.findings ?? []), ...more] } : hook;

/** The variables that a hook must be given, beyond those that are `present`. */
export function envOf(
  { inheritedEnv, env }: RunOptions,
  present: Record<string, string> = {},
): Record<string, string> | undefined {
  if (!inheritedEnv && !env) return undefined;
  const needed = Object.entries({ ...inheritedEnv, ...env }).filter(
    ([name, value]) => present[name] !== value,
  );
  return needed.length > 0 ? Object.fromEntries(needed) : undefined;
}

/** The hook, with its plugin in another place. */
export function withPluginRoot(hook: Hook, root: string, name = hook.run.plugin?.name ?? ""): Hook {
  const { plugin, cwd } = hook.run;
  return {
    ...hook,
    run: {
      ...hook.run,
      plugin: { ...plugin, name, root },
      cwd: plugin && cwd === plugin.root ? root : cwd,
    },
  };
}
