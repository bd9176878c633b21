import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { isStop } from "../../ir/event.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol } from "../protocol.ts";
import { crashOf, jsonReply } from "../shared/snake-case.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { facts } from "./facts.ts";

const takesPermission = ({ event }: EventFact): boolean =>
  event === "before-tool" || event === "subagent-start";

/** The last JSON object in the output, so that log lines around it do no harm. */
function lastObjectIn(stdout: string): Fields | undefined {
  const whole = tryParseJson(stdout.trim());
  if (isFields(whole)) return whole;
  const lines = stdout.split("\n").slice(-200);
  for (let end = lines.length - 1; end >= 0; end--) {
    const ending = /\}\s*$/.test(lines[end] ?? "") ? lines.slice(0, end + 1).join("\n") : "";
    // From the left, so that an object is found before those inside it.
    for (const { index } of ending.matchAll(/\{\s*["}]/g)) {
      const found = tryParseJson(ending.slice(index));
      if (isFields(found)) return found;
    }
  }
  return undefined;
}

const reasonIn = (json: Fields): string | undefined =>
  joinTexts(
    ...[
      json.user_message,
      json.agent_message,
      json.reason,
      asFields(json.hookSpecificOutput).permissionDecisionReason,
    ].map(asText),
  );

/** Of a write, only the path can be changed. */
function rewriteIn(json: Fields, call?: ToolCall): Fields | undefined {
  const args = json.updated_input ?? asFields(json.hookSpecificOutput).updatedInput;
  if (!isFields(args)) return undefined;
  return call?.name === "Write"
    ? { ...call.args, file_path: args.file_path ?? call.args.file_path }
    : args;
}

/** `allow` does not skip Cursor's own approval, so it is no objection. Cursor understands Claude Code's replies too. */
function permissionVerdict(json: Fields, { key, event }: EventFact, call?: ToolCall): Verdict {
  const permission =
    json.permission ?? asFields(json.hookSpecificOutput).permissionDecision ?? "allow";
  const deniesOtherwise =
    event === "before-tool" &&
    (json.decision === "block" || json.decision === "deny" || json.continue === false);
  if (deniesOtherwise) return block(reasonIn(json) ?? asText(json.stopReason) ?? NO_REASON);
  if (permission === "ask" && key === "preToolUse") return {};
  if (permission === "ask" && event === "before-tool" && key !== "beforeReadFile")
    return { decision: "ask", reason: reasonIn(json) };
  if (permission !== "allow") return block(reasonIn(json) ?? NO_REASON);
  return key === "preToolUse" ? { args: rewriteIn(json, call) } : {};
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, hookEvent }) => {
  const parsed = lastObjectIn(reply.stdout);
  const json = parsed ?? {};
  const guards = takesPermission(fact) || fact.event === "prompt";
  if (guards && reply.status === 2 && !reply.failure)
    return block(
      joinTexts(parsed ? reasonIn(parsed) : reply.stdout.trim(), reply.stderr.trim()) ?? NO_REASON,
    );
  if (reply.failure || reply.status !== 0)
    return guards && hook.run.failClosed
      ? block(crashOf(hook, reply))
      : { message: crashOf(hook, reply) };
  if (guards && reply.stdout.trim() === "")
    return hook.run.failClosed ? block(`Hook ${hook.name} gave no answer`) : {};
  const context = fact.can.includes("context")
    ? asText(json.additional_context ?? asFields(json.hookSpecificOutput).additionalContext)
    : undefined;
  if (takesPermission(fact))
    return parsed
      ? { ...permissionVerdict(json, fact, hookEvent?.call), context }
      : block(`Hook ${hook.name} failed: its output is not a JSON object`);
  if (fact.event === "prompt")
    return json.continue === false || json.decision === "block"
      ? block(reasonIn(json) ?? NO_REASON)
      : { context };
  const followUp =
    asText(json.followup_message) || (json.decision === "block" && asText(json.reason));
  if (isStop(fact.event)) return followUp ? block(followUp) : {};
  const replacement =
    fact.key === "postToolUse" && hookEvent?.call?.kind === "mcp"
      ? json.updated_mcp_tool_output
      : undefined;
  const output =
    replacement === undefined ? undefined : (asText(replacement) ?? JSON.stringify(replacement));
  return { context, message: asText(json.user_message), output };
};

/** Plain text would block, so no objection is no output, and messages go to stderr. */
const encodeVerdict: Protocol["encodeVerdict"] = (
  { decision, reason, args, context, message = "" },
  { fact },
) => {
  const refusal = takesPermission(fact)
    ? { permission: "deny", user_message: reason, agent_message: reason }
    : isStop(fact.event)
      ? { followup_message: reason }
      : { continue: false, user_message: reason };
  const reply =
    decision === "block" ? refusal : args && { permission: "allow", updated_input: args };
  return { ...jsonReply({ ...reply, additional_context: context }), stderr: message };
};

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  meetsRule: (rule, { input }) => new RegExp(rule).test(input.command ?? ""),
  isOwnPayload: (payload) => "cursor_version" in payload,
};
