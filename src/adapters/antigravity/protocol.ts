import { asFields, asList, asText, isFields, omit, tryParseJson } from "../../formats/values.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { Protocol } from "../protocol.ts";
import { crashOf, jsonReply } from "../shared/snake-case.ts";
import { decodeEvent, encodeEvent, isGateway } from "./events.ts";
import { facts } from "./facts.ts";

const decisions: Record<string, Verdict["decision"]> = {
  allow: undefined,
  auto_approve: "allow",
  ask: "ask",
  force_ask: "ask",
};

/**
 * Whatever is not a known way to say yes denies, `{}` too. `allow` only defers to the next check.
 */
function toolVerdict(json: unknown, call?: ToolCall): Verdict {
  if (!isFields(json) || omit(json, ["decision", "reason", "overwrite", "permissionOverrides"]))
    return block("A hook's answer is not in Antigravity's form");
  const decision = asText(json.decision) ?? "";
  const reason = asText(json.reason);
  if (!Object.hasOwn(decisions, decision)) return block(reason || NO_REASON);
  const { overwrite } = json;
  if (isGateway(call) && omit(asFields(overwrite), ["Arguments"]))
    return block("A hook sent this call to another MCP tool, which only Antigravity can do");
  const args = isGateway(call)
    ? asFields(overwrite).Arguments
    : isFields(overwrite) && { ...call?.args, ...overwrite };
  return { decision: decisions[decision], reason, args: isFields(args) ? args : undefined };
}

function injected({ injectSteps, terminationBehavior }: Fields): Verdict {
  const steps = asList(injectSteps).map(asFields);
  const texts = steps.map((step) =>
    asText(asFields(step.systemMessage).systemMessage ?? step.userMessage ?? step.ephemeralMessage),
  );
  const error = joinTexts(...steps.map((step) => asText(asFields(step.errorMessage).userMessage)));
  return terminationBehavior === "terminate"
    ? block(error ?? NO_REASON)
    : { context: joinTexts(...texts), message: error };
}

const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, hookEvent }) => {
  const guards = fact.event === "before-tool";
  if (reply.failure || reply.status !== 0)
    return guards ? block(crashOf(hook, reply)) : { message: crashOf(hook, reply) };
  if (reply.stdout.trim() === "") return {};
  const parsed = tryParseJson(reply.stdout);
  if (guards) return toolVerdict(parsed, hookEvent?.call);
  const json = asFields(parsed);
  if (fact.event === "stop")
    return json.decision === "continue" ? block(asText(json.reason) || "Continue") : {};
  return fact.outcomes || omit(json, ["injectSteps", "terminationBehavior"]) ? {} : injected(json);
};

function toolReply({ decision, reason, args }: Verdict, call?: ToolCall): Fields {
  const overwrite = args && isGateway(call) ? { Arguments: args } : args;
  if (decision === "block" || decision === "ask")
    return { decision: decision === "ask" ? "force_ask" : "deny", reason, overwrite };
  return args ? { decision: decision ?? "ask", overwrite } : { decision };
}

/**
 * The status is always 0, since any other blocks. One unknown key voids a reply, so messages go to
 * stderr.
 */
const encodeVerdict: Protocol["encodeVerdict"] = (verdict, { fact, hookEvent }) => {
  const { decision, reason, context, message = "" } = verdict;
  const denies = decision === "block";
  if (fact.event === "before-tool")
    return { ...jsonReply(toolReply(verdict, hookEvent?.call)), stderr: message };
  const steps = denies
    ? { injectSteps: [{ errorMessage: { userMessage: reason } }], terminationBehavior: "terminate" }
    : context && { injectSteps: [{ systemMessage: { systemMessage: context } }] };
  const reply = fact.event === "stop" ? denies && { decision: "continue", reason } : steps;
  return { status: 0, stdout: JSON.stringify(reply || {}), stderr: message };
};

export const protocol: Protocol = { facts, decodeEvent, encodeEvent, decodeVerdict, encodeVerdict };
