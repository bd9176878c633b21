// Hooks that a program gives: parsed earlier, perhaps edited since, or built by hand.

import stableStringify from "fast-json-stable-stringify";
import * as z from "zod/mini";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventFact, eventKeyOf, eventNamed, eventOf } from "../../adapters/facts.ts";
import { adapterOf, hostIds } from "../../adapters/index.ts";
import { parseCondition, residueOf } from "../../adapters/shared/filters.ts";
import { hasSharedFields } from "../../adapters/shared/spelling.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { listed } from "../../formats/words.ts";
import { eventNames } from "../../ir/event.ts";
import { isInert } from "../../ir/finding.ts";
import type { Filter, Hook, Residue, Scope } from "../../ir/hook.ts";
import { hookSchema } from "../../ir/schema.ts";
import { InputError } from "../../ir/source.ts";
import { sharedCauses, writtenFilter } from "./manifest-filter.ts";
import type { ProjectReader } from "./project.ts";
import { withDetaching } from "./scripts/code.ts";
import type { HookSet } from "./sources.ts";

const HELP = "The fields of a hook are in docs/library.md in the hookport package.";

/** The schema of the IR, for the hosts of this release. */
export const publicHookSchema = () => hookSchema(z.enum(hostIds));

function validated(
  given: unknown,
  schema: ReturnType<typeof publicHookSchema>,
  fail: (message: string, help?: string) => never,
): Hook {
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  // A misspelt key is also a missing one, and the spelling is the cause.
  const issue =
    error.issues.find(({ code }) => code === "unrecognized_keys") ??
    (error.issues[0] as z.core.$ZodIssue);
  const where = issue.path.join(".");
  if (issue.code === "unrecognized_keys")
    return fail(`There is no field "${[...issue.path, issue.keys[0]].join(".")}"`);
  if (where === "event")
    return fail(`"event" must be {host, key} or one of ${eventNames.join(", ")}`);
  if (where === "action.type")
    return fail('"action.type" must be command, http, mcp_tool, prompt, agent or module');
  return fail(describeIssue(issue, given).message);
}

type Fail = Parameters<typeof validated>[2];

/** How a hook was written counts only while it still agrees with its protocol and event. */
function currentNative({ native, protocol, event }: Hook, facts: Facts): Hook["native"] {
  if (native?.host !== protocol) return undefined;
  const isSameEvent =
    typeof event === "string"
      ? eventFact(facts, native.on)?.event === event
      : native.on === event.key;
  if (isSameEvent) return native;
  const on = typeof event === "string" ? (eventNamed(facts, event)?.key ?? event) : event.key;
  return { ...native, on, key: undefined, matcher: undefined };
}

function checkShared(
  { tools, mcp, causes, agents, residue }: Filter,
  fact: EventFact,
  fail: Fail,
): void {
  const name = fact.event ?? fact.key;
  if ((tools ?? mcp) && fact.matcher !== "tool") fail(`${name} has no tool for "filter" to select`);
  if (agents && !fact.event?.startsWith("subagent-"))
    fail(`${name} has no subagent for "filter.agents" to select`);
  const known = causes && sharedCauses(fact);
  const unknown = causes?.find((cause) => !known?.includes(cause));
  if (unknown)
    fail(
      `${name} has no cause "${unknown}"`,
      known?.length ? `Use ${listed(known, "or")}.` : undefined,
    );
  const lists = [tools, mcp, causes, agents].filter((list) => list !== undefined);
  if (lists.length > 0 && lists.flat().length === 0 && residue?.matcher === undefined) {
    fail('"filter" selects nothing', "Leave the list out to select everything.");
  }
}

/** Works a residue out anew from its texts, which may have been edited. A plugin's has none to go by. */
function compiled(residue: Residue, hook: Hook, fact: EventFact, fail: Fail): Residue | undefined {
  const { host, matcher, rule } = residue;
  if (hook.action.type === "module") return residue;
  const adapter = adapterOf(host);
  const own =
    host === hook.protocol
      ? fact
      : fact.matcher === "tool" && eventNamed(adapter.facts, fact.event ?? "");
  if (!own)
    return fail(
      `A residue of ${host} cannot be tested on ${fact.key}`,
      "Use the filter's other fields.",
    );
  if (matcher && !own.matcher) fail(`${own.key} takes no matcher`);
  const { filter, findings } = writtenFilter(matcher ?? "", adapter, own);
  if (findings?.[0] && !hook.findings) fail(findings[0].message, findings[0].help);
  if (rule === undefined || rule === filter.residue?.rule) return filter.residue;
  if (!adapter.facts.fields.includes("condition") || own.matcher !== "tool")
    fail(`${host} has no such rules on ${own.key}`);
  return { ...filter.residue, host, ...parseCondition(rule) };
}

