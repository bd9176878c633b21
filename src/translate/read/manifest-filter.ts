// The events and the filter of a hook in hookport.yaml.

import type { Adapter } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventNamed } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { mcpName } from "../../adapters/shared/calls.ts";
import { matches, parseCondition, residueOf, toolsOfKinds } from "../../adapters/shared/filters.ts";
import { distinct } from "../../formats/collections.ts";
import { listed, suggest } from "../../formats/words.ts";
import { eventNames } from "../../ir/event.ts";
import type { Filter, Hook } from "../../ir/hook.ts";
import type { ManifestHook } from "../../ir/manifest.ts";
import type { FilterKind } from "../../ir/tool.ts";

/** Fails, if it can at one of the hook's keys. */
export type Fail = (key: string, message: string, help: string) => never;

export const filterKeys = ["tools", "when", "matcher"] as const;

/** The host whose permission rules `if` takes. */
const ruleHost = (): Facts | undefined =>
  adapters.find(({ facts }) => facts.fields.includes("condition"))?.facts;

export function eventsOf({ on }: ManifestHook, facts: Facts, fail: Fail): EventFact[] {
  return [on ?? fail("name", '"on" is missing', "Name an event, such as before-tool.")]
    .flat()
    .map((name) => {
      const fact = eventNamed(facts, name);
      if (fact) return fact;
      const meant = suggest(name, [...eventNames, ...facts.events.map(({ key }) => key)]);
      const hint = meant ? `Did you mean "${meant}"?` : `Use one of ${eventNames.join(", ")}.`;
      return fail(
        "on",
        `The ${facts.id} protocol has no event "${name}"`,
        meant === name ? "Use a protocol that has it." : hint,
      );
    });
}

/** The shared names of an event's causes, on any host. */
export function sharedCauses(fact: EventFact): string[] {
  const alike = adapters.flatMap(({ facts }) =>
    facts.events.filter(({ event }) => event && event === fact.event),
  );
  return distinct([fact, ...alike].flatMap(({ causes = {} }) => Object.values(causes)));
}

export function checkRule(rule: string, fail: Fail): void {
  const { tool } = parseCondition(rule);
  if (!/^[\w-]+$/.test(tool))
    fail("if", `"${rule}" is not a permission rule`, "Write it as Bash(git push *).");
  const kind = ruleHost()?.tools.find(({ name }) => name === tool)?.kind;
  if (tool !== rule && (kind === "fetch" || kind === "web-search" || kind === "agent")) {
    fail("if", `A rule in brackets never matches a ${tool} call`, "Make the test in the script.");
  }
}

/** A script for an event that is only for some tools would be told nothing of a call of another. */
export function checkReach(
  { tools, mcp }: Filter,
  { facts, readMatcher }: Adapter,
  fact: EventFact,
  fail: Fail,
): void {
  const { matcher } = fact.matcher === "tool" ? readMatcher("", fact) : {};
  if (!matcher) return;
  const isTold = (kind: FilterKind): boolean =>
    matches(
      matcher,
      toolsOfKinds([kind], facts).map(({ name }) => name),
    );
  const isToldOfMcp = matches(matcher, [mcpName(facts, { server: "server", tool: "tool" })]);
  if ((tools ?? mcp) && (tools ?? []).every(isTold) && (!mcp || isToldOfMcp)) return;
  const general = eventNamed(facts, fact.event ?? "")?.key;
  fail(
    "tools",
    `${fact.key} tells a script only of some tools, and this filter is for others too`,
    `Narrow the filter, or write the script for ${general}.`,
  );
}

/** Each key must have an effect on at least one of the hook's events. */
export function checkFilter(
  written: ManifestHook,
  facts: Facts,
  events: EventFact[],
  fail: Fail,
): void {
  const [first, ...others] = filterKeys.filter((key) => written[key] !== undefined);
  if (others.includes("matcher"))
    fail("matcher", `"matcher" and "${first}" both select calls`, "Keep one.");
  const hasTool = events.some(({ matcher }) => matcher === "tool");
  const applies = {
    tools: hasTool,
    if: hasTool,
    when: events.some((fact) => written.when && sharedCauses(fact).length > 0),
    matcher: events.some(({ matcher }) => matcher),
  };
  const idle = (["tools", "if", "when", "matcher"] as const).find(
    (key) => written[key] !== undefined && !applies[key],
  );
  const names = events.map((fact) => fact.event ?? fact.key);
  if (idle) fail(idle, `"${idle}" selects nothing on ${listed(names, "or")}`, "Remove it.");
  if (!written.if) return;
  checkRule(written.if, fail);
  if (written.matcher !== undefined && facts !== ruleHost()) {
    fail(
      "if",
      `"if" and "matcher" are in the syntax of different hosts`,
      'Write "tools" in place of "matcher".',
    );
  }
}

function causeFilter(when: string[], fact: EventFact, fail: Fail): Filter {
  const known = sharedCauses(fact);
  const unknown = when.find((cause) => !known.includes(cause));
  if (unknown) fail("when", `${fact.key} has no cause "${unknown}"`, `Use ${listed(known, "or")}.`);
  return { causes: distinct(when) };
}

function toolFilter(names: string[]): Filter {
  const kinds = names.flatMap((name) => (name === "search" ? ["grep", "glob"] : name));
  const tools = distinct(kinds).filter((name): name is FilterKind => !name.startsWith("mcp:"));
  const mcp = names.flatMap((name) => (name.startsWith("mcp:") ? name.slice("mcp:".length) : []));
  return { tools: tools.length > 0 ? tools : undefined, mcp: mcp.length > 0 ? mcp : undefined };
}

/**
 * A matcher in one host's syntax, as a filter that is yet to be resolved. An empty text is no
 * matcher.
 */
export function writtenFilter(
  text: string,
  adapter: Adapter,
  fact: EventFact,
): Pick<Hook, "filter" | "findings"> {
  const { matcher, condition, finding } = fact.matcher
    ? adapter.readMatcher(text === "*" ? "" : text, fact)
    : {};
  return {
    filter: { residue: residueOf(adapter.facts.id, matcher, condition) },
    findings: finding && [finding],
  };
}

/** The filter on `fact`, which is one of the hook's `events`. */
export function filterOn(
  fact: EventFact,
  events: EventFact[],
  written: ManifestHook,
  adapter: Adapter,
  fail: Fail,
): Pick<Hook, "filter" | "findings"> {
  const { tools, when, matcher = "" } = written;
  // Among several events, `when` is for those whose causes the protocol knows.
  if (when && (events.some(({ causes }) => causes) ? fact.causes : sharedCauses(fact).length > 0)) {
    return { filter: causeFilter(when, fact, fail) };
  }
  const isOnTool = fact.matcher === "tool";
  const base =
    isOnTool && tools ? { filter: toolFilter(tools) } : writtenFilter(matcher, adapter, fact);
  if (isOnTool && tools) checkReach(base.filter, adapter, fact, fail);
  const host = isOnTool && written.if && ruleHost()?.id;
  if (!host || !written.if) return base;
  const own = base.filter.residue?.host === host ? base.filter.residue : undefined;
  return {
    ...base,
    filter: { ...base.filter, residue: { ...own, host, ...parseCondition(written.if) } },
  };
}
