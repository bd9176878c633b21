// Entries that the target runs by itself, in its own protocol.
import type { Adapter } from "../../adapters/adapter.ts";
import { type EventFact, type ToolFact, timeoutOf } from "../../adapters/facts.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import { listed } from "../../formats/words.ts";
import { guardsTools } from "../../ir/event.ts";
import { envOf, type Hook, isScript } from "../../ir/hook.ts";
import type { FilterMapping } from "./filter-mapping.ts";
import { lossSeverity, type Note, type Routing, type Translation } from "./route.ts";

function mustHandle({ hook, source, from, target }: Translation, to: EventFact, tools: ToolFact[]): string {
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
  const [folder, theirs] = [hook.cwd ?? ".", target.process.folder?.project ?? "."];
  const needed = Object.keys({ ...hook.plugin?.options, ...(!target.fields.includes("env") && envOf(hook)) });
  const items = [
    folder !== theirs && `it runs in ${theirs === "." ? "the project" : theirs}, not in ${folder === "." ? "the project" : folder}`,
    needed.length > 0 && `${listed(needed)} must be set`,
    hook.failClosed && !target.fields.includes("failClosed") && "a failure no longer blocks by a setting",
    tools.some((tool) => !isFamiliar(tool)) && `calls arrive as ${listed(tools.filter((tool) => !isFamiliar(tool)).map(shape), "or")}`,
    unset.length > 0 && `${listed(unset)} ${unset.length > 1 ? "are" : "is"} not set`,
    String(source.process.shell) !== String(target.process.shell) && `the shell is ${target.process.shell[0]}`,
    source.process.pipes && !target.process.pipes && "/dev/stdin cannot be opened",
    lost.length > 0 && `an answer cannot ${listed(lost, "or")}`,
    String(from.outcomes) !== String(to.outcomes) && `it runs on the outcomes ${listed(to.outcomes ?? [])}`,
    from.event === "stop" && source.stopRounds && !target.stopRounds && "nothing caps the rounds of a stop gate",
    `its payload and its answer must be in the form of ${target.label}`,
  ];
  return items.filter(Boolean).join("; ");
}

/** Why the hook cannot be written as a plain entry, if it cannot. */
function obstacle(
  { hook, source, from, target }: Translation,
  to: EventFact,
  isExact: boolean,
  reach?: FilterMapping,
): Omit<Note, "severity"> | undefined {
  const { action } = hook;
  const help = isScript(action)
    ? "Convert with the bridge, or move this into the script."
    : "Use a command handler, which the bridge can carry.";
  if (!target.handlers.includes(action.type) || action.type === "module" || to.skips?.includes(action.type)) {
    return {
      code: "handler-missing",
      message: `${target.label} ${target.unverified ? "documents" : "has"} no ${action.type} handlers${to.skips?.includes(action.type) ? ` on ${to.key}` : ""}`,
      help,
    };
  }
  const rule = hook.condition && hook.condition.rule !== hook.condition.tool && `the condition ${hook.condition.rule}`;
  const filter = rule || (hook.once && '"once"') || (!isExact && `the matcher ${hook.matcher?.text || hook.on}`);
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

/** The hook in the target's terms, unless that would widen or break it. */
export function plainHook(translation: Translation, { routes, reach }: Routing, adapter: Adapter): { hook?: Hook; note: Note } {
  const { hook, source, from, target } = translation;
  const { fact: to, selection, key } = routes.find(({ fact }) => fact.event === from.event) ?? {};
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
  const coversCauses = !selection || (to.causes !== undefined && selection.names.length === Object.keys(to.causes).length);
  const { text, exact } = to.matcher ? adapter.formatMatcher(selection, to) : { text: undefined, exact: coversCauses };
  const isSplit = selection && routes.filter(({ fact }) => fact.event === from.event).length > 1;
  const problem = obstacle(translation, to, exact && !isSplit && Boolean(reach?.exact), reach);
  if (problem) return { note: { ...problem, severity } };

  const { action } = hook;
  const refusal = adapter.refuses?.(action);
  if (refusal)
    return { note: { code: "handler-missing", severity, message: refusal, help: "Convert with the bridge, or move this into a script." } };
  // The target takes an answer that it does not know, such as `ask`, for a failure.
  const closes =
    !isScript(action) &&
    target.fields.includes("failClosed") &&
    guardsTools(to.event) &&
    from.can.includes("ask") &&
    !to.can.includes("ask");
  const [timeout, usual] = [
    timeoutOf({ ...hook, background: false }, source),
    timeoutOf({ ...hook, on: to.key, timeout: undefined, background: false }, target),
  ];
  const plain: Hook = {
    name: hook.name,
    protocol: target.id,
    on: to.key,
    key,
    matcher: text ? { text, names: [] } : undefined,
    action: action.type === "command" ? { type: "command", command: commandLine(action) } : action,
    timeout: hook.timeout ?? (timeout === usual ? undefined : timeout),
    background: (hook.background && target.background && !adapter.alwaysWaits?.(to)) || undefined,
    failClosed: closes || (hook.failClosed && !hook.background && (guardsTools(to.event) || to.event === "prompt")) || undefined,
    statusMessage: hook.statusMessage,
    env: target.fields.includes("env") ? envOf(hook) : undefined,
    jsonOutput: to.can.includes("context") && from.can.includes("context") ? true : undefined,
    extras: action.type === "prompt" && guardsTools(to.event) ? { handler: target.prompts?.fields } : undefined,
  };
  if (action.type === "prompt") {
    const message = `The prompt gets the payload of ${target.label} as $ARGUMENTS. On ${source.label}, ${source.prompts?.reading}; on ${target.label}, ${target.prompts?.reading}`;
    return {
      hook: plain,
      note: { code: "reply-not-bridged", severity: "warning", message, help: "Check the prompt's wording, and try the hook there." },
    };
  }
  const note: Note = isScript(action)
    ? {
        code: "port-by-hand",
        severity: "warning",
        message: `The script must now handle this: ${mustHandle(translation, to, reach?.tools ?? [])}`,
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
