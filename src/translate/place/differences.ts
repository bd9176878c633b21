// How a bridged hook can still behave differently. What only some scripts would notice is an
// `info`.

import {
  type EventFact,
  eventOf,
  type Facts,
  shellToolsOf,
  timeoutOf,
} from "../../adapters/facts.ts";
import { hostHookOf } from "../../adapters/index.ts";
import { selectedShells } from "../../adapters/shared/filters.ts";
import { listed } from "../../formats/words.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding, Severity } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import { mustBlock } from "../../ir/hook.ts";
import type { Effect } from "../../ir/verdict.ts";
import { aboutHost, hostQuirks } from "./quirks.ts";
import type { Routing, Translation } from "./route.ts";

const lostEffects: Record<Effect, (host: string, to: EventFact) => Finding> = {
  block: (host, to) => ({
    code: "cannot-block",
    severity: "error",
    message: `The hook runs, but ${host} does not let it block on ${to.event}`,
    help: "If it never blocks, accept this code. Otherwise move the check to before-tool.",
  }),
  ask: (host) =>
    note(
      "ask-becomes-block",
      `"ask" blocks, since hooks on ${host} cannot reliably ask the user`,
      "The model is told that approval is needed.",
    ),
  allow: (host) =>
    note(
      "allow-grants-nothing",
      `"allow" does not skip the approval prompt of ${host}`,
      "Approve such calls in the host's own settings.",
    ),
  rewrite: (host, to) =>
    note(
      "rewrite-becomes-block",
      `A rewrite on ${to.event}${to.serves === "mcp" ? " of MCP calls" : ""} blocks, since ${host} cannot apply it`,
      "The model is told the wanted arguments.",
    ),
  context: (host, to) => ({
    code: "context-lost",
    severity: to.event === "before-tool" || to.serves === "mcp" ? "info" : "warning",
    message: `${host} does not pass ${to.outcomes ? "feedback" : "context"} from ${to.event}${to.serves === "mcp" ? " on MCP tools" : ""} to the model`,
    help: "Put what the model must know in its instructions file.",
  }),
  replace: (host) =>
    note(
      "output-kept",
      `Hooks on ${host} cannot hide a tool's result`,
      "The model gets the replacement beside the result.",
    ),
  halt: (host) =>
    note(
      "halt-weakened",
      `A tool hook cannot end the turn on ${host}, only ask the model to stop`,
      "Block as well, where the call must not run.",
    ),
};

/** For a host whose documents are silent: what may be possible, and what hookport does instead. */
const undocumented: Record<Effect, string> = {
  block: "block on this event, so it may only run",
  ask: 'ask the user, so "ask" blocks',
  allow: 'skip an approval, so "allow" is no objection',
  rewrite: "change a call, so a rewrite blocks",
  context: "give the model context on this event, so none is passed on",
  replace: "hide a tool's result, so it stays",
  halt: "end the turn, so it goes on",
};

function doubts(facts: Facts): Finding[] {
  const { unverified, label, evidence } = facts;
  const help = `Try each hook once on ${label}.`;
  if (unverified) return [aboutHost(warning("unverified", unverified, help))];
  return evidence.checked === "documents"
    ? [
        aboutHost(
          note(
            "unverified",
            `${label} is supported from its documents and others' reports, not from runs`,
            help,
          ),
        ),
      ]
    : [];
}

