// What a hook's filter comes to on a target.

import type { Selection } from "../../adapters/adapter.ts";
import type { EventFact, Facts, ToolFact } from "../../adapters/facts.ts";
import { kindsOf, namesOf } from "../../adapters/facts.ts";
import { adapterOf, adapters } from "../../adapters/index.ts";
import { nativeAgent } from "../../adapters/shared/calls.ts";
import {
  matches,
  selectedTools,
  selects,
  selectsAnyTool,
  servedKinds,
  toolsOfKinds,
} from "../../adapters/shared/filters.ts";
import { distinct } from "../../formats/collections.ts";
import { suggest } from "../../formats/words.ts";
import { GENERAL_AGENT } from "../../ir/event.ts";
import type { Filter } from "../../ir/hook.ts";
import type { ToolKind } from "../../ir/tool.ts";
import { isMcpName, looseName } from "../read/mcp-globs.ts";

export interface FilterMapping {
  /** What the target's matcher must let through. Without it, everything. */
  selection?: Selection;
  /** The selection is no wider than the filter. */
  exact: boolean;
  /** The filter selects something on its own host. */
  selectsOnSource: boolean;
  /** Names in a residue that select nothing known on its host. */
  unknownNames: string[];
  /**
   * Those names, or the whole pattern, where they may well be for a tool that hookport has not
   * heard of.
   */
  possiblyNewTools: string[];
  /** Tools or causes that it selects and that the target lacks. */
  missing: string[];
  /** Selected tools that no other host has, so that there is nothing to guard. */
  sourceOnlyTools: string[];
  /** The target's tools that it applies to. */
  tools: ToolFact[];
}

/** A host, and one of its events. */
type Side = [Facts, EventFact];

const everything: FilterMapping = {
  exact: true,
  selectsOnSource: true,
  unknownNames: [],
  possiblyNewTools: [],
  missing: [],
  sourceOnlyTools: [],
  tools: [],
};

const isWildcard = (matcher = ".*"): boolean => /^\^?\(?\.[*+]\)?\$?$/.test(matcher);

/**
 * Hosts gain tools with every release, so only a near miss or another host's name is taken for a
 * mistake.
 */
function mayBeTool(name: string, known: string[]): boolean {
  const isElsewhere = adapters.some(
    ({ facts }) => !facts.unverified && facts.tools.some((tool) => namesOf(tool).includes(name)),
  );
  return (
    /^[A-Za-z][\w.-]*$/.test(name) && !/^mcp/i.test(name) && !suggest(name, known) && !isElsewhere
  );
}

/**
 * The parts of a residue that its own host is not known to have. `isOpen` is a pattern that may be
 * for such a tool.
 */
function unknownParts(
  filter: Filter,
  source: Facts,
  selectsOnSource: boolean,
): Pick<FilterMapping, "unknownNames" | "possiblyNewTools"> & { isOpen?: boolean } {
  const { matcher = "", names = [], pattern, rule } = filter.residue ?? {};
  const known = [
    ...source.tools.flatMap(namesOf),
    ...source.ownTools,
    ...(source.retiredTools ?? []),
    source.mcp.gateway ?? [],
  ].flat();
  const stems =
    !selectsOnSource && pattern !== undefined && rule === undefined
      ? matcher.replace(/\.[*+]|[$^]/g, "").split("|")
      : [];
  if (stems.some((stem) => mayBeTool(stem, known)))
    return { unknownNames: [], possiblyNewTools: [matcher], isOpen: true };
  const unknownNames = names.filter((name) => !known.includes(name) && !isMcpName(name, source));
  return {
    unknownNames,
    possiblyNewTools: unknownNames.filter(
      (name) => mayBeTool(name, known) && selects(filter, source, [name]),
    ),
  };
}

/**
 * An unanchored `Foo.*` could select some MCP tool, but that alone is not what its author meant.
 */
function meansMcp({ mcp = [], residue }: Filter): boolean {
  const isMeant = residue?.matcher === undefined || /mcp|__/i.test(residue.matcher);
  return mcp.some((glob) => isMeant || !/^\*./.test(glob));
}

