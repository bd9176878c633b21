// Finds the target's events and tools for a hook, and says what has no counterpart there.
import type { Selection } from "../adapters/adapter.ts";
import type { EventFact, Facts } from "../adapters/facts.ts";
import { suggest } from "../adapters/shared/names.ts";
import { guardsTools } from "../ir/event.ts";
import type { Finding } from "../ir/finding.ts";
import { type Hook, selectsAnyTool } from "../ir/hook.ts";
import { isEmpty, type Reach, reachOf } from "./reach.ts";

/** A finding before it is tied to a hook and a host. Any but an `info` is a loss. */
export type Note = Pick<Finding, "code" | "severity" | "message" | "help">;

/** One event of the target on which a hook must run. */
export interface Route {
  fact: EventFact;
  selection?: Selection;
}

export interface Crossing {
  hook: Hook;
  source: Facts;
  /** The hook's event on its own host. */
  from: EventFact;
  target: Facts;
}

export interface Routing {
  routes: Route[];
  reach?: Reach;
  notes: Note[];
}

export const listed = (items: readonly string[], joint = "and"): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${joint} ${items.at(-1)}` : items.join("");

/** Losing a hook that could block is an error. */
export const lossSeverity = (hook: Hook, from?: EventFact): "error" | "warning" =>
  from?.can.includes("block") && !hook.background ? "error" : "warning";

function deadMatcher({ hook, source, from }: Crossing, { alive, dead }: Reach): Note {
  const known = from.causes ? Object.keys(from.causes) : [...source.tools.map(({ name }) => name), ...source.ownTools];
  const meant = dead.map((name) => suggest(name, known)).find(Boolean);
  const filter = listed(
    [hook.matcher?.text, hook.condition?.rule].flatMap((text) => (text ? [JSON.stringify(text)] : [])),
    "with",
  );
  const isRule = /^\w+\(.*\)$/.test(hook.matcher?.text ?? "");
  return {
    code: "dead-matcher",
    severity: alive ? "info" : "warning",
    message: alive
      ? `${listed(dead)} in the matcher ${dead.length > 1 ? "name" : "names"} nothing known on ${source.label}, and so nothing elsewhere`
      : `${filter} selects nothing known on ${source.label}, so this hook does not run there either`,
    help: meant
      ? `Did you mean "${meant}"?`
      : isRule
        ? "A matcher takes tool names, not a permission rule."
        : `Name one of ${listed(known.slice(0, 8), "or")}.`,
  };
}

function missingTools({ hook, source, from, target }: Crossing, { missing, unique, selection }: Reach): Note[] {
  const isAll = selectsAnyTool(hook);
  const gone = isEmpty(selection);
  const named = unique.filter((name) => gone || hook.matcher?.text.includes(name));
  if (missing.length + named.length === 0 || (isAll && !guardsTools(from.event))) return [];
  const readsInShell = source.tools.some(({ name, kind }) => missing.includes(name) && ["read", "grep", "glob"].includes(kind));
  return [
    {
      code: "tool-missing",
      severity: isAll ? "info" : gone || missing.length > 0 ? lossSeverity(hook, from) : "warning",
      message: `Hooks on ${target.label} never see a call like ${listed([...missing, ...named], "or")}${gone || isAll ? "" : ", so that part of the matcher is lost"}`,
      help: readsInShell
        ? `${target.label} reads and searches through the shell: have a hook on shell commands cover the same files.`
        : `Keep that part for ${source.label}, and restrict ${target.label} in its own settings if need be.`,
    },
  ];
}

function missingCauses(crossing: Crossing, { missing }: Reach): Note[] {
  const { hook, source, from, target } = crossing;
  if (missing.length === 0 || source === target) return [];
  if (from.matcher === "agent") {
    const message = `On ${target.label} the hook runs only for a subagent whose type there is ${listed(missing, "or")}`;
    return [{ code: "agent-type", severity: "warning", message, help: "Define such a subagent there, or remove the matcher." }];
  }
  const message = `${target.label} never reports ${listed(missing, "or")} for ${from.key}`;
  return [{ code: "cause-missing", severity: lossSeverity(hook, from), message, help: "Remove the matcher to run the hook every time." }];
}

const outcomeNames = { success: "a call that worked", nonzero: "a shell command that failed", error: "a tool error" };

function missingOutcomes({ from, target }: Crossing, events: EventFact[]): Note[] {
  const missing = (from.outcomes ?? []).filter((outcome) => !events.some(({ outcomes }) => outcomes?.includes(outcome)));
  if (missing.length === 0) return [];
  const message = `${target.label} runs no hook after ${listed(
    missing.map((outcome) => outcomeNames[outcome]),
    "or",
  )}`;
  return [{ code: "outcome-missing", severity: "warning", message, help: "Check that the hook's work can be skipped then." }];
}

function counterparts({ from, target }: Crossing): EventFact[] {
  const { event, outcomes } = from;
  return target.events.filter((to) =>
    outcomes ? to.outcomes?.some((outcome) => outcomes.includes(outcome)) : event && to.event === event,
  );
}

/** No routes means that the hook cannot run on the target. */
export function route(crossing: Crossing): Routing {
  const { hook, source, from, target } = crossing;
  const events = counterparts(crossing);
  if (!events[0]) {
    const message = source === target ? `The bridge does not serve ${from.key}` : `${target.label} has no event like ${from.key}`;
    return {
      routes: [],
      notes: [{ code: "event-missing", severity: lossSeverity(hook, from), message, help: `Keep this hook for ${source.label} alone.` }],
    };
  }
  const reach = reachOf(hook, [source, from], [target, events[0]]);
  if (!reach.alive) return { routes: [], notes: [deadMatcher(crossing, reach)] };

  const shells = { names: reach.tools.filter(({ kind, special }) => kind === "shell" && !special).map(({ name }) => name), mcp: [] };
  const routes = events
    .map((fact) => {
      const shared = fact.outcomes?.filter((outcome) => from.outcomes?.includes(outcome));
      return { fact, selection: shared?.join() === "nonzero" ? shells : reach.selection };
    })
    .filter(({ selection }) => !isEmpty(selection));
  const notes = [
    ...(reach.dead.length > 0 ? [deadMatcher(crossing, reach)] : []),
    ...(from.matcher === "tool" ? missingTools(crossing, reach) : missingCauses(crossing, reach)),
    ...missingOutcomes(crossing, events),
  ];
  return { routes, reach, notes };
}
