import { asFields, asList, asText, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import type { Protocol } from "../protocol.ts";
import { textOf } from "../shared/calls.ts";
import { decodeCommon, encodeCommon } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";

const itemIn = (line: string): Fields => asFields(asFields(tryParseJson(line)).payload);

/** The payload has no exit status (openai/codex#34289), but by then the transcript does. */
function exitCodeOf(callId: string, transcript: Iterable<string>): number | undefined {
  for (const line of transcript) {
    if (!line.includes(callId)) continue;
    const { item, type } = itemIn(line);
    const { id, exit_code: code } = asFields(item);
    if (id === callId && typeof code === "number") return code;
    if (type === "function_call") break;
  }
  return undefined;
}

/**
 * A stop hook's reason is recorded as a user message, so a call after the last of those is new
 * work.
 */
function hasWorked(transcript: Iterable<string>): boolean {
  for (const line of transcript) {
    const { type, role } = itemIn(line);
    if (type === "function_call" || type === "custom_tool_call") return true;
    if (type === "message" && role === "user") break;
  }
  return false;
}

function decodeResult(response: unknown, call: ToolCall, transcript: Iterable<string>): ToolResult {
  const { content } = asFields(response);
  if (call.kind === "mcp")
    return { outcome: "success", text: textOf(content), blocks: asList(content) };
  const exitCode = call.kind === "shell" && call.id ? exitCodeOf(call.id, transcript) : undefined;
  return { outcome: exitCode ? "nonzero" : "success", text: textOf(response), exitCode };
}

export const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const hookEvent = decodeCommon(facts, payload, around);
  const path = hookEvent.agent?.transcript ?? hookEvent.transcript;
  const transcript = path ? around.linesFromEnd(path) : [];
  return {
    ...hookEvent,
    turn: asText(payload.turn_id),
    result:
      around.fact.outcomes &&
      hookEvent.call &&
      decodeResult(payload.tool_response, hookEvent.call, transcript),
    worked: hookEvent.continued && hasWorked(transcript),
  };
};

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact }) => {
  const { call, result } = hookEvent;
  if (result?.outcome === "error") return undefined;
  const response =
    call?.kind === "mcp"
      ? { content: result?.blocks ?? [{ type: "text", text: result?.text }], isError: false }
      : result?.text;
  return {
    ...encodeCommon(facts, hookEvent, fact),
    transcript_path: hookEvent.transcript ?? null,
    ...(fact.event !== "session-end" && { model: hookEvent.model ?? "" }),
    ...(fact.event === "session-start" && {
      permission_mode: hookEvent.permissionMode ?? "default",
    }),
    ...(!fact.event?.startsWith("session-") && { turn_id: hookEvent.turn ?? "" }),
    ...(result && { tool_response: response }),
  };
};
