import { resolve } from "node:path";
import { asFields, asList, asText, tryParseJson } from "../../formats/values.ts";
import type { HookEvent } from "../../ir/event.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import { causeName, type EventFact, runsForCause } from "../facts.ts";
import type { Disk, Protocol, Surroundings } from "../protocol.ts";
import { decodeCall, nativeAgent, sharedAgent, textOf } from "../shared/calls.ts";
import { facts } from "./facts.ts";

/** Some fields hold JSON inside a string. */
const unpacked = (value: unknown): unknown =>
  typeof value === "string" ? (tryParseJson(value) ?? value) : value;

function decodeToolCall(payload: Fields, fact: EventFact, cwd: string): ToolCall {
  const args = asFields(unpacked(payload.tool_input));
  if (fact.serves !== "mcp")
    return decodeCall(
      facts,
      payload.tool_name,
      "path" in args ? { file_path: args.path, ...args } : args,
      cwd,
    );
  const server = asText(payload.mcp_server_name);
  const tool = asText(payload.tool_name);
  if (!server || !tool) throw new Error("the payload names no MCP server and tool");
  return { kind: "mcp", name: `MCP:${tool}`, args, input: {}, mcp: [{ server, tool }] };
}

function decodeResult(
  { tool_output, result_json, error_message }: Fields,
  { kind }: ToolCall,
): ToolResult {
  if (typeof error_message === "string")
    return kind === "shell"
      ? { outcome: "nonzero", text: error_message, exitCode: 1 }
      : { outcome: "error", text: error_message };
  const { output, stdout, content, exitCode } = asFields(unpacked(tool_output ?? result_json));
  return {
    outcome: "success",
    text: textOf(output ?? stdout ?? content ?? tool_output),
    exitCode: typeof exitCode === "number" ? exitCode : undefined,
  };
}

/** On Windows the editor spells folders as `/c:/a`. */
function folderOf(
  { tool_name, tool_input, cwd, workspace_roots }: Fields,
  { root, nativePath }: Surroundings & Disk,
): string {
  const shell = tool_name === "Shell" ? asFields(unpacked(tool_input)) : {};
  return resolve(
    nativePath(asText(cwd) || asText(asList(workspace_roots)[0]) || root),
    nativePath(asText(shell.working_directory) || asText(shell.cwd) || "."),
  );
}

const impliedCauses: Record<string, string> = { sessionStart: "startup", sessionEnd: "other" };

export const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const { fact } = around;
  const text = (field: string): string | undefined => asText(payload[field]);
  const cwd = folderOf(payload, around);
  const call =
    fact.matcher === "tool"
      ? { ...decodeToolCall(payload, fact, cwd), id: text("tool_use_id") }
      : undefined;
  const isCutShort =
    (text("status") ?? "completed") !== "completed" || payload.failure_type === "permission_denied";
  return {
    session: text("conversation_id") ?? text("session_id") ?? "",
    cwd,
    // An MCP call comes again on the event that tells its server.
    ownOnly: (fact.serves === "others" && call?.kind === "mcp") || isCutShort,
    transcript: text("transcript_path"),
    model: text("model"),
    turn: text("generation_id"),
    agent:
      fact.matcher === "agent"
        ? { id: text("subagent_id") ?? "", type: sharedAgent(facts, text("subagent_type") ?? "") }
        : undefined,
    cause: impliedCauses[fact.key] ?? text("trigger"),
    text: text("prompt") ?? text("summary"),
    call,
    result: fact.outcomes && call && decodeResult(payload, call),
    continued: Number(payload.loop_count) > 0,
  };
};

/** Cursor shows an edit as a write of the whole new file. */
function shownArguments(
  { name, args, input }: ToolCall,
  isDone: boolean,
  read: Disk["read"],
): Fields {
  const { path = "", oldText, newText = "", replaceAll } = input;
  if (name !== "Write" || !oldText) return args;
  const file = read(path);
  if (isDone) return { ...args, content: file };
  return file.includes(oldText)
    ? { ...args, content: file[replaceAll ? "replaceAll" : "replace"](oldText, () => newText) }
    : args;
}

function wouldRun(hook: Hook, fact: EventFact, { result, agent, cause }: HookEvent): boolean {
  if (result) return fact.outcomes?.includes(result.outcome) ?? false;
  return fact.event === "session-start"
    ? runsForCause(hook, fact, cause)
    : fact.event !== "prompt" || !agent;
}

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, hook, root, read }) => {
  const { call, result, agent, text = "", cwd, cause } = hookEvent;
  const {
    command = "",
    path = "",
    content = "",
    oldText = "",
    newText = content,
  } = call?.input ?? {};
  if (!wouldRun(hook, fact, hookEvent)) return undefined;

  const [mcp] = call?.mcp ?? [];
  const tool = {
    tool_name: call?.name,
    tool_input: call && shownArguments(call, result !== undefined, read),
    tool_use_id: call?.id ?? "",
    cwd,
  };
  const mcpTool = {
    tool_name: mcp?.tool,
    tool_input: JSON.stringify(call?.args),
    mcp_server_name: mcp?.server,
  };
  const subagent = { subagent_type: nativeAgent(facts, agent?.type ?? ""), task: "" };
  const loop = { status: "completed", loop_count: hookEvent.rounds ?? 0 };
  const output =
    call?.kind === "shell"
      ? { exitCode: result?.exitCode ?? 0, output: result?.text, stdout: result?.text }
      : { content: result?.text };
  const own: Record<string, () => Fields> = {
    preToolUse: () => tool,
    postToolUse: () => ({ ...tool, tool_output: JSON.stringify(output), duration: 0 }),
    postToolUseFailure: () => ({
      ...tool,
      error_message: result?.text,
      failure_type: "error",
      duration: 0,
      is_interrupt: false,
    }),
    beforeShellExecution: () => ({ command, cwd, sandbox: false }),
    afterShellExecution: () => ({ command, output: result?.text, duration: 0, sandbox: false }),
    beforeMCPExecution: () => mcpTool,
    afterMCPExecution: () => ({
      ...mcpTool,
      result_json: JSON.stringify({
        content: result?.blocks ?? [{ type: "text", text: result?.text }],
      }),
      duration: 0,
    }),
    beforeReadFile: () => ({ file_path: path, content: read(path), attachments: [] }),
    afterFileEdit: () => ({
      file_path: path,
      edits: [{ old_string: oldText, new_string: newText }],
    }),
    beforeSubmitPrompt: () => ({ prompt: text, attachments: [] }),
    stop: () => loop,
    subagentStart: () => ({ ...subagent, subagent_id: agent?.id }),
    subagentStop: () => ({ ...subagent, ...loop, summary: text }),
    sessionStart: () => ({ is_background_agent: false }),
    sessionEnd: () => ({ reason: "completed" }),
    preCompact: () => ({ trigger: causeName(fact, cause) }),
  };
  return {
    conversation_id: hookEvent.session,
    session_id: hookEvent.session,
    generation_id: hookEvent.turn ?? "",
    model: hookEvent.model ?? "",
    hook_event_name: fact.key,
    cursor_version: "hookport",
    workspace_roots: [root],
    user_email: null,
    transcript_path: hookEvent.transcript ?? null,
    ...own[fact.key]?.(),
  };
};
