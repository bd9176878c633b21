// AFK documents its exit codes, but not its payload. All field names here are assumptions.

import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, NO_REASON } from "../../ir/verdict.ts";
import { namesOf, runsForCause } from "../facts.ts";
import type { Protocol } from "../protocol.ts";
import { decodeCall, textOf } from "../shared/calls.ts";
import { crashOf, decodeCommon, encodeCommon, jsonReply } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";

const firstOf = (fields: Fields, ...names: string[]): unknown =>
  names.map((name) => fields[name]).find((value) => value !== undefined);

/** Throws on a call that it does not recognise, so that a guard never passes it as empty. */
function decodeToolCall(payload: Fields, cwd: string): ToolCall {
  const nested = asFields(firstOf(payload, "tool", "tool_call", "toolCall"));
  const name = asText(firstOf(payload, "tool_name", "toolName") ?? nested.name ?? payload.tool);
  const given = firstOf(
    { ...nested, ...payload },
    "tool_input",
    "toolInput",
    "toolArgs",
    "input",
    "arguments",
    "args",
  );
  const args = tryParseJson(asText(given) ?? "") ?? given;
  if (!name || !isFields(args))
    throw new Error(
      `AFK's payload has no tool call that hookport recognises; its keys are ${Object.keys(payload).join(", ")}`,
    );
  const usual = {
    command: firstOf(args, "command", "cmd"),
    file_path: firstOf(args, "file_path", "filePath", "path"),
    content: firstOf(args, "content", "file_text"),
    old_string: firstOf(args, "old_string", "oldString", "old_str", "old_text"),
    new_string: firstOf(args, "new_string", "newString", "new_str", "new_text"),
  };
  // A tool that changes a file shows that by its arguments, whatever it is called.
  const byShape =
    usual.file_path && !name.startsWith("mcp")
      ? usual.new_string !== undefined
        ? "edit"
        : usual.content !== undefined && "write"
      : undefined;
  const known =
    facts.tools.find((tool) => namesOf(tool).includes(name.toLowerCase()))?.name ?? byShape;
  return known ? decodeCall(facts, known, usual, cwd) : decodeCall(facts, name, args, cwd);
}

const decodeEvent: Protocol["decodeEvent"] = (payload, around) => {
  const { fact } = around;
  const hookEvent = decodeCommon(facts, payload, {
    ...around,
    fact: { ...fact, matcher: undefined },
  });
  const qualifier = asText(firstOf(payload, "event", "hook_event_name"))?.split(":")[1];
  return {
    ...hookEvent,
    cause: hookEvent.cause ?? fact.causes?.[qualifier ?? ""] ?? Object.values(fact.causes ?? {})[0],
    call: fact.matcher === "tool" ? decodeToolCall(payload, hookEvent.cwd) : undefined,
    result: fact.outcomes && {
      outcome: fact.outcomes[0] ?? "success",
      text: textOf(firstOf(payload, "tool_response", "result", "output", "error")),
    },
  };
};

const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, hook }) => {
  const { result, cause } = hookEvent;
  if (result && !fact.outcomes?.includes(result.outcome)) return undefined;
  if (!runsForCause(hook, fact, cause)) return undefined;
  return {
    ...encodeCommon(facts, hookEvent, fact),
    hook_event_name: hook.native?.key ?? fact.key,
    tool_response: result?.text,
  };
};

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook }) => {
  if (reply.status === 2 && !reply.failure)
    return block(reply.stderr.trim() || reply.stdout.trim() || NO_REASON);
  if (reply.failure || reply.status !== 0) return { message: crashOf(hook, reply) };
  const steers = hook.run.jsonOutput && fact.event === "before-compact";
  return steers
    ? { context: asText(asFields(tryParseJson(reply.stdout)).additional_instructions) }
    : {};
};

const encodeVerdict: Protocol["encodeVerdict"] = ({
  decision,
  reason = NO_REASON,
  context,
  message = "",
}) =>
  decision === "block"
    ? { status: 2, stdout: "", stderr: reason }
    : { ...jsonReply({ additional_instructions: context }), stderr: message };

export const protocol: Protocol = { facts, decodeEvent, encodeEvent, decodeVerdict, encodeVerdict };
