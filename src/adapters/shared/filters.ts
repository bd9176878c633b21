// What a filter selects among one host's tools, causes and subagents.

import type { HookEvent } from "../../ir/event.ts";
import type { Filter, HostHook, Matcher, Residue } from "../../ir/hook.ts";
import type { McpTool, ToolKind } from "../../ir/tool.ts";
import type { EventFact, Facts, ToolFact } from "../facts.ts";
import { causeName, kindsOf, namesOf, shellToolsOf } from "../facts.ts";
import { kindsFor, nativeAgent } from "./calls.ts";

/** A condition as people write it: `Tool` or `Tool(what)`. */
export const RULE = /^([\w-]+)\((.*)\)$/s;

/** A malformed rule becomes the name of a tool that does not exist, so it never matches. */
export const parseCondition = (rule: string): NonNullable<HostHook["condition"]> => ({
  tool: RULE.exec(rule)?.[1] ?? rule,
  rule,
});

export function residueOf(
  host: string,
  matcher?: Matcher,
  condition?: HostHook["condition"],
): Residue | undefined {
  if (!matcher) return condition && { host, ...condition };
  const { text, ...compiled } = matcher;
  return { host, matcher: text, ...compiled, ...condition };
}

export function matcherOf({ matcher: text, names, pattern, flags }: Residue): Matcher | undefined {
  if (text === undefined) return undefined;
  return pattern === undefined ? { text, names: names ?? [] } : { text, pattern, flags };
}

/** Whether a matcher, or the one in a residue, fits any of these names. */
export function matches(
  matcher: Pick<Residue, "names" | "pattern" | "flags"> | undefined,
  names: readonly string[],
): boolean {
  if (matcher?.pattern === undefined)
    return names.some((name) => matcher?.names?.includes(name) ?? true);
  const pattern = new RegExp(matcher.pattern, matcher.flags);
  return names.some((name) => pattern.test(name));
}

/** The kinds of call that are shown to hooks as this tool. */
export const servedKinds = (tool: ToolFact): ToolKind[] => kindsOf(tool).flatMap(kindsFor);

/** The host's tools for these kinds of call. */
export const toolsOfKinds = (kinds: readonly ToolKind[], { tools }: Facts): ToolFact[] =>
  kinds.flatMap((kind) =>
    tools.filter((tool) => tool.special !== "rare" && servedKinds(tool).includes(kind)),
  );

/** Hosts spell the marks inside a name in different ways, so any of them fits any other. */
function fitsGlob(glob: string, { server, tool }: McpTool): boolean {
  const source = glob.replace(/[^A-Za-z\d/]/g, (mark) => (mark === "*" ? ".*" : "[^A-Za-z\\d]"));
  return new RegExp(`^${source}$`, "s").test(`${server}/${tool}`);
}

/**
 * Whether the filter is for the tool with these names, which are the host's own and its aliases.
 */
export function selects(
  { tools, mcp, residue }: Filter,
  host: Facts,
  names: readonly string[],
  mcpTool?: McpTool,
): boolean {
  if (residue?.tool !== undefined && !names.includes(residue.tool)) return false;
  if (residue?.matcher !== undefined) return matches(residue, names);
  if (!tools && !mcp) return true;
  if (mcpTool) return (mcp ?? []).some((glob) => fitsGlob(glob, mcpTool));
  return toolsOfKinds(tools ?? [], host).some(({ name }) => names.includes(name));
}

export const selectedTools = (filter: Filter, host: Facts): ToolFact[] =>
  host.tools.filter((tool) => selects(filter, host, namesOf(tool)));

/** Which of its host's two shell tools a hook's entry is for: the usual one, and PowerShell. */
export function selectedShells({ matcher, condition, filter }: HostHook, host: Facts): boolean[] {
  const written = filter ?? { residue: residueOf(host.id, matcher, condition) };
  const isForeign = written.residue && written.residue.host !== host.id;
  return isForeign
    ? []
    : (shellToolsOf(host) ?? []).map((tool) => selects(written, host, namesOf(tool)));
}

/** Whether the filter is also for tools that nobody has heard of, as with no matcher or `.*`. */
export const selectsAnyTool = (filter: Filter, host: Facts): boolean =>
  selects(filter, host, ["Qz9_qZ"]);

/** For an event without a tool: whether the filter is for its cause or its subagent. */
export function selectsEvent(
  { causes, agents, residue }: Filter,
  host: Facts,
  fact: EventFact,
  { agent, cause = "" }: HookEvent,
): boolean {
  const type = agent?.type ?? "";
  if (residue?.matcher === undefined)
    return (causes?.includes(cause) ?? true) && (agents?.includes(type) ?? true);
  return matches(residue, [
    fact.matcher === "agent" ? nativeAgent(host, type) : causeName(fact, cause),
  ]);
}
