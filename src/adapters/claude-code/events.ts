import { asFields, asList, asText } from "../../formats/values.ts";
import type { HookEvent } from "../../ir/event.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import { joinTexts } from "../../ir/verdict.ts";
import type { Protocol } from "../protocol.ts";
import { textOf } from "../shared/calls.ts";
import { decodeCommon, encodeCommon } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";
import { simpleCommands } from "./shell-commands.ts";

/** The text in a `tool_response`, whose shape depends on the tool. */
export function responseText(response: unknown): string {
  const { stdout, stderr, file, content, result, filenames, filePath } = asFields(response);
  if (filePath !== undefined) return `Updated ${filePath}`;
  if (stdout !== undefined) return joinTexts(asText(stdout), asText(stderr)) ?? "";
  return (
    textOf(asFields(file).content ?? content ?? result ?? response) || asList(filenames).join("\n")
  );
}

function decodeResult({ error, tool_response: response }: Fields, call: ToolCall): ToolResult {
  if (typeof error !== "string") {
    const blocks = call.kind === "mcp" && Array.isArray(response) ? response : undefined;
    return {
      outcome: "success",
      text: responseText(response),
      exitCode: call.kind === "shell" ? 0 : undefined,
      blocks,
    };
  }
  const [, code, text = ""] =
    (call.kind === "shell" && /^Exit code (\d+)\n?(.*)$/s.exec(error)) || [];
  return code
    ? { outcome: "nonzero", text, exitCode: Number(code) }
    : { outcome: "error", text: error };
}

export const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const hookEvent = decodeCommon(facts, payload, around);

  return {
    ...hookEvent,
    // Compaction runs as a nameless subagent.
    ownOnly: around.fact.event === "subagent-stop" && hookEvent.agent?.type === "",
    turn: asText(payload.prompt_id),
    text: hookEvent.text ?? asText(payload.custom_instructions ?? payload.compact_summary),
    result: around.fact.outcomes && hookEvent.call && decodeResult(payload, hookEvent.call),
  };
};

function encodeResponse({ kind, input }: ToolCall, { text, blocks }: ToolResult): unknown {
  const {
    path: filePath,
    content,
    oldText: oldString,
    newText: newString,
    replaceAll = false,
  } = input;
  if (kind === "shell")
    return {
      stdout: text.trimEnd(),
      stderr: "",
      interrupted: false,
      isImage: false,
      noOutputExpected: false,
    };
  if (kind === "write")
    return {
      type: "create",
      filePath,
      content,
      structuredPatch: [],
      originalFile: null,
      userModified: false,
    };
  if (kind === "edit")
    return {
      filePath,
      oldString,
      newString,
      structuredPatch: [],
      originalFile: null,
      userModified: false,
      replaceAll,
    };
  if (kind === "read") return { type: "text", file: { filePath, content: text } };
  if (kind === "agent")
    return { status: "completed", prompt: input.prompt, content: [{ type: "text", text }] };
  return kind === "mcp" ? (blocks ?? [{ type: "text", text }]) : { content: text };
}

/** Claude Code knows that status 1 is an ordinary answer from these programs. */
function succeeded({ call, result }: HookEvent): boolean {
  if (result?.exitCode !== 1) return result?.outcome === "success";
  return ["grep", "rg", "find", "diff", "test", "["].includes(
    simpleCommands(call?.input.command ?? "")?.at(-1)?.[0] ?? "",
  );
}

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact }) => {
  const { call, result, agent, text } = hookEvent;
  if (fact.event === "prompt" && agent) return undefined;
  if (result && succeeded(hookEvent) !== (fact.event === "after-tool")) return undefined;

  const error =
    result?.outcome === "nonzero"
      ? `Exit code ${result.exitCode}\n${result.text}`.trimEnd()
      : result?.text;
  return {
    ...encodeCommon(facts, hookEvent, fact),
    transcript_path: hookEvent.transcript ?? "",
    prompt_id: hookEvent.turn,
    model: hookEvent.model,
    ...(fact.event === "permission" && { permission_suggestions: [] }),
    ...(fact.event === "after-tool" &&
      call &&
      result && { tool_response: encodeResponse(call, result) }),
    ...(fact.event === "tool-failure" && { error, is_interrupt: false }),
    ...(fact.event === "before-compact" && { custom_instructions: text ?? null }),
    ...(fact.event === "after-compact" && { compact_summary: text ?? "" }),
  };
};
