// The filter of a hook that a program gives. What hookport derived from it may be stale, and is
// checked or made anew.

import stableStringify from "fast-json-stable-stringify";
import type { EventFact } from "../../adapters/facts.ts";
import { eventNamed } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { parseCondition, residueOf, selectedTools } from "../../adapters/shared/filters.ts";
import { patternMatcher } from "../../adapters/shared/matchers.ts";
import { hasSharedFields } from "../../adapters/shared/spelling.ts";
import { listed } from "../../formats/words.ts";
import type { Filter, Hook, Residue } from "../../ir/hook.ts";
import { MCP_GLOB } from "../../ir/tool.ts";
import type { Fail } from "./manifest-filter.ts";
import { checkReach, checkRule, sharedCauses, writtenFilter } from "./manifest-filter.ts";
import type { ProjectReader } from "./project.ts";

/** A hook with its event on its protocol's host. */
interface Given {
  hook: Hook;
  fact: EventFact;
  project: ProjectReader;
  fail: Fail;
}

function checkLists({ tools, mcp, causes, agents }: Filter, fact: EventFact, fail: Fail): void {
  const name = fact.event ?? fact.key;
  const help = "Leave it out.";
  if ((tools ?? mcp) && fact.matcher !== "tool")
    fail("filter", `${name} has no tool for "filter" to select`, help);
  if (agents && !fact.event?.startsWith("subagent-"))
    fail("filter", `${name} has no subagent for "filter.agents" to select`, help);
  const known = causes ? sharedCauses(fact) : [];
  const cause = causes?.find((each) => !known.includes(each));
  if (cause !== undefined)
    fail(
      "filter",
      `${name} has no cause "${cause}"`,
      known[0] ? `Use ${listed(known, "or")}.` : help,
    );
  const glob = mcp?.find((each) => !MCP_GLOB.test(each));
  if (glob !== undefined)
    fail(
      "filter",
      `"${glob}" is not an MCP tool`,
      "Write it as SERVER/TOOL, with * as a wildcard.",
    );
  if ([tools, mcp, causes, agents].flatMap((list) => list ?? []).length === 0) {
    fail("filter", '"filter" selects nothing', "Leave the list out to select everything.");
  }
}

function compiledMatcher(residue: Residue, { hook, fact, fail }: Given): Residue | undefined {
  const { host, matcher, pattern, flags } = residue;
  if (matcher === undefined) return undefined;
  // Such a matcher was read from a plugin's code, and has no text to go by.
  const isFromCode = hook.action.type === "module" && (matcher === "" || flags !== undefined);
  if (isFromCode)
    return pattern === undefined
      ? residue
      : residueOf(host, patternMatcher(matcher, pattern, flags));
  const adapter = adapterOf(host);
  const own =
    host === hook.protocol
      ? fact
      : fact.matcher === "tool" && eventNamed(adapter.facts, fact.event ?? "");
  if (!own || (matcher && !own.matcher)) {
    return fail(
      "filter",
      `A matcher of ${host} cannot be tested on ${fact.key}`,
      "Use the filter's other fields.",
    );
  }
  const { filter, findings: [finding] = [] } = writtenFilter(matcher, adapter, own);
  if (finding && !hook.findings) fail("filter", finding.message, finding.help);
  return filter.residue;
}

function compiledRule({ host, rule, tool }: Residue, { fact, fail }: Given): Residue | undefined {
  if (rule === undefined) return undefined;
  const { facts, protocol } = adapterOf(host);
  const takesPermissionRules = facts.fields.includes("condition");
  if (fact.matcher !== "tool" || !(takesPermissionRules || (protocol.meetsRule && tool))) {
    fail("filter", `${host} has no such rules on ${fact.key}`, "Make the test in the script.");
  }
  if (!takesPermissionRules) return { host, rule, tool };
  const condition = parseCondition(rule);
  // One that was read from a file is reported, as in a conversion.
  if (condition.tool !== tool) checkRule(rule, fail);
  return { host, ...condition };
}

/** The hook as it was read, if its filter still says what its entry did. */
function unchanged({ hook, fact, project }: Given): Hook | undefined {
  const { filter, native, protocol } = hook;
  if (native?.matcher === undefined) return undefined;
  const { rule, tool = "" } = filter.residue ?? {};
  const condition = rule === undefined ? undefined : { tool, rule };
  // On some events the matcher's text is the rule.
  const implied =
    native.matcher && adapterOf(protocol).readMatcher(native.matcher.text, fact).condition;
  const residue = residueOf(protocol, native.matcher ?? undefined, implied ?? condition);
  const asRead = project.resolve({ ...hook, filter: { residue } });
  return stableStringify(asRead.filter) === stableStringify(filter) ? asRead : undefined;
}

const sharedFieldsOf = ({ residue: _, ...shared }: Filter): string => stableStringify(shared);

function edited(given: Given): Hook {
  const { hook, fact, project, fail } = given;
  const { filter, native } = hook;
  const withFilter = (next: Filter): Hook =>
    project.resolve({ ...hook, filter: next, native: native && { ...native, matcher: undefined } });
  const matcher = filter.residue && compiledMatcher(filter.residue, given);
  const rule = filter.residue && compiledRule(filter.residue, given);
  if (matcher) {
    const current = withFilter({ residue: { ...matcher, ...rule } });
    if (!hasSharedFields(filter) || sharedFieldsOf(current.filter) === sharedFieldsOf(filter))
      return current;
    fail(
      "filter",
      '"filter.residue.matcher" selects something else than the rest of the filter',
      'Keep either "residue" or the other fields.',
    );
  }
  const current = { ...filter, residue: rule };
  if (hasSharedFields(current)) checkLists(current, fact, fail);
  checkReach(current, adapterOf(hook.protocol), fact, fail);
  if (
    rule &&
    current.tools &&
    !current.mcp &&
    selectedTools(current, adapterOf(rule.host).facts).length === 0
  ) {
    fail(
      "filter",
      `The rule is for ${rule.tool}, which is none of the filter's tools`,
      "Change one of the two.",
    );
  }
  return withFilter(current);
}

export const withCurrentFilter = (given: Given): Hook => unchanged(given) ?? edited(given);
