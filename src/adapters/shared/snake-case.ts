// The payload and reply fields that Claude Code introduced and that other hosts adopted.

import { asText, compact } from "../../formats/values.ts";
import { type HookEvent, isStop } from "../../ir/event.ts";
import type { Fields } from "../../ir/json.ts";
import type { Verdict } from "../../ir/verdict.ts";
import { causeName, type EventFact, type Facts } from "../facts.ts";
import type { Reply, Surroundings } from "../protocol.ts";
import { decodeCall, nativeAgent, sharedAgent } from "./calls.ts";

const causeFields: Record<string, string> = {
  "session-start": "source",
  "session-end": "reason",
  "before-compact": "trigger",
  "after-compact": "trigger",
  notification: "notification_type",
};

const textFields: Record<string, string> = {
  prompt: "prompt",
  stop: "last_assistant_message",
  "subagent-stop": "last_assistant_message",
  notification: "message",
};

export function decodeCommon(
  facts: Facts,
  payload: Fields,
  { fact, root }: Surroundings,
): HookEvent {
  const text = (field = ""): string | undefined => asText(payload[field]);
  const cwd = text("cwd") || root;
  const agent = text("agent_id");
  const cause = text(causeFields[fact.event ?? ""]);
  return {
    session: text("session_id") ?? "",
    cwd,
    transcript: text("transcript_path"),
    model: text("model"),
    permissionMode: text("permission_mode"),
    agent: agent
      ? {
          id: agent,
          type: sharedAgent(facts, text("agent_type") ?? ""),
          transcript: text("agent_transcript_path"),
        }
      : undefined,
    cause: fact.causes?.[cause ?? ""] ?? cause,
    text: text(textFields[fact.event ?? ""]),
    call:
      fact.matcher === "tool"
        ? {
            ...decodeCall(facts, payload.tool_name, payload.tool_input, cwd),
            id: text("tool_use_id"),
          }
        : undefined,
    continued: payload.stop_hook_active === true,
  };
}

export function encodeCommon(facts: Facts, hookEvent: HookEvent, fact: EventFact): Fields {
  const { agent, call } = hookEvent;
  const causeField = causeFields[fact.event ?? ""];
  const textField = textFields[fact.event ?? ""];
  const inTurn = !causeField;
  return {
    session_id: hookEvent.session,
    cwd: hookEvent.cwd,
    hook_event_name: fact.key,
    ...(inTurn && { permission_mode: hookEvent.permissionMode ?? "default" }),
    ...(agent && { agent_id: agent.id, agent_type: nativeAgent(facts, agent.type) }),
    ...(causeField && { [causeField]: causeName(fact, hookEvent.cause) }),
    ...(textField && { [textField]: hookEvent.text ?? "" }),
    ...(call && { tool_name: call.name, tool_input: call.args }),
    ...(call && fact.event !== "permission" && { tool_use_id: call.id ?? "" }),
    ...(isStop(fact.event) && { stop_hook_active: hookEvent.continued ?? false }),
    ...(fact.event === "subagent-stop" && { agent_transcript_path: agent?.transcript ?? "" }),
  };
}

/** A reply with exit status 0, which is empty when there is nothing to say. */
export function jsonReply(fields: Fields): Reply {
  const text = JSON.stringify(fields);
  return { status: 0, stdout: text === "{}" ? "" : text, stderr: "" };
}

export function encodeReply(
  fact: EventFact,
  { message, halt, context }: Verdict,
  top: Fields,
  specific: Fields,
): Reply {
  const inner = compact({ ...specific, additionalContext: context });
  return jsonReply({
    ...(halt !== undefined && { continue: false, stopReason: halt }),
    ...top,
    systemMessage: message,
    hookSpecificOutput:
      Object.keys(inner).length > 0 ? { hookEventName: fact.key, ...inner } : undefined,
  });
}

/** What the user is told of a script that crashed or timed out. */
export const crashOf = ({ name }: { name: string }, { failure, stderr, status }: Reply): string =>
  `Hook ${name} failed: ${failure ?? (stderr.trim() || `exit status ${status}`)}`;

type Shape = Record<string, "string" | "boolean" | "object" | readonly string[]>;

/** The first field whose value is not of its type, or not among its allowed values. */
export function misfit(fields: Fields, shape: Shape): string | undefined {
  return Object.keys(shape).find((key) => {
    const value = fields[key];
    const expected = shape[key];
    if (value === undefined) return false;
    return typeof expected === "string"
      ? typeof value !== expected || value === null || Array.isArray(value)
      : !expected?.includes(value as string);
  });
}

export const replyShape: Shape = {
  continue: "boolean",
  stopReason: "string",
  suppressOutput: "boolean",
  systemMessage: "string",
  hookSpecificOutput: "object",
};
