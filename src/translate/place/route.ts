// Finds the target's events and tools for a hook, and says what has no counterpart there.

import type { Selection } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { doneByShell } from "../../adapters/shared/calls.ts";
import { listed, suggest } from "../../formats/words.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding } from "../../ir/finding.ts";
import { type Hook, selectsAnyTool } from "../../ir/hook.ts";
import { type FilterMapping, isEmpty, reachOf } from "./filter-mapping.ts";

/** A finding before it is tied to a hook and a host. Any but an `info` is a loss. */
export interface Note extends Pick<Finding, "code" | "severity" | "message" | "help" | "source"> {
  /** It is about the host, not the hook, and so is said once. */
  general?: boolean;
}

/** One event of the target on which a hook must run. */
export interface Route {
  fact: EventFact;
  selection?: Selection;
  /** The target's tools that delete or move files, which the bridge shows to this hook as shell commands. */
  removers?: string[];
  /** The user's own key for the event. */
  key?: string;
}

export interface Translation {
  hook: Hook;
  source: Facts;
  /** The hook's event on its own host. */
  from: EventFact;
  target: Facts;
  keys: Record<string, string>;
}

export interface Routing {
  routes: Route[];
  reach?: FilterMapping;
  notes: Note[];
}

/** Losing a hook that could block is an error. On an event that is not known, it might. */
export const lossSeverity = (hook: Hook, from?: EventFact): "error" | "warning" =>
  (from?.can.includes("block") ?? true) && !hook.background ? "error" : "warning";

function deadMatcher({ hook, source, from }: Translation, { alive, dead }: FilterMapping): Note {
  const known = from.causes ? Object.keys(from.causes) : [...source.tools.map(({ name }) => name), ...source.ownTools];
  const meant = dead.map((name) => suggest(name, known)).find(Boolean);
  const filter = listed(
    [hook.matcher?.text, hook.condition?.rule].flatMap((text) => (text ? [JSON.stringify(text)] : [])),
    "with",
  );
  const isRule = /^\w+\(.*\)$/.test(hook.matcher?.text ?? "");
  return {
    code: "dead-matcher",
    severity: source.unverified ? lossSeverity(hook, from) : alive ? "info" : "warning",
    message: alive
      ? `${listed(dead)} in the matcher ${dead.length > 1 ? "name" : "names"} nothing known on ${source.label}, and so nothing elsewhere`
      : `${filter} selects nothing known on ${source.label}, so ${source.unverified ? "hookport cannot tell what it is for" : "this hook does not run there either"}`,
    help: meant
      ? `Did you mean "${meant}"?`
      : isRule
        ? "A matcher takes tool names, not a permission rule."
        : `Name one of ${listed(known.slice(0, 8), "or")}.`,
  };
}

function missingTools({ hook, source, from, target }: Translation, { missing, unique, selection }: FilterMapping): Note[] {
  const isAll = selectsAnyTool(hook);
  const gone = isEmpty(selection);
  const named = unique.filter((name) => gone || hook.matcher?.text.includes(name));
  if (missing.length + named.length === 0 || (isAll && !guardsTools(from.event))) return [];
  const lacking = target.unverified
    ? `It is not documented whether ${target.label} has a tool`
    : `Hooks on ${target.label} see no known tool`;
  const readsInShell =
    !target.unverified && source.tools.some(({ name, kind }) => missing.includes(name) && ["read", "grep", "glob"].includes(kind));
  return [
    {
      code: "tool-missing",
      severity: isAll ? "info" : gone || missing.length > 0 ? lossSeverity(hook, from) : "warning",
      message: `${lacking} like ${listed([...missing, ...named], "or")}${gone || isAll ? "" : ", so that part of the matcher is lost"}`,
      help: readsInShell
        ? `${target.label} reads and searches through the shell: have a hook on shell commands cover the same files.`
        : `Keep that part for ${source.label}, and restrict ${target.label} in its own settings if need be.`,
    },
  ];
}

function missingCauses(translation: Translation, { missing }: FilterMapping): Note[] {
  const { hook, source, from, target } = translation;
  if (missing.length === 0 || source === target) return [];
  if (from.matcher === "agent") {
    const message = `On ${target.label} the hook runs only for a subagent whose type there is ${listed(missing, "or")}`;
    return [{ code: "agent-type", severity: "warning", message, help: "Define such a subagent there, or remove the matcher." }];
  }
  const lacking = target.unverified ? `It is not documented whether ${target.label} reports` : `${target.label} never reports`;
  const message = `${lacking} ${listed(missing, "or")} for ${from.key}`;
  return [{ code: "cause-missing", severity: lossSeverity(hook, from), message, help: "Remove the matcher to run the hook every time." }];
}