/** The target's tools for a filter, and what it selects that none of them serves. */
function knownTools(
  filter: Filter,
  source: Facts,
  target: Facts,
): Pick<FilterMapping, "tools" | "missing" | "selectsOnSource"> & { isWider?: boolean } {
  const selected = selectedTools(filter, source);
  const lacking = (filter.tools ?? []).filter((kind) => toolsOfKinds([kind], source).length === 0);
  const selectsOnSource = selected.length + lacking.length > 0;
  if (source === target) return { tools: selected, missing: lacking, selectsOnSource };
  const kinds = new Set([
    ...selected.filter(({ special, isPowerShell }) => !special || isPowerShell).flatMap(kindsOf),
    ...lacking,
  ]);
  const tools = target.tools.filter((tool) => servedKinds(tool).some((kind) => kinds.has(kind)));
  const isLost = (kind: ToolKind): boolean =>
    !kinds.has(kind) || !tools.some((tool) => servedKinds(tool).includes(kind));
  const missing = [
    ...selected.filter(({ kind }) => isLost(kind)).map(({ name }) => name),
    ...lacking.filter(isLost),
  ];
  const isWider = selected.find(({ kind }) => kind === "shell")?.isPowerShell;
  return { tools, missing, selectsOnSource, isWider };
}

function mapTools(filter: Filter, source: Facts, target: Facts): FilterMapping {
  const { tools, missing, ...known } = knownTools(filter, source, target);
  const { residue, mcp = [] } = filter;
  if (selectsAnyTool(filter, source))
    return { ...everything, tools, missing, exact: isWildcard(residue?.matcher) };

  const own = source.ownTools.filter((name) => selects(filter, source, [name]));
  const selectsOnSource = known.selectsOnSource || own.length > 0 || meansMcp(filter);
  const { unknownNames, possiblyNewTools, isOpen } = unknownParts(filter, source, selectsOnSource);
  const isHome = source === target;
  const direct = tools.filter(({ aliases }) => !tools.some(({ name }) => aliases?.includes(name)));
  const selection = {
    names: [...direct.map(({ name }) => name), ...(isHome ? [...own, ...possiblyNewTools] : [])],
    mcp: meansMcp(filter) || tools.length > 0 ? mcp.map(looseName) : [],
  };
  return {
    // On its own host, only the bridge can tell what a pattern selects among the tools that
    // hookport does not know.
    selection: isHome && isOpen ? undefined : selection,
    exact: !residue?.isNarrower && !known.isWider,
    selectsOnSource,
    unknownNames,
    possiblyNewTools,
    missing,
    sourceOnlyTools: isHome ? [] : [...own, ...possiblyNewTools],
    tools,
  };
}

function mapCauses(
  { causes: wanted, residue }: Filter,
  from: EventFact,
  to: EventFact,
): FilterMapping {
  const own = from.causes ?? {};
  const reported = Object.values(own);
  if (!wanted || distinct(reported).sort().join() === wanted.toSorted().join()) return everything;
  const available = to.causes ?? {};
  const lost = wanted.filter((cause) => !Object.values(available).includes(cause));
  const named = Object.keys(own).filter(
    (name) => lost.includes(own[name] ?? "") && matches(residue, [name]),
  );
  return {
    ...everything,
    selection: {
      names: Object.keys(available).filter((name) => wanted.includes(available[name] ?? "")),
      mcp: [],
    },
    selectsOnSource: wanted.length > 0,
    unknownNames: residue?.names?.filter((name) => !Object.hasOwn(own, name)) ?? [],
    missing: [...named, ...lost.filter((cause) => !reported.includes(cause))],
  };
}

function mapAgents({ agents, residue }: Filter, target: Facts): FilterMapping {
  if (!agents)
    return isWildcard(residue?.matcher)
      ? everything
      : { ...everything, exact: false, missing: [residue?.matcher ?? ""] };
  return {
    ...everything,
    selection: { names: agents.map((type) => nativeAgent(target, type)), mcp: [] },
    selectsOnSource: agents.length > 0,
    missing: agents.filter((type) => type !== GENERAL_AGENT),
  };
}

export function mapFilter(
  filter: Filter,
  [protocol, from]: Side,
  [target, to]: Side,
): FilterMapping {
  if (from.matcher === "tool")
    return mapTools(
      filter,
      filter.residue ? adapterOf(filter.residue.host).facts : protocol,
      target,
    );
  return from.matcher === "agent" || filter.agents
    ? mapAgents(filter, target)
    : mapCauses(filter, from, to);
}

export const isEmpty = (selection?: Selection): boolean =>
  selection?.names.length === 0 && selection.mcp.length === 0;

export function unite(selections: (Selection | undefined)[]): Selection | undefined {
  if (selections.includes(undefined)) return undefined;
  const all = (part: keyof Selection): string[] =>
    distinct(selections.flatMap((selection) => selection?.[part] ?? [])).sort();
  return { names: all("names"), mcp: all("mcp").includes("*") ? ["*"] : all("mcp") };
}
