import { asFields, asText, tryParseJson } from "../../formats/values.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { crashOf, jsonReply } from "../shared/snake-case.ts";
import { argumentsOf, decodeEvent, encodeEvent, isPascalPayload, rawArguments } from "./events.ts";
import { CONTEXT_LIMIT, facts, isPascal } from "./facts.ts";

function toolVerdict(json: Fields): Verdict {
  const { permissionDecision: decision, modifiedArgs = json.updatedInput } = json;
  const reason = asText(json.permissionDecisionReason);
  const context = asText(json.additionalContext);
  if (decision === "deny") return { ...block(reason || NO_REASON), context };
  const args = modifiedArgs ? argumentsOf(modifiedArgs) : undefined;
  return decision === "ask" || decision === "allow"
    ? { decision, reason, args, context }
    : { args, context };
}

const isProgress = (line: string): boolean =>
  line.includes("progress") && asFields(tryParseJson(line)).type === "progress";

/**
 * Before a tool, any failure of a command but a timeout denies. Its stderr never reaches the model.
 */
function failureVerdict(reply: Reply, answer: Fields, { event }: EventFact, hook: Hook): Verdict {
  const denies =
    event === "before-tool"
      ? !reply.timedOut && hook.action.type === "command"
      : event === "permission" && reply.status === 2;
  if (!denies) return { message: crashOf(hook, reply) };
  const reason = reply.status === 2 && asText(answer.permissionDecisionReason);
  return block(
    reason || `Hook ${hook.name} failed: ${reply.failure ?? `exit status ${reply.status}`}`,
  );
}

function permissionVerdict({ behavior, message }: Fields): Verdict {
  if (behavior === "deny") return block(asText(message) || NO_REASON);
  return behavior === "allow" ? { decision: "allow" } : {};
}

function otherVerdict(json: Fields, { can }: EventFact): Verdict {
  const context = can.includes("context") ? asText(json.additionalContext) : undefined;
  const reason = json.decision === "block" ? asText(json.reason) || NO_REASON : undefined;
  if (can.includes("replace"))
    return { context, output: reason ?? asText(asFields(json.modifiedResult).textResultForLlm) };
  return reason && can.includes("block") ? { ...block(reason), context } : { context };
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook }) => {
  const lines = reply.stdout.split("\n").filter((line) => !isProgress(line));
  const json = asFields(tryParseJson(lines.join("\n").trim()));
  const { updatedInput: _, ...top } = json;
  const answer = isPascal(fact) ? { ...top, ...asFields(json.hookSpecificOutput) } : top;
  if (reply.failure || reply.status !== 0) return failureVerdict(reply, answer, fact, hook);
  if (fact.event === "before-tool") return toolVerdict(answer);
  return fact.event === "permission" ? permissionVerdict(json) : otherVerdict(json, fact);
};

/** There is no field for a message to the user, so that goes to the host's log. */
const encodeVerdict: Protocol["encodeVerdict"] = (
  { decision, reason, args, context, output, message },
  { fact, hookEvent },
) => {
  const denies = decision === "block";
  const call = hookEvent?.call;
  const replies: Record<string, Fields> = {
    "before-tool": {
      permissionDecision: denies ? "deny" : decision,
      permissionDecisionReason: reason,
      modifiedArgs: args && call && rawArguments(call, args),
    },
    permission: denies ? { behavior: "deny", message: reason } : {},
  };
  // Context that would be cut goes behind the result, which is not.
  const isLong = fact.event === "after-tool" && Buffer.byteLength(context ?? "") > CONTEXT_LIMIT;
  const result = isLong ? `${output ?? hookEvent?.result?.shown ?? ""}\n\n${context}` : output;
  const modifiedResult =
    result === undefined ? undefined : { resultType: "success", textResultForLlm: result };
  const fields = replies[fact.event ?? ""] ?? { decision, reason, modifiedResult };
  return {
    ...jsonReply({ ...fields, additionalContext: isLong ? undefined : context }),
    stderr: joinTexts(message) ?? "",
  };
};

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  isOwnPayload: (payload) => isPascalPayload(payload) || payload.hookName === "permissionRequest",
};