const sharedFieldsOf = ({ residue: _, ...shared }: Filter): string => stableStringify(shared);

function withCurrentFilter(hook: Hook, fact: EventFact, project: ProjectReader, fail: Fail): Hook {
  const { filter, native, protocol } = hook;
  const resolved = (residue?: Residue): Hook =>
    project.resolve({
      ...hook,
      filter: { residue },
      native: native && { ...native, matcher: undefined },
    });
  const condition =
    filter.residue?.rule === undefined
      ? undefined
      : { tool: filter.residue.tool ?? "", rule: filter.residue.rule };
  if (native?.matcher !== undefined && filter.residue?.matcher === undefined) {
    const asWritten = resolved(residueOf(protocol, native.matcher ?? undefined, condition));
    if (stableStringify(asWritten.filter) === stableStringify(filter)) return asWritten;
  }
  if (!filter.residue && hasSharedFields(filter)) return { ...resolved(), filter };
  const residue = compiled(filter.residue ?? { host: protocol }, hook, fact, fail);
  if (!hasSharedFields(filter))
    return resolved(filter.residue || hook.action.type !== "module" ? residue : undefined);
  if (filter.residue?.matcher === undefined)
    return { ...resolved(), filter: { ...filter, residue } };
  const current = resolved(residue);
  if (sharedFieldsOf(current.filter) === sharedFieldsOf(filter)) return current;
  return fail(
    `"filter.residue.matcher" selects something else than the rest of the filter`,
    "Remove the one that you have not changed.",
  );
}

function readVariant(given: Hook, owner: string, project: ProjectReader, fail: Fail): Hook {
  const { facts } = adapterOf(given.protocol);
  const { event, action } = given;
  if (typeof event !== "string" && event.host !== facts.id)
    fail(`An event of ${event.host} needs a script in its protocol`);
  const hook = { ...given, native: currentNative(given, facts), origin: given.origin ?? owner };
  const fact = eventOf(hook, facts);
  // Its reader has already said why it goes nowhere.
  if (hook.findings?.some(({ effect }) => effect) && (!fact || isInert(hook) || !fact.matcher))
    return hook;
  if (!fact)
    return fail(
      `The ${facts.id} protocol has no event "${eventKeyOf(hook, facts)}"`,
      "Use a protocol that has it.",
    );
  if (
    !hook.findings &&
    (!facts.handlers.includes(action.type) || fact.skips?.includes(action.type))
  ) {
    fail(
      `The ${facts.id} protocol has no ${action.type} handlers on ${fact.key}`,
      "Use another protocol.",
    );
  }
  if (action.type === "command" && !action.command.trim()) fail("The command is empty");
  if (hook.run.failClosed && !facts.fields.includes("failClosed")) {
    fail(
      `The ${facts.id} protocol has no way to block on a failure`,
      "Have the script catch its own errors.",
    );
  }
  checkShared(hook.filter, fact, fail);
  const current = withCurrentFilter(hook, fact, project, fail);
  return given.origin ? current : withDetaching(current, project.read);
}

/** One set for each hook. */
export function readGivenHooks(
  options: { hooks: unknown[]; owner?: string; scope?: Scope },
  project: ProjectReader,
): HookSet[] {
  const schema = publicHookSchema();
  const sets = options.hooks.map((given, index): HookSet => {
    const fail: Fail = (message, help = HELP) => {
      throw new InputError(`hooks[${index}]: ${message}`, help);
    };
    const {
      owner: own = "hookport",
      scope = "project",
      foundOn,
      overrides,
      ...hook
    } = validated(given, schema, fail);
    if (scope !== "project" && options.scope === "project") {
      fail(
        `This ${scope} hook is private`,
        'To share it, pass scope: "project" to parse(), which leaves its private variables out.',
      );
    }
    const owner = options.owner ?? own;
    const variants = Object.entries(overrides ?? {}).map(([host, each]) => [
      host,
      each && readVariant(each, owner, project, fail),
    ]);
    return {
      owner,
      scope: scope === "project" ? (options.scope ?? scope) : scope,
      foundOn: foundOn ? [foundOn] : [],
      hooks: [
        {
          ...readVariant(hook, owner, project, fail),
          overrides: overrides && Object.fromEntries(variants),
        },
      ],
    };
  });
  // With no hooks, an owner's entries go.
  return sets.length === 0 && options.owner
    ? [{ owner: options.owner, scope: options.scope ?? "project", foundOn: [], hooks: [] }]
    : sets;
}
