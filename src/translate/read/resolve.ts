// Gives a hook's event and filter their shared meaning. A hook comes in with its whole matcher as
// the filter's residue. Where the shared fields say the same, that matcher is only a spelling.

import type { Adapter } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventOf, kindsOf } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { pluginServersOf, sharedAgent } from "../../adapters/shared/calls.ts";
import {
  matcherOf,
  matches,
  selectedTools,
  selects,
  selectsAnyTool,
  servedKinds,
} from "../../adapters/shared/filters.ts";
import { hasSharedFields, matcherFor } from "../../adapters/shared/spelling.ts";
import { distinct } from "../../formats/collections.ts";
import { compact } from "../../formats/values.ts";
import type { Filter, Hook, Matcher, Residue } from "../../ir/hook.ts";
import { filterKinds } from "../../ir/tool.ts";
import type { McpGlob } from "./mcp-globs.ts";
import { mcpGlobs, withPluginServers } from "./mcp-globs.ts";

/**
 * The shared fields that come nearest to a residue, and whether they select more MCP tools than it.
 */
interface Nearest {
  shared: Omit<Filter, "residue">;
  isWider?: boolean;
}

function globsOf(hook: Hook, residue: Residue, facts: Facts): McpGlob[] {
  const { gateway } = facts.mcp;
  if (gateway && selects({ residue }, facts, [gateway])) return [{ glob: "*", exact: true }];
  const { tool } = residue;
  const matcher =
    tool === undefined
      ? matcherOf(residue)
      : { text: "", names: matches(residue, [tool]) ? [tool] : [] };
  return matcher ? withPluginServers(mcpGlobs(matcher, facts), pluginServersOf(hook, facts)) : [];
}

function nearestTools(hook: Hook, residue: Residue, facts: Facts): Nearest {
  if (selectsAnyTool({ residue }, facts)) return { shared: {} };
  const shown = selectedTools({ residue }, facts).filter(
    ({ special, isPowerShell }) => !special || isPowerShell,
  );
  const kinds = shown.flatMap((tool) =>
    tool.kind === "patch" ? servedKinds(tool) : kindsOf(tool),
  );
  const tools = filterKinds.filter((kind) => kinds.includes(kind));
  const globs = globsOf(hook, residue, facts);
  if (globs.length === 0) return { shared: { tools } };
  return {
    shared: {
      tools: tools.length > 0 ? tools : undefined,
      mcp: distinct(globs.map(({ glob }) => glob)),
    },
    isWider: globs.some(({ exact }) => !exact) || undefined,
  };
}

function nearest(hook: Hook, residue: Residue, facts: Facts, fact: EventFact): Nearest {
  if (fact.matcher === "tool") return nearestTools(hook, residue, facts);
  if (fact.matcher === "agent")
    return { shared: { agents: residue.names?.map((type) => sharedAgent(facts, type)) } };
  const { causes } = fact;
  if (!causes || residue.matcher === undefined) return { shared: {} };
  const names = (residue.names ?? Object.keys(causes)).filter(
    (name) => Object.hasOwn(causes, name) && matches(residue, [name]),
  );
  return { shared: { causes: distinct(names.flatMap((name) => causes[name] ?? [])) } };
}

const selectsSomething = (shared: Nearest["shared"]): boolean =>
  Object.values(shared).some((list) => list?.length);

const meaningOf = (matcher?: Matcher): string =>
  JSON.stringify(
    (matcher &&
      ("names" in matcher
        ? distinct(matcher.names).sort()
        : [matcher.pattern, matcher.flags ?? ""])) ||
      null,
  );

/**
 * Whether the shared fields say all that a matcher does: spelled anew they give that matcher, and
 * they select the same tools.
 */
function saysTheSame(shared: Filter, residue: Residue, adapter: Adapter, fact: EventFact): boolean {
  if (shared.agents?.length) return true;
  const toolsOf = (filter: Filter, facts: Facts): string =>
    (fact.matcher === "tool" ? selectedTools(filter, facts) : []).map(({ name }) => name).join();
  const isSameOn = (facts: Facts): boolean =>
    meaningOf(matcherFor(shared, { ...adapter, facts }, fact)) === meaningOf(matcherOf(residue)) &&
    toolsOf(shared, facts) === toolsOf({ residue }, adapter.facts);
  // A matcher for the shell may leave PowerShell out, and is then written back so.
  const tools = adapter.facts.tools.filter(({ isPowerShell }) => !isPowerShell);
  return selectsSomething(shared) && [adapter.facts, { ...adapter.facts, tools }].some(isSameOn);
}

function resolveFilter(hook: Hook, residue: Residue, fact: EventFact): Filter {
  const adapter = adapterOf(residue.host);
  const { host, rule, tool, ...matcher } = residue;
  if (residue.matcher !== undefined) {
    const { shared } = nearest(hook, { host, ...matcher }, adapter.facts, fact);
    const isExact = saysTheSame(shared, { host, ...matcher }, adapter, fact);
    if (isExact)
      return { ...shared, residue: rule === undefined ? undefined : { host, rule, tool } };
  }
  const { shared, isWider } = nearest(hook, residue, adapter.facts, fact);
  // A rule that stands alone may be for a tool that has no kind.
  if (residue.matcher === undefined && !selectsSomething(shared)) return { residue };
  return { ...shared, residue: { ...residue, isNarrower: isWider } };
}

function withSystemFields(hook: Hook): Hook {
  const { native, action, run } = hook;
  const found = native && adapterOf(hook.protocol).systemFields?.(action, native);
  if (!found) return hook;
  const { extras, ...fields } = found;
  return {
    ...hook,
    run: { ...compact(fields), ...compact(run) },
    native: { ...native, ...extras },
  };
}

/**
 * Returns a function that resolves hooks. Many share a filter, and each filter is worked out once.
 */
export function hookResolver(): (hook: Hook) => Hook {
  const filters = new Map<string, Filter>();
  return (written) => {
    const hook = withSystemFields(written);
    const { protocol, native, filter: given } = hook;
    const fact = eventOf(hook, adapterOf(protocol).facts);
    const event = fact?.event ?? hook.event;
    const { residue } = given;
    if (!fact || !residue || hasSharedFields(given)) return { ...hook, event };

    const key = JSON.stringify([protocol, fact.key, residue, hook.run.plugin?.servers]);
    const filter = filters.get(key) ?? resolveFilter(hook, residue, fact);
    filters.set(key, filter);
    if (filter.residue?.matcher !== undefined || residue.host !== protocol)
      return { ...hook, event, filter };
    // The shared fields now say all that the matcher did, so it is kept only to be written back.
    const matcher = matcherOf(residue) ?? null;
    return { ...hook, event, filter, native: { host: protocol, on: fact.key, ...native, matcher } };
  };
}
