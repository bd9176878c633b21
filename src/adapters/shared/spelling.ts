// From the IR to the words of a hook's own host.

import { distinct } from "../../formats/collections.ts";
import type { Filter, Hook, HostHook, Matcher } from "../../ir/hook.ts";
import type { Adapter } from "../adapter.ts";
import type { EventFact, Facts } from "../facts.ts";
import { eventFact, eventKeyOf } from "../facts.ts";
import { mcpName, nativeAgent } from "./calls.ts";
import { matcherOf, toolsOfKinds } from "./filters.ts";
import { escapeRegex } from "./matchers.ts";

type Spelled = Pick<HostHook, "matcher" | "condition" | "filter">;

/** Survives the host's respelling of a name, and is then made a wildcard. */
const WILDCARD = "ANY0";

function mcpPatternFor(glob: string, facts: Facts): string | undefined {
  const [server, tool] = (glob === "*" ? "*/*" : glob).replaceAll("*", WILDCARD).split("/");
  if (!server || !tool || facts.mcp.gateway || !facts.mcp.separator) return undefined;
  return escapeRegex(mcpName(facts, { server, tool })).replaceAll(WILDCARD, ".*");
}

function toolText(
  { tools = [], mcp = [] }: Filter,
  adapter: Adapter,
  fact: EventFact,
): string | undefined {
  const { facts } = adapter;
  const patterns = mcp.map((glob) => mcpPatternFor(glob, facts));
  if (
    patterns.includes(undefined) ||
    tools.some((kind) => toolsOfKinds([kind], facts).length === 0)
  )
    return undefined;
  const names = distinct(toolsOfKinds(tools, facts).map(({ name }) => name));
  if (patterns.length > 0) return `^(${[...names, ...patterns].join("|")})$`;
  return adapter.formatMatcher({ names, mcp: [] }, fact).text ?? names.join("|");
}

function causeMatcher(wanted: string[], { causes = {} }: EventFact): Matcher | undefined {
  if (!wanted.every((cause) => Object.values(causes).includes(cause))) return undefined;
  const names = Object.keys(causes).filter((name) => wanted.includes(causes[name] ?? ""));
  return { text: names.join("|"), names };
}

/** For an event that is only for some tools: its own matcher, if those are just the filter's. */
function impliedMatcher(
  { tools = [], mcp = [] }: Filter,
  { facts, readMatcher }: Adapter,
  fact: EventFact,
): Matcher | undefined {
  const { matcher } = readMatcher("", fact);
  if (!matcher) return undefined;
  const names = toolsOfKinds(tools, facts).map(({ name }) => name);
  const wanted = [...distinct(names), ...mcp].join();
  return wanted === ("names" in matcher ? matcher.names.join() : "*") ? matcher : undefined;
}

/** The host's matcher for a filter's shared fields, if it has words for them. */
export function matcherFor(filter: Filter, adapter: Adapter, fact: EventFact): Matcher | undefined {
  const { causes, agents } = filter;
  if (causes) return causeMatcher(causes, fact);
  const implied = impliedMatcher(filter, adapter, fact);
  if (implied) return implied;
  const names = agents?.map((type) => nativeAgent(adapter.facts, type));
  const text = names
    ? adapter.formatMatcher({ names, mcp: [] }, fact).text
    : toolText(filter, adapter, fact);
  const { matcher, condition } = text && fact.matcher ? adapter.readMatcher(text, fact) : {};
  // On some events a host tests the matcher against something else than the tool.
  return condition ? undefined : matcher;
}

function spellFilter({ filter, native }: Hook, adapter: Adapter, fact?: EventFact): Spelled {
  const { residue } = filter;
  if (residue && residue.host !== adapter.facts.id) return { filter };
  const condition =
    residue?.rule === undefined ? undefined : { tool: residue.tool ?? "", rule: residue.rule };
  if (residue?.matcher !== undefined) return { matcher: matcherOf(residue), condition };
  if (native?.matcher !== undefined) return { matcher: native.matcher ?? undefined, condition };
  if (!hasSharedFields(filter)) return { condition };
  const matcher = fact && matcherFor(filter, adapter, fact);
  return matcher ? { matcher, condition } : { filter };
}

export const hasSharedFields = ({ tools, mcp, causes, agents }: Filter): boolean =>
  Boolean(tools ?? mcp ?? causes ?? agents);

/** `adapter` is that of the hook's protocol. */
export function spell(hook: Hook, adapter: Adapter): HostHook {
  const { name, protocol, action, run, native, findings } = hook;
  const on = eventKeyOf(hook, adapter.facts);
  const { matcher, condition, filter } = spellFilter(hook, adapter, eventFact(adapter.facts, on));
  const { handler, group, spelling } = native ?? {};
  const extras = (handler ?? group ?? spelling) && { handler, spelling, group };
  return {
    name,
    protocol,
    on,
    key: native?.key,
    matcher,
    filter,
    action,
    condition,
    ...run,
    findings,
    extras,
  };
}