export function differences(translation: Translation, routing: Routing): Finding[] {
  const { hook, source, from, target } = translation;
  if (source === target) return [];
  const possible = from.can.filter(
    (effect) => effect !== "context" || !source.unverified || hook.run.jsonOutput,
  );
  const effects = hook.run.background
    ? possible.filter((effect) => effect === "context" && !from.can.includes("block"))
    : possible;
  const differs = (message: string | undefined, severity: Severity = "warning"): Finding[] =>
    message
      ? [
          {
            code: "event-differs",
            severity,
            message,
            help: "Check that the hook does not depend on it.",
          },
        ]
      : [];
  // A hook for every tool is seldom about the few that an event serves.
  const losses = [
    ...differs(from.lossElsewhere),
    ...routing.routes.flatMap(({ fact, selection }) =>
      differs(fact.loss, fact.serves && !selection ? "info" : "warning"),
    ),
  ];
  const unchangeable = (effects.includes("rewrite") ? (routing.mapping?.tools ?? []) : []).flatMap(
    ({ name, fixed }) =>
      fixed
        ? note(
            "rewrite-becomes-block",
            `A rewrite of the ${listed(fixed, "or")} of a ${name} call blocks, since ${target.label} cannot apply it`,
            "The model is told why.",
          )
        : [],
  );
  const lost = routing.routes.flatMap(({ fact }) =>
    effects
      .filter(
        (effect) => !fact.can.includes(effect) && (effect !== "halt" || fact.matcher === "tool"),
      )
      .map((effect) => {
        const finding = lostEffects[effect](target.label, fact);
        const message = `It is not documented whether a hook on ${target.label} can ${undocumented[effect]}`;
        return target.unverified ? { ...finding, message } : finding;
      }),
  );
  const byMessage = new Map(lost.map((finding) => [finding.message, finding]));
  return [
    ...byMessage.values(),
    ...unchangeable,
    ...losses,
    ...doubts(source),
    ...doubts(target),
    ...hostQuirks(translation, routing),
  ];
}

function endlessBackground(hook: Hook, source: Facts, target: Facts): Finding[] {
  if (target.background !== "timed" || Number.isFinite(timeoutOf(hook, source))) return [];
  const message = `${target.label} ends a background hook after an hour, and ${source.label} never does`;
  return [
    note("timeout-capped", message, "Have the script leave longer work to a detached process."),
  ];
}

export function cappedTimeout(
  { hook, source, target }: Translation,
  { routes }: Routing,
): Finding[] {
  const fact = routes.find(
    ({ fact: { maxTimeout } }) => maxTimeout && maxTimeout < timeoutOf(hook, source),
  )?.fact;
  if (hook.run.background) return endlessBackground(hook, source, target);
  if (!fact) return [];
  const message = `${target.label} ends a hook on ${fact.event} after ${fact.maxTimeout} s, not ${timeoutOf(hook, source)} s`;
  return [
    {
      code: "timeout-capped",
      severity: "warning",
      message,
      help: "Have the script leave slow work to a detached process.",
    },
  ];
}

export function neededShell({ hook, from }: Translation): Finding[] {
  if (hook.run.shell !== "powershell") return [];
  const result = mustBlock([hook], from.event)
    ? "it blocks every call that it guards"
    : "it is skipped";
  const message = `This hook runs in PowerShell. On a Linux or macOS machine without pwsh, ${result}`;
  return [
    warning(
      "windows-only",
      message,
      "Install PowerShell 7 there, or give the hook a command for those systems.",
    ),
  ];
}

/** For a guard whose own host has a PowerShell tool that it does not cover. */
export function missedPowerShell(hook: Hook, source: Facts, target: Facts): Finding[] {
  const [usual, second] = (guardsTools(eventOf(hook, source)?.event) && shellToolsOf(source)) || [];
  if (!usual || !second) return [];
  const [hasUsual, hasSecond] = selectedShells(hostHookOf(hook), source);
  if (!hasUsual || (hasSecond && hook.run.knowsPowerShell !== false)) return [];
  const message =
    source === target
      ? `On Windows, this guard misses the commands of the ${second.name} tool`
      : `On Windows, PowerShell commands reach this guard as ${usual.name} calls, which it may misread`;
  return [
    note("misses-powershell", message, `Have its matcher and its script take ${second.name} too.`),
  ];
}

export function uncarriedFields({ hook, source, target }: Translation): Finding[] {
  const { handler, group } = hook.native ?? {};
  if (!(handler || group) || source === target) return [];
  const isCarried = (field: string): boolean =>
    field === "name" ||
    (field === "once" && hook.run.once === true) ||
    (field === "sequential" && hook.run.sequential === true);
  const fields = Object.keys({ ...group, ...handler }).filter((field) => !isCarried(field));
  return fields.map((field) =>
    note(
      "field-not-carried",
      `"${field}" is not carried to ${target.label}`,
      `It comes back in a conversion to ${source.label}.`,
    ),
  );
}
