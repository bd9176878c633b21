// Finds the target's events and tools for a hook, and says what has no counterpart there.

import type { Selection } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { standsFor } from "../../adapters/facts.ts";
import { doneByShell } from "../../adapters/shared/calls.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import type { EventKeys } from "../read/project.ts";
import { type FilterMapping, isEmpty, mapFilter } from "./filter-mapping.ts";
import {
  deadMatcher,
  guessedNames,
  lossSeverity,
  missingCauses,
  missingEvent,
  missingOutcomes,
  missingTools,
  unmapped,
} from "./gaps.ts";

/** One event of the target on which a hook must run. */
export interface Route {
  fact: EventFact;
  selection?: Selection;
  /**
   * The target's tools that delete or move files, which the bridge shows to this hook as shell
   * commands.
   */
  removers?: string[];
  /** The user's own key for the event. */
  key?: string;
}

/** One hook on its way to one target. */
export interface Translation {
  hook: Hook;
  /** The host of its protocol. */
  source: Facts;
  /** The hook's event on its own host. */
  from: EventFact;
  target: Facts;
  eventKeys: EventKeys;
}

export interface Routing {
  routes: Route[];
  mapping?: FilterMapping;
  findings: Finding[];
}

/** The part of a selection that an event is for. */
function served({ serves }: EventFact, selection?: Selection): Selection | undefined {
  if (serves === "mcp") return selection && { names: [], mcp: selection.mcp };
  return serves && selection ? { names: selection.names, mcp: [] } : selection;
}

/**
 * The target's tools that delete or move files, which a shell guard must see if its own host does
 * that in the shell.
 */
function removersFor({ hook, source, from, target }: Translation): string[] {
  const byShell =
    guardsTools(from.event) && !hook.run.background && source !== target ? doneByShell(source) : [];
  return target.tools
    .filter(({ kind, name }) =>
      name === target.deleteTool
        ? byShell.includes("delete")
        : kind === "patch" && byShell.length > 0,
    )
    .map(({ name }) => name);
}

function routesOn(events: EventFact[], translation: Translation, mapping: FilterMapping): Route[] {
  const { from, eventKeys } = translation;
  const shells = mapping.tools
    .filter(({ kind, special }) => kind === "shell" && !special)
    .map(({ name }) => name);
  const removers = shells.length > 0 ? removersFor(translation) : [];
  return events
    .map((fact) => {
      // Only a shell command can end with a status.
      const isForShells =
        fact.outcomes?.filter((outcome) => from.outcomes?.includes(outcome)).join() === "nonzero";
      const selection = served(fact, isForShells ? { names: shells, mcp: [] } : mapping.selection);
      return { fact, selection, removers, key: fact.naming && eventKeys[fact.event ?? ""] };
    })
    .filter(({ selection }) => !isEmpty(selection));
}

/** No routes means that the hook cannot run on the target. */
export function route(translation: Translation): Routing {
  const { hook, source, from, target, eventKeys } = translation;
  const all = target.events.filter((to) => standsFor(to, from));
  const events = all.filter(({ naming, event = "" }) => naming !== "unknown" || eventKeys[event]);
  if (!events[0]) {
    return {
      routes: [],
      findings: [
        all[0] ? unmapped(target, all[0], lossSeverity(hook, from)) : missingEvent(translation),
      ],
    };
  }
  const mapping = mapFilter(hook.filter, [source, from], [target, events[0]]);
  if (!mapping.selectsOnSource && mapping.possiblyNewTools.length === 0)
    return { routes: [], findings: [deadMatcher(translation, mapping)] };

  const unknownNames = mapping.unknownNames.filter(
    (name) => !mapping.possiblyNewTools.includes(name),
  );
  const routes = routesOn(events, translation, mapping);
  const findings = [
    ...(unknownNames.length > 0
      ? [deadMatcher(translation, { ...mapping, selectsOnSource: true, unknownNames })]
      : []),
    ...(from.matcher === "tool"
      ? missingTools(translation, mapping)
      : missingCauses(translation, mapping)),
    ...missingOutcomes(translation, events),
    ...routes.flatMap((each) => guessedNames(target, each)),
  ];
  return { routes, mapping, findings };
}