const outcomeNames = { success: "a call that worked", nonzero: "a shell command that failed", error: "a tool error" };

function missingOutcomes({ from, target }: Translation, events: EventFact[]): Note[] {
  const missing = (from.outcomes ?? []).filter((outcome) => !events.some(({ outcomes }) => outcomes?.includes(outcome)));
  if (missing.length === 0) return [];
  const lacking = target.unverified ? `It is not documented whether ${target.label} runs a hook` : `${target.label} runs no hook`;
  const message = `${lacking} after ${listed(
    missing.map((outcome) => outcomeNames[outcome]),
    "or",
  )}`;
  return [{ code: "outcome-missing", severity: "warning", message, help: "Check that the hook's work can be skipped then." }];
}

export const unmapped = ({ label }: Facts, { event }: EventFact, severity: Note["severity"]): Note => ({
  code: "event-unmapped",
  severity,
  message: `${label} does not publish its name for the ${event} event`,
  help: `Look it up in the host's hook editor, and pass --map ${event}=KEY.`,
});

function counterparts({ from, target }: Translation): EventFact[] {
  const { event, outcomes } = from;
  const candidates = target.events.filter(({ role }) => role !== "source");
  return candidates.filter((to) => (outcomes ? to.outcomes?.some((outcome) => outcomes.includes(outcome)) : event && to.event === event));
}

/** The part of a selection that an event is for. */
function served({ serves }: EventFact, selection?: Selection): Selection | undefined {
  if (serves === "mcp") return selection && { names: [], mcp: selection.mcp };
  return serves && selection ? { names: selection.names, mcp: [] } : selection;
}

/** No routes means that the hook cannot run on the target. */
export function route(translation: Translation): Routing {
  const { hook, source, from, target, keys } = translation;
  const all = counterparts(translation);
  const events = all.filter(({ naming, event = "" }) => naming !== "unknown" || keys[event]);
  if (all[0] && !events[0]) return { routes: [], notes: [unmapped(target, all[0], lossSeverity(hook, from))] };
  if (!events[0]) {
    const message = source === target ? `The bridge does not serve ${from.key}` : `${target.label} has no event like ${from.key}`;
    return {
      routes: [],
      notes: [
        {
          code: "event-missing",
          severity: lossSeverity(hook, from),
          message,
          help: `Keep this hook for ${source.label} alone: accept this code, or use "only" in hookport.yaml.`,
        },
      ],
    };
  }
  const reach = reachOf(hook, [source, from], [target, events[0]]);
  const dead = reach.dead.filter((name) => !reach.unheard.includes(name));
  if (!reach.alive && reach.unheard.length === 0) return { routes: [], notes: [deadMatcher(translation, reach)] };

  const shells = { names: reach.tools.filter(({ kind, special }) => kind === "shell" && !special).map(({ name }) => name), mcp: [] };
  const guardsShell = guardsTools(from.event) && !hook.background && source !== target && shells.names.length > 0;
  const byShell = guardsShell ? doneByShell(source) : [];
  const removers = target.tools.filter(({ kind, name }) =>
    name === target.deleteTool ? byShell.includes("delete") : kind === "patch" && byShell.length > 0,
  );
  const routes = events
    .map((fact) => {
      const shared = fact.outcomes?.filter((outcome) => from.outcomes?.includes(outcome));
      return {
        fact,
        selection: served(fact, shared?.join() === "nonzero" ? shells : reach.selection),
        removers: removers.map(({ name }) => name),
        key: fact.naming && keys[fact.event ?? ""],
      };
    })
    .filter(({ selection }) => !isEmpty(selection));
  const notes = [
    ...(dead.length > 0 ? [deadMatcher(translation, { ...reach, alive: true, dead })] : []),
    ...(from.matcher === "tool" ? missingTools(translation, reach) : missingCauses(translation, reach)),
    ...missingOutcomes(translation, events),
    ...routes.flatMap(({ fact, key }): Note[] => {
      const message = `"${fact.key}" is a guess at what ${target.label} calls the ${fact.event} event, and a wrong name never fires`;
      return fact.naming === "guessed" && !key
        ? [
            {
              code: "unverified",
              severity: "warning",
              message,
              help: `Check it in the host's hook editor, and pass --map ${fact.event}=KEY.`,
            },
          ]
        : [];
    }),
  ];
  return { routes, reach, notes };
}
