// What a hook's filter selects on its own host, and what that comes to on another.

import type { Selection } from "../../adapters/adapter.ts";
import { type EventFact, type Facts, kindsOf, namesOf, type ToolFact } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { kindsFor, pluginServersOf } from "../../adapters/shared/calls.ts";
import { suggest } from "../../formats/words.ts";
import { type Hook, matches, selects, selectsAnyTool } from "../../ir/hook.ts";
import type { ToolKind } from "../../ir/tool.ts";
import { isMcpName, mcpGlobs, withPluginServers } from "../read/mcp-globs.ts";

export interface FilterMapping {
  /** What the target's matcher must let through. Without it, everything. */
  selection?: Selection;
  /** The selection is no wider than the filter. */
  exact: boolean;
  /** The filter selects something on its own host. */
  alive: boolean;
  /** Names in the matcher that select nothing known on its own host. */
  dead: string[];
  /** Those names, or the whole pattern, where they may well be for a tool that hookport has not heard of. */
  unheard: string[];
  /** Tools or causes that it selects there and that the target lacks. */
  missing: string[];
  /** Selected tools that no other host has, so that there is nothing to guard. */
  unique: string[];
  /** The target's tools that it applies to. */
  tools: ToolFact[];
}

const everything: FilterMapping = { exact: true, alive: true, dead: [], unheard: [], missing: [], unique: [], tools: [] };
const namesIn = ({ matcher }: Hook): string[] => (matcher && "names" in matcher ? matcher.names : []);

const servedBy = (tool: ToolFact): ToolKind[] => kindsOf(tool).flatMap(kindsFor);

/** Hosts gain tools with every release, so only a near miss or another host's name is taken for a mistake. */
function mayBeTool(name: string, known: string[]): boolean {
  const isElsewhere = adapters.some(({ facts }) => !facts.unverified && facts.tools.some((tool) => namesOf(tool).includes(name)));
  return /^[A-Za-z][\w.-]*$/.test(name) && !/^mcp/i.test(name) && !suggest(name, known) && !isElsewhere;
}

function toolReach(hook: Hook, source: Facts, target: Facts): FilterMapping {
  const selected = source.tools.filter((tool) => selects(hook, namesOf(tool)));
  const shown = new Set(selected.filter(({ special }) => !special).flatMap(kindsOf));
  const tools = source === target ? selected : target.tools.filter((tool) => servedBy(tool).some((as) => shown.has(as)));
  const isServed = ({ kind }: ToolFact): boolean =>
    source === target || (shown.has(kind) && tools.some((tool) => servedBy(tool).includes(kind)));
  const missing = selected.filter((tool) => !isServed(tool)).map(({ name }) => name);
  if (selectsAnyTool(hook))
    return { ...everything, tools, missing, exact: !hook.matcher || /^\^?\(?\.[*+]\)?\$?$/.test(hook.matcher.text) };

  const { condition, matcher } = hook;
  const own = source.ownTools.filter((name) => selects(hook, [name]));
  const filter = condition ? { text: "", names: selects(hook, [condition.tool]) ? [condition.tool] : [] } : matcher;
  const { gateway } = source.mcp;
  const globs =
    gateway && selects(hook, [gateway])
      ? [{ glob: "*", exact: true }]
      : filter
        ? withPluginServers(mcpGlobs(filter, source), pluginServersOf(hook, source))
        : [];
  const known = [...source.tools.flatMap(namesOf), ...source.ownTools, ...(source.retiredTools ?? []), ...(gateway ? [gateway] : [])];
  const direct = tools.filter(({ aliases }) => !tools.some(({ name }) => aliases?.includes(name)));
  // An unanchored `Foo.*` could select some MCP tool, but that alone is not what its author meant.
  const meansMcp = globs.some(({ glob }) => !/^\*./.test(glob)) || (globs.length > 0 && /mcp|__/i.test(matcher?.text ?? ""));
  const alive = selected.length + own.length > 0 || meansMcp;
  const dead = namesIn(hook).filter((name) => !known.includes(name) && !isMcpName(name, source));
  const stems = !alive && matcher && "pattern" in matcher && !condition ? matcher.text.replace(/\.[*+]|[$^]/g, "").split("|") : [];
  const isOpenPattern = stems.some((stem) => mayBeTool(stem, known));
  const unheard = isOpenPattern ? [matcher?.text ?? ""] : dead.filter((name) => mayBeTool(name, known) && selects(hook, [name]));
  const isHome = source === target;
  const names = [...direct.map(({ name }) => name), ...(isHome ? [...own, ...unheard] : [])];
  return {
    // On its own host, only the bridge can tell what a pattern selects among the tools that hookport does not know.
    selection: isHome && isOpenPattern ? undefined : { names, mcp: meansMcp || tools.length > 0 ? globs.map(({ glob }) => glob) : [] },
    exact: globs.every(({ exact }) => exact),
    alive,
    dead,
    unheard,
    missing,
    unique: isHome ? [] : [...own, ...unheard],
    tools,
  };
}

function causeReach(hook: Hook, from: EventFact, to: EventFact): FilterMapping {
  const all = Object.entries(from.causes ?? {});
  const selected = all.filter(([name]) => matches(hook.matcher, [name]));
  if (selected.length === all.length) return everything;
  const available = Object.entries(to.causes ?? {});
  return {
    ...everything,
    selection: { names: available.filter(([, cause]) => selected.some(([, wanted]) => wanted === cause)).map(([name]) => name), mcp: [] },
    alive: selected.length > 0,
    dead: namesIn(hook).filter((name) => !all.some(([known]) => known === name)),
    missing: selected.filter(([, wanted]) => !available.some(([, cause]) => cause === wanted)).map(([name]) => name),
  };
}

function agentReach(hook: Hook, source: Facts, target: Facts): FilterMapping {
  if (!hook.matcher || /^\^?\.[*+]\$?$/.test(hook.matcher.text)) return everything;
  if (!("names" in hook.matcher)) return { ...everything, exact: false, missing: [hook.matcher.text] };
  const { names } = hook.matcher;
  return {
    ...everything,
    selection: { names: names.map((name) => (name === source.generalAgent ? target.generalAgent : name)), mcp: [] },
    alive: names.length > 0,
    missing: names.filter((name) => name !== source.generalAgent),
  };
}

export function reachOf(hook: Hook, [source, from]: [Facts, EventFact], [target, to]: [Facts, EventFact]): FilterMapping {
  if (from.matcher === "tool") return toolReach(hook, source, target);
  if (from.matcher === "agent") return agentReach(hook, source, target);
  return from.matcher === "cause" ? causeReach(hook, from, to) : everything;
}

export const isEmpty = (selection?: Selection): boolean => selection?.names.length === 0 && selection.mcp.length === 0;

export function unite(selections: (Selection | undefined)[]): Selection | undefined {
  if (selections.includes(undefined)) return undefined;
  const all = (part: keyof Selection): string[] => [...new Set(selections.flatMap((selection) => selection?.[part] ?? []))].sort();
  return { names: all("names"), mcp: all("mcp").includes("*") ? ["*"] : all("mcp") };
}
