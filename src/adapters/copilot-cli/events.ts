import { asFields, asText, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import { causeName, type EventFact, runsForCause } from "../facts.ts";
import type { Disk, Protocol, Surroundings } from "../protocol.ts";
import { decodeCall, nativeAgent, sharedAgent } from "../shared/calls.ts";
import { facts, isPascal, pascalNames } from "./facts.ts";

/** Arguments come as an object, as a JSON string in older builds, or as a raw patch. */
export function argumentsOf(given: unknown): Fields {
  if (typeof given !== "string") return asFields(given);
  const parsed = tryParseJson(given) ?? given;
  return typeof parsed === "string" ? { input: parsed } : asFields(parsed);
}

export const rawArguments = ({ kind }: ToolCall, args: Fields): unknown =>
  kind === "patch" ? args.input : args;

/**
 * `my-notes-save` does not show where the server's name ends, but the user's list of servers does.
 */
function servers({ root, home, read }: Surroundings & Disk): string[] {
  const files = [
    `${process.env.COPILOT_HOME ?? `${home}/.copilot`}/mcp-config.json`,
    `${root}/.mcp.json`,
    `${root}/.github/mcp.json`,
  ];
  return [
    "github-mcp-server",
    ...files.flatMap((file) =>
      Object.keys(asFields(asFields(tryParseJson(read(file))).mcpServers)),
    ),
  ];
}

/**
 * A permission request names MCP tools in another way, and shows every change to a file as `edit`
 * with a diff.
 */
function requestedCall({ toolName, toolInput }: Fields, cwd: string): ToolCall {
  const name = asText(toolName) ?? "";
  const args = argumentsOf(toolInput);
  const [, server, tool] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (server && tool) return { kind: "mcp", name, args, input: {}, mcp: [{ server, tool }] };
  if (typeof args.diff !== "string") return decodeCall(facts, toolName, args, cwd);
  const lines = args.diff.slice(args.diff.indexOf("\n@@")).split("\n");
  const side = (sign: string): string =>
    lines
      .flatMap((line) => (line.startsWith(sign) || line.startsWith(" ") ? line.slice(1) : []))
      .join("\n");
  const isNew = /^(create|new) file mode/m.test(args.diff);
  return decodeCall(
    facts,
    isNew ? "create" : "edit",
    { path: args.file_path, file_text: `${side("+")}\n`, old_str: side("-"), new_str: side("+") },
    cwd,
  );
}

/** A search takes one path or a list. */
function usedTool(
  { toolName, toolArgs }: Fields,
  cwd: string,
  around: Surroundings & Disk,
): ToolCall {
  const args = argumentsOf(toolArgs);
  const callWith = (given: Fields): ToolCall =>
    decodeCall(facts, toolName, given, cwd, () => servers(around));
  if (!Array.isArray(args.paths)) return callWith(args);
  const pieces = args.paths.map((paths) => callWith({ ...args, paths }).input);
  return {
    ...callWith({ ...args, paths: args.paths[0] }),
    args,
    pieces: pieces.length > 1 ? pieces : undefined,
  };
}

function decodeResult({ toolResult, error }: Fields, { kind }: ToolCall): ToolResult {
  if (typeof error === "string") return { outcome: "error", text: error };
  const text = asText(asFields(toolResult).textResultForLlm) ?? "";
  const trailer = kind === "shell" ? /\n?<[^\n]* with exit code (\d+)>$/.exec(text) : null;
  const exitCode = trailer ? Number(trailer[1]) : undefined;
  return {
    outcome: exitCode ? "nonzero" : "success",
    exitCode,
    text: text.slice(0, trailer?.index),
    shown: text,
  };
}

/** The PascalCase dialect, in which Copilot CLI calls the entries in Claude Code's file. */
export const isPascalPayload = (payload: Fields): boolean =>
  "hook_event_name" in payload && "timestamp" in payload;

function inCamelCase(payload: Fields): Fields {
  const respelled = (fields: Fields): Fields =>
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [
        key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
        value,
      ]),
    );
  const { tool_name: name, tool_input: toolArgs, tool_result: result } = payload;
  const isPatch = name === pascalNames.apply_patch && "input" in argumentsOf(toolArgs);
  const toolName = isPatch
    ? "apply_patch"
    : (Object.keys(pascalNames).find((native) => pascalNames[native] === name) ?? name);
  return {
    ...payload,
    ...respelled(payload),
    toolName,
    toolArgs,
    toolResult: respelled(asFields(result)),
  };
}

