import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { isStop } from "../../ir/event.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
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

/**
 * `allow` does not skip Cursor's own approval, so it is no objection. Cursor understands Claude
 * Code's replies too.
 */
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

const contextIn = (json: Fields, { can }: EventFact): string | undefined =>
  can.includes("context")
    ? asText(json.additional_context ?? asFields(json.hookSpecificOutput).additionalContext)
    : undefined;

/**
 * For a hook that guards a call or a prompt: the verdict where the way it ended decides, and not
 * its JSON.
 */
function endingVerdict(reply: Reply, hook: Hook, json?: Fields): Verdict | undefined {
  const { failClosed } = hook.run;
  if (reply.status === 2 && !reply.failure) {
    return block(
      joinTexts(json ? reasonIn(json) : reply.stdout.trim(), reply.stderr.trim()) ?? NO_REASON,
    );
  }
  if (reply.failure || reply.status !== 0)
    return failClosed ? block(crashOf(hook, reply)) : { message: crashOf(hook, reply) };
  if (reply.stdout.trim() !== "") return undefined;
  return failClosed ? block(`Hook ${hook.name} gave no answer`) : {};
}

function promptVerdict(json: Fields, fact: EventFact): Verdict {
  return json.continue === false || json.decision === "block"
    ? block(reasonIn(json) ?? NO_REASON)
    : { context: contextIn(json, fact) };
}

function otherVerdict(json: Fields, fact: EventFact, call?: ToolCall): Verdict {
  const followUp =
    asText(json.followup_message) || (json.decision === "block" && asText(json.reason));
  if (isStop(fact.event)) return followUp ? block(followUp) : {};
  const replacement =
    fact.key === "postToolUse" && call?.kind === "mcp" ? json.updated_mcp_tool_output : undefined;
  const output =
    replacement === undefined ? undefined : (asText(replacement) ?? JSON.stringify(replacement));
  return { context: contextIn(json, fact), message: asText(json.user_message), output };
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, hookEvent }) => {
  const json = lastObjectIn(reply.stdout);
  if (!takesPermission(fact) && fact.event !== "prompt") {
    return reply.failure || reply.status !== 0
      ? { message: crashOf(hook, reply) }
      : otherVerdict(json ?? {}, fact, hookEvent?.call);
  }
  const ending = endingVerdict(reply, hook, json);
  if (ending) return ending;
  if (fact.event === "prompt") return promptVerdict(json ?? {}, fact);
  if (!json) return block(`Hook ${hook.name} failed: its output is not a JSON object`);
  return { ...permissionVerdict(json, fact, hookEvent?.call), context: contextIn(json, fact) };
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
