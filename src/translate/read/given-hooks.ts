// Hooks that a program gives: parsed earlier, perhaps edited since, or built by hand.

import * as z from "zod/mini";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventFact, eventKeyOf, eventOf } from "../../adapters/facts.ts";
import { adapterOf, hostIds } from "../../adapters/index.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { eventNames } from "../../ir/event.ts";
import { isInert } from "../../ir/finding.ts";
import type { Hook, Scope } from "../../ir/hook.ts";
import { hookSchema } from "../../ir/schema.ts";
import { InputError } from "../../ir/source.ts";
import { withCurrentFilter } from "./given-filter.ts";
import { checkFailClosed } from "./manifest.ts";
import type { Fail } from "./manifest-filter.ts";
import type { ProjectReader } from "./project.ts";
import { withScriptTraits } from "./scripts/code.ts";
import type { HookSet } from "./sources.ts";
import { scopeFor } from "./sources.ts";

const HELP = "The fields of a hook are in docs/library.md in the hookport package.";

function describeFault({ issues }: z.core.$ZodError, given: unknown): string {
  // A misspelt key is also a missing one, and the spelling is the cause.
  const issue =
    issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const where = issue.path.join(".");
  if (issue.code === "unrecognized_keys")
    return `There is no field "${[...issue.path, issue.keys[0]].join(".")}"`;
  if (where === "event") return `"event" must be {host, key} or one of ${eventNames.join(", ")}`;
  if (where === "action.type")
    return '"action.type" must be command, http, mcp_tool, prompt, agent or module';
  return describeIssue(issue, given).message;
}

/**
 * How a hook was written, and what was found of its event, count only while its protocol and event
 * stay.
 */
function withCurrentNative(hook: Hook, facts: Facts): Hook {
  const { native, protocol, event } = hook;
  if (!native) return hook;
  const isSameEvent =
    typeof event === "string"
      ? eventFact(facts, native.on)?.event === event
      : native.on === event.key;
  if (native.host === protocol && isSameEvent) return hook;
  const kept = hook.findings?.filter(
    ({ code }) => code !== "unknown-event" && code !== "event-unmapped",
  );
  const moved = { ...hook, native: undefined, findings: kept?.length ? kept : undefined };
  if (native.host !== protocol) return moved;
  return {
    ...moved,
    native: { ...native, on: eventKeyOf(moved, facts), key: undefined, matcher: undefined },
  };
}

function checkAction(
  { action, run, findings }: Hook,
  facts: Facts,
  fact: EventFact,
  fail: Fail,
): void {
  const { id, handlers } = facts;
  // A reader has already reported what its own host would not run.
  if (!findings && (!handlers.includes(action.type) || fact.skips?.includes(action.type))) {
    fail(
      "action",
      `The ${id} protocol has no ${action.type} handlers on ${fact.key}`,
      "Use another protocol.",
    );
  }
  if (action.type === "command" && !action.command.trim())
    fail("action", "The command is empty", "Fill it in.");
  if (run.failClosed) checkFailClosed(facts, fail);
}

function readVariant(
  given: Hook,
  { owner, scope }: Pick<HookSet, "owner" | "scope">,
  project: ProjectReader,
  fail: Fail,
): Hook {
  const { facts } = adapterOf(given.protocol);
  const { event } = given;
  if (given.private && scope === "project") {
    fail(
      "scope",
      "This hook is private",
      'To share it, pass scope: "project" to parse(), which leaves its private variables out.',
    );
  }
  if (typeof event !== "string" && event.host !== facts.id)
    fail("event", `An event of ${event.host} needs a script in its protocol`, HELP);
  const hook = withCurrentNative({ ...given, origin: given.origin ?? owner }, facts);
  const fact = eventOf(hook, facts);
  // Its reader has already said why it goes nowhere.
  if (isInert(hook) || (!fact?.matcher && hook.findings?.some(({ effect }) => effect))) return hook;
  if (!fact)
    return fail(
      "event",
      `The ${facts.id} protocol has no event "${eventKeyOf(hook, facts)}"`,
      "Use a protocol that has it.",
    );
  checkAction(hook, facts, fact, fail);
  const current = withCurrentFilter({ hook, fact, project, fail });
  return given.origin ? current : withScriptTraits(current, project.read);
}

/** One set for each hook. */
export function readGivenHooks(
  options: { hooks: unknown[]; owner?: string; scope?: Scope },
  project: ProjectReader,
): HookSet[] {
  const { hooks, owner, scope } = options;
  // With no hooks, an owner's entries go.
  if (hooks.length === 0)
    return owner ? [{ owner, scope: scope ?? "project", foundOn: [], hooks: [] }] : [];
  const schema = hookSchema(z.enum(hostIds));
  return hooks.map((given, index): HookSet => {
    const fail: Fail = (_, message, help) => {
      throw new InputError(`hooks[${index}]: ${message}`, help);
    };
    const { data, error } = schema.safeParse(given);
    if (!data) return fail("", describeFault(error, given), HELP);
    const {
      owner: ownOwner = "hookport",
      scope: ownScope = "project",
      foundOn,
      overrides,
      ...hook
    } = data;
    const set = { owner: owner ?? ownOwner, scope: scopeFor(ownScope, scope) };
    const variants = Object.entries(overrides ?? {}).map(([host, each]) => [
      host,
      readVariant(each, set, project, fail),
    ]);
    const read = {
      ...readVariant(hook, set, project, fail),
      overrides: overrides && Object.fromEntries(variants),
    };
    return { ...set, foundOn: foundOn ? [foundOn] : [], hooks: [read] };
  });
}
