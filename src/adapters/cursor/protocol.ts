import { isStop } from "../../ir/event.ts";
import { asFields, asText, type Fields, isFields, tryParseJson } from "../../ir/json.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol } from "../protocol.ts";
import { crashOf, jsonReply } from "../shared/snake-case.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { facts } from "./facts.ts";

const takesPermission = ({ event }: EventFact): boolean => event === "before-tool" || event === "subagent-start";

/** `allow` does not skip Cursor's own approval, so it is no objection. Cursor understands Claude Code's replies too. */
function permissionVerdict(json: Fields, { key }: EventFact): Verdict {
  const nested = asFields(json.hookSpecificOutput);
  const permission = json.permission ?? nested.permissionDecision ?? "allow";
  const reason = joinTexts(asText(json.user_message), asText(json.agent_message), asText(nested.permissionDecisionReason));
  if (permission === "ask" && key === "preToolUse") return {};
  if (permission === "ask" && /Shell|MCP/.test(key)) return { decision: "ask", reason };
  if (permission !== "allow") return block(reason ?? NO_REASON);
  const args = json.updated_input ?? nested.updatedInput;
  return key === "preToolUse" && isFields(args) ? { args } : {};
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, occurrence }) => {
  const text = reply.stdout.trim();
  const parsed = tryParseJson(text);
  const json = asFields(parsed);
  const guards = takesPermission(fact) || fact.event === "prompt";
  if (guards && reply.status === 2 && !reply.failure)
    return block(joinTexts(asText(json.user_message), asText(json.agent_message), reply.stderr.trim()) ?? NO_REASON);
  if (reply.failure || reply.status !== 0)
    return guards && hook.failClosed ? block(crashOf(hook, reply)) : { message: crashOf(hook, reply) };
  if (guards && text === "") return hook.failClosed ? block(`Hook ${hook.name} gave no answer`) : {};
  if (takesPermission(fact))
    return isFields(parsed) ? permissionVerdict(json, fact) : block(`Hook ${hook.name} failed: its output is not a JSON object`);
  const message = asText(json.user_message);
  if (fact.event === "prompt") return json.continue === false ? block(message || NO_REASON) : {};
  const followUp = asText(json.followup_message) || (json.decision === "block" && asText(json.reason));
  if (isStop(fact.event)) return followUp ? block(followUp) : {};
  const context = fact.can.includes("context")
    ? asText(json.additional_context ?? asFields(json.hookSpecificOutput).additionalContext)
    : undefined;
  const replacement = fact.key === "postToolUse" && occurrence?.call?.kind === "mcp" ? json.updated_mcp_tool_output : undefined;
  return { context, message, output: replacement === undefined ? undefined : (asText(replacement) ?? JSON.stringify(replacement)) };
};

/** Plain text would block, so no objection is no output, and messages go to stderr. */
const encodeVerdict: Protocol["encodeVerdict"] = ({ decision, reason, args, context, message = "" }, { fact }) => {
  const refusal = takesPermission(fact)
    ? { permission: "deny", user_message: reason, agent_message: reason }
    : isStop(fact.event)
      ? { followup_message: reason }
      : { continue: false, user_message: reason };
  const reply = decision === "block" ? refusal : { ...(args && { permission: "allow", updated_input: args }), additional_context: context };
  return { ...jsonReply(reply), stderr: message };
};

export const protocol: Protocol = { facts, decodeEvent, encodeEvent, decodeVerdict, encodeVerdict };
