// How hosts differ in ways that only some scripts notice. Each is said once, of the host.

import type { EventFact, Facts } from "../../adapters/facts.ts";
import { losesDashes, roundsOf } from "../../adapters/facts.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding } from "../../ir/finding.ts";
import { note } from "../../ir/finding.ts";
import type { Routing, Translation } from "./route.ts";

/** Marks a finding that is about a host and not the hook, and so is said once. */
export const aboutHost = (finding: Finding): Finding => ({ ...finding, hooks: [] });

const differs = (message: string | undefined | false | 0, help: string): Finding[] =>
  message ? [aboutHost(note("host-differs", message, help))] : [];

function ofGuards({ hook, source, from, target }: Translation, { mapping }: Routing): Finding[] {
  if (!mapping || !guardsTools(from.event) || hook.run.background) return [];
  const reads = ({ tools }: Facts): boolean => tools.some(({ kind }) => kind === "read");
  const missesReads =
    mapping.selection &&
    mapping.tools.some(({ kind }) => kind === "shell") &&
    reads(target) &&
    !reads(source);
  return [
    ...mapping.tools.flatMap(({ caveat }) =>
      differs(caveat, "Have the guard refuse interactive shells if that matters."),
    ),
    ...differs(
      missesReads &&
        `${target.label} reads files with a tool of its own, which a shell guard does not see`,
      "Deny secret files in that host's own settings as well.",
    ),
  ];
}

function ofMcpNames({ source, from, target }: Translation, { mapping }: Routing): Finding[] {
  const seesByWildcard =
    from.matcher === "tool" &&
    (mapping?.selection?.mcp.some((glob) => /^(\*|[^*]+\*)$/.test(glob)) ?? true);
  return differs(
    seesByWildcard &&
      losesDashes(target) &&
      !losesDashes(source) &&
      `MCP names reach scripts with "_" for "-", unless the matcher spells them out`,
    "Have scripts that compare MCP names accept both.",
  );
}

function ofContext({ from, target }: Translation, { routes }: Routing): Finding[] {
  const limit =
    from.can.includes("context") && routes.find(({ fact }) => fact.contextLimit)?.fact.contextLimit;
  return differs(
    limit &&
      `${target.label} takes ${limit} characters of context at a time on some events; the model gets more as a file, and at later calls`,
    "Keep what the model must know short.",
  );
}

/**
 * A variable that the source sets for one event is a file to write to, which the bridge only
 * pretends to have.
 */
function ofVariables({ source, from, target }: Translation): Finding[] {
  const [name] =
    Object.entries(source.process.variables).find(
      ([, meaning]) => typeof meaning === "object" && meaning.on === from.key,
    ) ?? [];
  return differs(
    name && `What a script writes to $${name} is discarded`,
    `Set such variables before starting ${target.label}.`,
  );
}

function ofStops({ hook, source, from, target }: Translation): Finding[] {
  if (from.event !== "stop") return [];
  const help = "Have the gate give up by itself.";
  const cap = !target.fields.includes("rounds") && target.stopRounds?.cap;
  const losesCount = source.stopRounds?.counted === "in a row" && !target.showsWork;
  return [
    ...differs(
      cap &&
        cap < roundsOf(hook.run, source) &&
        `${target.label} gives up after ${cap} refused stops`,
      help,
    ),
    ...differs(
      losesCount &&
        `On ${target.label}, tool use does not start a stop gate's ${source.stopRounds?.cap} rounds anew`,
      help,
    ),
  ];
}

function ofResuming({ from, target }: Translation, { routes }: Routing): Finding[] {
  const resumes = ({ causes = {} }: EventFact): boolean => Object.values(causes).includes("resume");
  const isLost =
    from.event === "session-start" && resumes(from) && !routes.some(({ fact }) => resumes(fact));
  return differs(
    isLost && `${target.label} runs no hook when a session is resumed`,
    "Put lasting context in its instructions file.",
  );
}

export function hostQuirks(translation: Translation, routing: Routing): Finding[] {
  return [
    ...differs(
      "A transcript that a script opens is in the running host's own format, or missing",
      "Check scripts that parse it.",
    ),
    ...routing.routes.flatMap(({ fact }) =>
      differs(fact.caveat, "Check that the hook does not depend on it."),
    ),
    ...[ofGuards, ofMcpNames, ofContext, ofVariables, ofStops, ofResuming].flatMap((quirks) =>
      quirks(translation, routing),
    ),
  ];
}