export const decodeEvent: Protocol["decodeEvent"] = (given, around) => {
  const payload = isPascalPayload(given) ? inCamelCase(given) : given;
  const { fact, root } = around;
  const text = (field: string): string | undefined => asText(payload[field]);
  const cwd = text("cwd") || root;
  const agent = text("agentId");
  const cause = text("source") ?? text("trigger") ?? text("notification_type") ?? text("reason");
  const toolCall = (): ToolCall =>
    fact.event === "permission" ? requestedCall(payload, cwd) : usedTool(payload, cwd, around);
  const call = fact.matcher === "tool" ? toolCall() : undefined;
  return {
    session: text("parentAgentId") ?? text("sessionId") ?? "",
    cwd,
    launchedIn: cwd,
    transcript: text("transcriptPath"),
    agent: agent ? { id: agent, type: sharedAgent(facts, text("agentType") ?? "") } : undefined,
    // A subagent's end fires both stop events.
    ownOnly: fact.event === "stop" && agent !== undefined,
    cause: fact.causes?.[cause ?? ""] ?? cause,
    text: text("prompt") ?? text("response") ?? text("message"),
    call,
    result: fact.outcomes && call && decodeResult(payload, call),
    continued: payload.stop_hook_active === true,
  };
};

/** A permission request shows every change to a file as `edit` with a diff. */
function permissionFields({ kind, name, args, input, mcp: [mcp] = [] }: ToolCall): Fields {
  const { path, content = "", oldText = "", newText = content } = input;
  const request = {
    hookName: "permissionRequest",
    toolName: mcp ? `${mcp.server}/${mcp.tool}` : name,
    toolInput: args,
    permissionSuggestions: [],
  };
  if (kind !== "write" && kind !== "edit") return request;
  const diff = `\n@@\n${oldText ? oldText.replace(/^/gm, "-") : ""}\n${newText.replace(/^/gm, "+")}`;
  return { ...request, toolName: "edit", toolInput: { file_path: path, diff } };
}

function toolFields(call: ToolCall, result: ToolResult | undefined, fact: EventFact): Fields {
  if (fact.event === "permission") return permissionFields(call);
  const shown =
    call.kind === "shell"
      ? `${result?.text.trimEnd()}\n<shellId: 0 completed with exit code ${result?.exitCode ?? 0}>`
      : result?.text;
  const outcome =
    result?.outcome === "error"
      ? { error: result.text }
      : result && { toolResult: { resultType: "success", textResultForLlm: shown } };
  const args = rawArguments(call, call.args);
  return isPascal(fact)
    ? { toolName: pascalNames[call.name] ?? call.name, toolInput: args, ...outcome }
    : { toolName: call.name, toolArgs: args, ...outcome };
}

const snakeCase = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      key === "toolResult" ? snakeCase(asFields(value)) : value,
    ]),
  );

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, hook }) => {
  const { call, result, agent, text = "", transcript: transcriptPath = "" } = hookEvent;
  if (result && !fact.outcomes?.includes(result.outcome)) return undefined;
  const cause = causeName(fact, hookEvent.cause);
  const stop = {
    transcriptPath,
    stopReason: "end_turn",
    stop_hook_active: hookEvent.continued ?? false,
  };
  const agentType = agent && nativeAgent(facts, agent.type);
  const own: Record<string, Fields> = {
    "session-start": { source: cause },
    "session-end": { reason: cause },
    "before-compact": { transcriptPath, trigger: cause },
    notification: { notification_type: cause, message: text },
    prompt: { prompt: text },
    stop,
    "subagent-start": { transcriptPath, agentName: agentType },
    "subagent-stop": { ...stop, agentName: agentType, response: text },
  };
  if (fact.event === "session-start" && !runsForCause(hook, fact, hookEvent.cause))
    return undefined;
  const fields = {
    sessionId: hookEvent.session,
    timestamp: Date.now(),
    cwd: hookEvent.cwd,
    ...own[fact.event ?? ""],
    ...(call && toolFields(call, result, fact)),
    ...(agent && { agentId: agent.id, agentType }),
  };
  return isPascal(fact) && fact.event !== "permission"
    ? { hook_event_name: fact.key, ...snakeCase(fields), timestamp: new Date().toISOString() }
    : fields;
};
