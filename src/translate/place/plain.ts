// Entries that the target runs by itself, in its own protocol.

import type { Adapter, MatcherText } from "../../adapters/adapter.ts";
import type { EventFact, ToolFact } from "../../adapters/facts.ts";
import { timeoutOn } from "../../adapters/facts.ts";
import { hostHookOf } from "../../adapters/index.ts";
import { canDetach } from "../../adapters/shared/bridge-call.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { HostHook, RunOptions } from "../../ir/hook.ts";
import { envOf, isScript } from "../../ir/hook.ts";
import { lossSeverity } from "./gaps.ts";
import { mustHandle } from "./porting.ts";
import type { Route, Routing, Translation } from "./route.ts";

/** The part of a hook's filter that a plain entry cannot hold, if any. */
function lostFilter({ hook, from }: Translation, isExact: boolean): string | undefined {
  const { rule, tool } = hook.filter.residue ?? {};
  if (rule !== tool) return `the condition ${rule}`;
  if (hook.run.once) return '"once"';
  return isExact ? undefined : `the matcher ${hostHookOf(hook).matcher?.text || from.key}`;
}

/** Why an MCP tool's input or answer would mean something else on the target, if it would. */
function mcpMismatch(
  { hook: { action }, source, from, target }: Translation,
  to: EventFact,
  tools: ToolFact[],
): string | undefined {
  if (action.type !== "mcp_tool") return undefined;
  const fields = [...JSON.stringify(action.input ?? {}).matchAll(/\$\{tool_input\.(\w+)/g)].map(
    ([, field = ""]) => field,
  );
  const absent = fields.find((field) =>
    tools.some((tool) => !Object.values(tool.fields).includes(field)),
  );
  if (absent) return `Calls on ${target.label} have no "${absent}" for this handler's input`;
  const grants = to.can.includes("allow") && !from.can.includes("allow");
  return grants
    ? `"allow" grants nothing on ${source.label}, but would on ${target.label}`
    : undefined;
}

/** Why the hook cannot be written as a plain entry, if it cannot. */
function obstacle(
  translation: Translation,
  to: EventFact,
  isExact: boolean,
  tools: ToolFact[],
): Finding | undefined {
  const { target } = translation;
  const { action, run } = translation.hook;
  const help = isScript(action)
    ? "Convert with the bridge, or move this into the script."
    : "Use a command handler, which the bridge can carry.";
  const isSkipped = to.skips?.includes(action.type);
  if (!target.handlers.includes(action.type) || action.type === "module" || isSkipped) {
    const message = `${target.label} ${target.unverified ? "documents" : "has"} no ${action.type} handlers`;
    return warning("handler-missing", isSkipped ? `${message} on ${to.key}` : message, help);
  }
  if (run.shell === "powershell" && !target.fields.includes("shell"))
    return warning("windows-only", `${target.label} cannot be told to use PowerShell`, help);
  const filter = lostFilter(translation, isExact);
  if (filter)
    return warning("filter-not-carried", `${target.label} cannot express ${filter}`, help);
  const mismatch = mcpMismatch(translation, to, tools);
  return mismatch ? warning("reply-not-bridged", mismatch, help) : undefined;
}

/**
 * The target takes an answer that it does not know, such as `ask`, for a failure, which must then
 * block.
 */
const mustFailClosed = ({ hook, from, target }: Translation, to: EventFact): boolean =>
  !isScript(hook.action) &&
  target.fields.includes("failClosed") &&
  guardsTools(to.event) &&
  from.can.includes("ask") &&
  !to.can.includes("ask");

function whatIsLeft(translation: Translation, to: EventFact, tools: ToolFact[]): Finding {
  const {
    hook: { action },
    source,
    target,
  } = translation;
  if (isScript(action)) {
    return warning(
      "port-by-hand",
      `The script must now handle this: ${mustHandle(translation, to, tools)}`,
      "Port it, or convert with the bridge.",
    );
  }
  if (action.type === "prompt") {
    const message = `The prompt gets the payload of ${target.label} as $ARGUMENTS. On ${source.label}, ${source.prompts?.reading}; on ${target.label}, ${target.prompts?.reading}`;
    return warning(
      "reply-not-bridged",
      message,
      "Check the prompt's wording, and try the hook there.",
    );
  }
  const closed = mustFailClosed(translation, to)
    ? "; a failure or a reply that it does not know blocks"
    : "";
  return warning(
    "reply-not-bridged",
    `${target.label} calls this ${action.type} handler itself, with its own payload and rules for the reply${closed}`,
    action.type === "mcp_tool"
      ? `Give ${target.label} the MCP server "${action.server}", and try the hook there.`
      : "Try the hook there.",
  );
}

function plainRun(translation: Translation, to: EventFact, adapter: Adapter): RunOptions {
  const {
    hook: { action, run },
    source,
    from,
    target,
  } = translation;
  const atHome = timeoutOn(source, from, action, { timeout: run.timeout });
  const canHold = guardsTools(to.event) || to.event === "prompt";
  return {
    timeout: run.timeout ?? (atHome === timeoutOn(target, to, action, {}) ? undefined : atHome),
    background: (run.background && canDetach(adapter.protocol, to)) || undefined,
    failClosed:
      mustFailClosed(translation, to) ||
      (run.failClosed && !run.background && canHold) ||
      undefined,
    statusMessage: run.statusMessage,
    windows: target.fields.includes("windows") ? run.windows : undefined,
    shell: target.fields.includes("shell") ? run.shell : undefined,
    env: target.fields.includes("env") ? envOf(run) : undefined,
    jsonOutput: (to.can.includes("context") && from.can.includes("context")) || undefined,
  };
}

function plainMatcher({ fact, selection }: Route, adapter: Adapter): MatcherText {
  if (fact.matcher) return adapter.formatMatcher(selection, fact);
  return {
    exact:
      !selection ||
      (fact.causes !== undefined && selection.names.length === Object.keys(fact.causes).length),
  };
}

/** The hook in the target's terms, unless that would widen or break it. The finding says which. */
export function plainHook(
  translation: Translation,
  { routes, mapping }: Routing,
  adapter: Adapter,
): { hook?: HostHook; finding: Finding } {
  const { hook, from, target } = translation;
  const { name, action } = hook;
  const dropped = (finding: Finding) => ({
    finding: { ...finding, severity: lossSeverity(hook, from) },
  });
  const [first, second] = routes.filter(({ fact }) => fact.event === from.event);
  if (!first)
    return dropped(
      warning(
        "event-missing",
        `${target.label} has no event like ${from.key}`,
        "The bridge can stand in for it.",
      ),
    );
  const { fact: to, selection, key } = first;
  const { text, exact } = plainMatcher(first, adapter);
  const tools = mapping?.tools ?? [];
  const problem = obstacle(
    translation,
    to,
    exact && !(selection && second) && Boolean(mapping?.exact),
    tools,
  );
  if (problem) return dropped(problem);
  const refusal = adapter.refuses?.(action);
  if (refusal)
    return dropped(
      warning("handler-missing", refusal, "Convert with the bridge, or move this into a script."),
    );

  const plain: HostHook = {
    name,
    protocol: target.id,
    on: to.key,
    key,
    matcher: text ? { text, names: [] } : undefined,
    action: action.type === "command" ? { type: "command", command: commandLine(action) } : action,
    ...plainRun(translation, to, adapter),
    extras:
      action.type === "prompt" && guardsTools(to.event)
        ? { handler: target.prompts?.fields }
        : undefined,
  };
  return { hook: plain, finding: whatIsLeft(translation, to, tools) };
}
