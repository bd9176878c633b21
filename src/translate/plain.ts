// Entries that the target runs by itself, in its own protocol.
import type { Adapter } from "../adapters/adapter.ts";
import { type EventFact, type ToolFact, timeoutOf } from "../adapters/facts.ts";
import { guardsTools } from "../ir/event.ts";
import type { Action, Hook } from "../ir/hook.ts";
import type { Reach } from "./reach.ts";
import { type Crossing, listed, lossSeverity, type Note, type Routing } from "./route.ts";
import { shellWord } from "./shell.ts";

function mustHandle({ hook, source, from, target }: Crossing, to: EventFact, tools: ToolFact[]): string {
  const shape = ({ name, fields }: ToolFact): string => `${name} {${Object.values(fields).join(", ")}}`;
  const isFamiliar = (tool: ToolFact): boolean =>
    source.tools.some(
      ({ name, fields }) => name === tool.name && Object.values(tool.fields).every((field) => Object.values(fields).includes(field)),
    );
  const unset = Object.entries(source.process.variables)
    .filter(([name, meaning]) =>
      /^plugin/.test(String(meaning)) ? hook.plugin : meaning === "root" && !(name in target.process.variables),
    )
    .map(([name]) => `$${name}`);
  const lost = from.can.filter((effect) => !to.can.includes(effect));
  const items = [
    tools.some((tool) => !isFamiliar(tool)) && `calls arrive as ${listed(tools.filter((tool) => !isFamiliar(tool)).map(shape), "or")}`,
    unset.length > 0 && `${listed(unset)} ${unset.length > 1 ? "are" : "is"} not set`,
    String(source.process.shell) !== String(target.process.shell) && `the shell is ${target.process.shell[0]}`,
    source.process.pipes && !target.process.pipes && "/dev/stdin cannot be opened",
    lost.length > 0 && `an answer cannot ${listed(lost, "or")}`,
    String(from.outcomes) !== String(to.outcomes) && `it runs on the outcomes ${listed(to.outcomes ?? [])}`,
    from.event === "stop" && source.stopRounds && !target.stopRounds && "nothing caps the rounds of a stop gate",
    `an answer that is not exactly in the form of ${target.label} is ignored`,
  ];
  return items.filter(Boolean).join("; ");
}

/** Why the hook cannot be written as a plain entry, if it cannot. */
function obstacle({ hook, source, from, target }: Crossing, to: EventFact, reach?: Reach): Omit<Note, "severity"> | undefined {
  const { action } = hook;
  const bridgeable = action.type === "command" || action.type === "http";
  const help = bridgeable ? "Convert with the bridge, or move this into the script." : "Use a command handler, which the bridge can carry.";
  if (!target.handlers.includes(action.type) || to.skips?.includes(action.type)) {
    return {
      code: "handler-missing",
      message: `${target.label} has no ${action.type} handlers${to.skips?.includes(action.type) ? ` on ${to.key}` : ""}`,
      help,
    };
  }
  const rule = hook.condition && hook.condition.rule !== hook.condition.tool && `the condition ${hook.condition.rule}`;
  const filter = rule || (hook.once && '"once"') || (!reach?.exact && `the matcher ${hook.matcher?.text}`);
  if (filter) return { code: "filter-not-carried", message: `${target.label} cannot express ${filter}`, help };
  if (action.type !== "mcp_tool") return undefined;
  const fields = [...JSON.stringify(action.input ?? {}).matchAll(/\$\{tool_input\.(\w+)/g)].map(([, field]) => field ?? "");
  const absent = fields.find((field) => reach?.tools.some((tool) => !Object.values(tool.fields).includes(field)));
  if (absent) return { code: "reply-not-bridged", message: `Calls on ${target.label} have no "${absent}" for this handler's input`, help };
  const grants = to.can.includes("allow") && !from.can.includes("allow");
  return grants
    ? { code: "reply-not-bridged", message: `"allow" grants nothing on ${source.label}, but would on ${target.label}`, help }
    : undefined;
}

function withoutArgs(action: Action): Action {
  if (action.type !== "command" || !action.args) return action;
  const word = (text: string): string =>
    text
      .split(/(\$\{[A-Z_]+_(?:DIR|ROOT|DATA)\})/)
      .map((part, index) => (index % 2 ? `"${part}"` : part && shellWord(part)))
      .join("") || "''";
  return { type: "command", command: [action.command, ...action.args].map(word).join(" ") };
}

/** The hook in the target's terms, unless that would widen or break it. */
export function plainHook(crossing: Crossing, { routes, reach }: Routing, adapter: Adapter): { hook?: Hook; note: Note } {
  const { hook, source, from, target } = crossing;
  const { fact: to, selection } = routes.find(({ fact }) => fact.event === from.event) ?? {};
  const severity = lossSeverity(hook, from);
  if (!to)
    return {
      note: {
        code: "event-missing",
        severity,
        message: `${target.label} has no event like ${from.key}`,
        help: "The bridge can stand in for it.",
      },
    };
  const problem = obstacle(crossing, to, reach);
  if (problem) return { note: { ...problem, severity } };

  const isScript = hook.action.type === "command" || hook.action.type === "http";
  // The target takes an answer that it does not know, such as `ask`, for a failure.
  const closes = !isScript && guardsTools(to.event) && from.can.includes("ask") && !to.can.includes("ask");
  const [timeout, usual] = [
    hook.timeout ?? from.timeout ?? source.timeout,
    timeoutOf({ ...hook, on: to.key, timeout: undefined, background: false }, target),
  ];
  const plain: Hook = {
    name: hook.name,
    protocol: target.id,
    on: to.key,
    matcher: selection && to.matcher && { text: adapter.formatMatcher(selection), names: [] },
    action: withoutArgs(hook.action),
    timeout: hook.timeout ?? (timeout === usual ? undefined : timeout),
    background: (hook.background && target.background && !to.foregroundOnly) || undefined,
    failClosed: closes || (hook.failClosed && !hook.background && (guardsTools(to.event) || to.event === "prompt")) || undefined,
    statusMessage: hook.statusMessage,
  };
  const note: Note = isScript
    ? {
        code: "port-by-hand",
        severity: "warning",
        message: `The script must now handle this: ${mustHandle(crossing, to, reach?.tools ?? [])}`,
        help: "Port it, or convert with the bridge.",
      }
    : {
        code: "reply-not-bridged",
        severity: "warning",
        message: `${target.label} calls this ${hook.action.type} handler itself, with its own payload and rules for the reply${closes ? "; a failure or a reply that it does not know blocks" : ""}`,
        help:
          hook.action.type === "mcp_tool"
            ? `Give ${target.label} the MCP server "${hook.action.server}", and try the hook there.`
            : "Try the hook there.",
      };
  return { hook: plain, note };
}
