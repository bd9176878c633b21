// What a hook's event and filter have no counterpart for on a target.

import type { EventFact, Facts } from "../../adapters/facts.ts";
import { hostHookOf } from "../../adapters/index.ts";
import { selectsAnyTool } from "../../adapters/shared/filters.ts";
import { listed, suggest } from "../../formats/words.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding, Severity } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import type { FilterMapping } from "./filter-mapping.ts";
import { isEmpty } from "./filter-mapping.ts";
import type { Route, Translation } from "./route.ts";

/** Losing a hook that could block is an error. On an event that is not known, it might. */
export const lossSeverity = (hook: Hook, from?: EventFact): "error" | "warning" =>
  (from?.can.includes("block") ?? true) && !hook.run.background ? "error" : "warning";

export function deadMatcher(
  { hook, source, from }: Translation,
  { selectsOnSource, unknownNames }: FilterMapping,
): Finding {
  const known = from.causes
    ? Object.keys(from.causes)
    : [...source.tools.map(({ name }) => name), ...source.ownTools];
  const meant = unknownNames.map((name) => suggest(name, known)).find(Boolean);
  const { matcher, condition } = hostHookOf(hook);
  const hint = /^\w+\(.*\)$/.test(matcher?.text ?? "")
    ? "A matcher takes tool names, not a permission rule."
    : `Name one of ${listed(known.slice(0, 8), "or")}.`;
  const help = meant ? `Did you mean "${meant}"?` : hint;
  const severity = source.unverified && lossSeverity(hook, from);
  if (selectsOnSource) {
    const message = `${listed(unknownNames)} in the matcher ${unknownNames.length > 1 ? "name" : "names"} nothing known on ${source.label}, and so nothing elsewhere`;
    return { code: "dead-matcher", severity: severity || "info", message, help };
  }
  const parts = [matcher?.text, condition?.rule].flatMap((text) =>
    text ? JSON.stringify(text) : [],
  );
  const result = source.unverified
    ? "hookport cannot tell what it is for"
    : "this hook does not run there either";
  const message = `${listed(parts, "with") || "The filter"} selects nothing known on ${source.label}, so ${result}`;
  return { code: "dead-matcher", severity: severity || "warning", message, help };
}

function toolAdvice({ source, target }: Translation, missing: string[]): string {
  const isForReading = source.tools.some(
    ({ name, kind }) => missing.includes(name) && ["read", "grep", "glob"].includes(kind),
  );
  return isForReading && !target.unverified
    ? `${target.label} reads and searches through the shell: have a hook on shell commands cover the same files.`
    : `Keep that part for ${source.label}, and restrict ${target.label} in its own settings if need be.`;
}

export function missingTools(
  translation: Translation,
  { missing, sourceOnlyTools, selection }: FilterMapping,
): Finding[] {
  const { hook, source, from, target } = translation;
  const isAll = selectsAnyTool(hook.filter, source);
  const isGone = isEmpty(selection);
  const lost = [
    ...missing,
    ...sourceOnlyTools.filter((name) => isGone || hook.filter.residue?.matcher?.includes(name)),
  ];
  if (lost.length === 0 || (isAll && !guardsTools(from.event))) return [];
  const lacking = target.unverified
    ? `It is not documented whether ${target.label} has a tool`
    : `Hooks on ${target.label} see no known tool`;
  const message = `${lacking} like ${listed(lost, "or")}`;
  const help = toolAdvice(translation, missing);
  if (isAll) return [note("tool-missing", message, help)];
  const severity = isGone || missing.length > 0 ? lossSeverity(hook, from) : "warning";
  return [
    {
      code: "tool-missing",
      severity,
      message: isGone ? message : `${message}, so that part of the matcher is lost`,
      help,
    },
  ];
}

export function missingCauses(translation: Translation, { missing }: FilterMapping): Finding[] {
  const { hook, source, from, target } = translation;
  if (missing.length === 0) return [];
  if (from.matcher === "agent" || hook.filter.agents) {
    if (source === target) return [];
    const message = `On ${target.label} the hook runs only for a subagent whose type there is ${listed(missing, "or")}`;
    return [
      {
        code: "agent-type",
        severity: "warning",
        message,
        help: "Define such a subagent there, or remove the matcher.",
      },
    ];
  }
  const lacking = target.unverified
    ? `It is not documented whether ${target.label} reports`
    : `${target.label} never reports`;
  const message = `${lacking} ${listed(missing, "or")} for ${from.key}`;
  return [
    {
      code: "cause-missing",
      severity: lossSeverity(hook, from),
      message,
      help: "Remove the matcher to run the hook every time.",
    },
  ];
}

const outcomeNames = {
  success: "a call that worked",
  nonzero: "a shell command that failed",
  error: "a tool error",
};

export function missingOutcomes({ from, target }: Translation, events: EventFact[]): Finding[] {
  const missing = (from.outcomes ?? []).filter(
    (outcome) => !events.some(({ outcomes }) => outcomes?.includes(outcome)),
  );
  if (missing.length === 0) return [];
  const lacking = target.unverified
    ? `It is not documented whether ${target.label} runs a hook`
    : `${target.label} runs no hook`;
  const message = `${lacking} after ${listed(
    missing.map((outcome) => outcomeNames[outcome]),
    "or",
  )}`;
  return [
    {
      code: "outcome-missing",
      severity: "warning",
      message,
      help: "Check that the hook's work can be skipped then.",
    },
  ];
}

export const unmapped = ({ label }: Facts, { event }: EventFact, severity: Severity): Finding => ({
  code: "event-unmapped",
  severity,
  message: `${label} does not publish its name for the ${event} event`,
  help: `Look it up in the host's hook editor, and pass --map ${event}=KEY.`,
});

export function missingEvent({ hook, source, from, target }: Translation): Finding {
  return {
    code: "event-missing",
    severity: lossSeverity(hook, from),
    message:
      source === target
        ? `The bridge does not serve ${from.key}`
        : `${target.label} has no event like ${from.key}`,
    help: `Keep this hook for ${source.label} alone: accept this code, or use "only" in hookport.yaml.`,
  };
}

export function guessedNames({ label }: Facts, { fact, key }: Route): Finding[] {
  if (fact.naming !== "guessed" || key) return [];
  const message = `"${fact.key}" is a guess at what ${label} calls the ${fact.event} event, and a wrong name never fires`;
  return [
    warning(
      "unverified",
      message,
      `Check it in the host's hook editor, and pass --map ${fact.event}=KEY.`,
    ),
  ];
}
