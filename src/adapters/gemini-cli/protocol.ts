import { resolve } from "node:path";
import { asFields, asText, compact, isFields, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import type { Verdict } from "../../ir/verdict.ts";
import { block, joinTexts, NO_REASON } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import { causeName, runsForCause } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { textOf } from "../shared/calls.ts";
import { crashOf, decodeCommon, encodeReply } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";
import { realTarget } from "./paths.ts";
import { completeEvent, noteRefusedStop } from "./stops.ts";

/** A shell command's output and status are only in the text for the model. */
function decodeResult({ llmContent, error }: Fields, { kind }: ToolCall): ToolResult {
  const text = textOf(llmContent).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  if (error) return { outcome: "error", text: asText(asFields(error).message) ?? text };
  if (kind !== "shell") return { outcome: "success", text };
  const trailer =
    /(?:\nExit Code: (\d+))?(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/.exec(text);
  const exitCode = Number(trailer?.[1] ?? 0);
  return {
    outcome: exitCode ? "nonzero" : "success",
    exitCode,
    text: text.slice(0, trailer?.index).replace(/^Output: (\(empty\)$)?/, ""),
  };
}

function encodeResult({ outcome, text, exitCode }: ToolResult, { kind }: ToolCall): Fields {
  const llmContent =
    kind === "shell"
      ? `Output: ${text.trimEnd() || "(empty)"}${exitCode ? `\nExit Code: ${exitCode}` : ""}`
      : text;
  return {
    llmContent: kind === "mcp" ? [{ text }] : llmContent,
    returnDisplay: text,
    error: outcome === "error" ? { message: text } : undefined,
  };
}

const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const hookEvent = decodeCommon(facts, payload, around);
  const { call, cause, text } = hookEvent;
  const { server_name: server, tool_name: tool } = asFields(payload.mcp_context);
  if (call && typeof server === "string" && typeof tool === "string")
    Object.assign(call, { kind: "mcp", mcp: [{ server, tool }] });
  // The addresses are somewhere in the prompt, unless a setting makes the tool take one.
  const urls =
    call?.kind === "fetch"
      ? [asText(call.args.url) ?? [], call.input.prompt?.match(/https?:\/\/\S+/g) ?? []].flat()
      : [];
  if (call && urls.length > 0) call.pieces = urls.map((url) => ({ ...call.input, url }));
  const result =
    around.fact.outcomes && call && decodeResult(asFields(payload.tool_response), call);
  if (call) call.input.path = realTarget(call, hookEvent.cwd, around, result);
  return {
    ...hookEvent,
    cwd: resolve(hookEvent.cwd, (call?.kind === "shell" && asText(call.args.dir_path)) || "."),
    ownOnly: around.fact.event === "before-compact" && cause !== "manual",
    // A headless run puts the context from session start before the prompt.
    text:
      asText(payload.prompt_response) ??
      text?.replace(/^<hook_context>[^<]*<\/hook_context>\n\n/, ""),
    result,
  };
};

const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, hook }) => {
  const { call, result, text = "", agent } = hookEvent;
  if (agent && !call) return undefined;
  const cause = causeName(fact, hookEvent.cause);
  if (fact.event === "notification" && !runsForCause(hook, fact, hookEvent.cause)) return undefined;
  const [mcp] = call?.mcp ?? [];
  const own: Record<string, Fields> = {
    "session-start": { source: cause },
    "session-end": { reason: cause },
    "before-compact": { trigger: cause },
    notification: { notification_type: cause, message: text, details: {} },
    prompt: { prompt: text },
    stop: { prompt: "", prompt_response: text, stop_hook_active: hookEvent.continued ?? false },
  };
  return {
    session_id: hookEvent.session,
    transcript_path: hookEvent.transcript ?? "",
    cwd: hookEvent.cwd,
    hook_event_name: fact.key,
    timestamp: new Date().toISOString(),
    ...own[fact.event ?? ""],
    tool_name: call?.name,
    tool_input:
      call?.kind === "fetch"
        ? { prompt: joinTexts(call.input.url, call.input.prompt) }
        : call?.args,
    tool_response: call && result && encodeResult(result, call),
    mcp_context: mcp && { server_name: mcp.server, tool_name: mcp.tool },
  };
};

/**
 * With JSON, the exit status counts for nothing. Without, any status above 1 blocks, if there is a
 * text.
 */
function answerIn({ stdout, stderr, status }: Reply): Fields {
  const text = stdout.trim() || stderr.trim();
  const parsed = tryParseJson(text);
  if (isFields(parsed)) return parsed;
  return text && status > 1
    ? { decision: "deny", reason: text }
    : { systemMessage: text || undefined };
}

/** What an answer decides. Before a tool, ending the turn also refuses the call. */
function decisionIn(json: Fields, fact: EventFact, halt?: string): Verdict {
  const denies = json.decision === "deny" || json.decision === "block";
  const reason = asText(json.reason) || halt || NO_REASON;
  if (fact.outcomes) return { output: denies ? reason : undefined };
  if (fact.event !== "before-tool")
    return denies && fact.can.includes("block") ? block(reason) : {};
  if (denies || halt) return block(reason);
  const { tool_input: args } = asFields(json.hookSpecificOutput);
  return {
    args: isFields(args) ? args : undefined,
    ...(json.decision === "ask" && { decision: "ask", reason: asText(json.reason) }),
  };
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook }) => {
  if (reply.failure) return { message: crashOf(hook, reply) };
  const json = answerIn(reply);
  const halt =
    json.continue === false && fact.can.includes("halt")
      ? asText(json.stopReason) || "Stopped by a hook"
      : undefined;
  const context = fact.can.includes("context")
    ? asText(asFields(json.hookSpecificOutput).additionalContext)
    : undefined;
  return { message: asText(json.systemMessage), context, halt, ...decisionIn(json, fact, halt) };
};

const encodeVerdict: Protocol["encodeVerdict"] = (verdict, { fact }) => {
  const { decision, args, output, context } = verdict;
  const reason =
    output === undefined ? verdict.reason : joinTexts(output, context) || "(no output)";
  return encodeReply(
    fact,
    verdict,
    decision === "block" || output !== undefined ? { decision: "deny", reason } : {},
    compact({ tool_input: args }),
  );
};

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  completeEvent,
  noteRefusedStop,
};
