import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { isStop } from "../../ir/event.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { misfit, replyShape } from "../shared/snake-case.ts";
import { responseText } from "./events.ts";

function invalidity(json: unknown): string | undefined {
  if (!isFields(json)) return "its output is not valid JSON";
  const specific = asFields(json.hookSpecificOutput);
  const field =
    misfit(json, { ...replyShape, decision: ["approve", "block"], reason: "string" }) ??
    misfit(specific, {
      permissionDecision: ["allow", "deny", "ask", "defer"],
      permissionDecisionReason: "string",
      updatedInput: "object",
      additionalContext: "string",
      decision: "object",
    });
  if (field) return `its output has an invalid ${field}`;
  return json.hookSpecificOutput && typeof specific.hookEventName !== "string"
    ? "its output has no hookEventName"
    : undefined;
}

function permissionVerdict({ decision }: Fields): Verdict {
  const { behavior, message, updatedInput, interrupt } = asFields(decision);
  if (behavior === "allow")
    return { decision: "allow", args: isFields(updatedInput) ? updatedInput : undefined };
  const reason = asText(message) || NO_REASON;
  return behavior === "deny"
    ? { ...block(reason), halt: interrupt === true ? reason : undefined }
    : {};
}

function toolVerdict({ decision, reason }: Fields, specific: Fields): Verdict {
  const asked = specific.permissionDecision ?? (decision === "approve" ? "allow" : undefined);
  const why = asText(specific.permissionDecisionReason ?? reason);
  // `defer` pauses the call for a program that drives Claude Code; elsewhere nothing would resume
  // it.
  if (asked === "deny" || asked === "defer") return block(why || NO_REASON);
  const args = isFields(specific.updatedInput) ? specific.updatedInput : undefined;
  return asked === "ask" || asked === "allow" ? { decision: asked, reason: why, args } : { args };
}

/**
 * What exit 2 or `decision: "block"` does. After a tool it is feedback: the result still stands.
 */
function objection(fact: EventFact, reason: string): Verdict {
  if (fact.outcomes) return { context: reason };
  return fact.can.includes("block") ? block(reason) : { message: reason };
}

function readOutput(
  { status, stdout }: Reply,
  fact: EventFact,
): { json: Fields; specific: Fields; plain?: string; invalid?: string } {
  const text = stdout.trim();
  if (
    !text.startsWith("{") ||
    !text.endsWith("}") ||
    /\}\s*\n\s*\{/.test(tryParseJson(text) ? "" : text)
  ) {
    const isContext =
      status === 0 && ["session-start", "prompt", "before-compact"].includes(fact.event ?? "");
    return { json: {}, specific: {}, plain: isContext ? text : undefined };
  }
  const json = tryParseJson(text);
  const invalid = invalidity(json);
  if (invalid || !isFields(json)) return { json: {}, specific: {}, invalid };
  const specific = asFields(json.hookSpecificOutput);
  if (!json.hookSpecificOutput || specific.hookEventName === fact.key) return { json, specific };
  return {
    json: json.decision === "block" ? json : {},
    specific: {},
    invalid: `its output is for ${specific.hookEventName}`,
  };
}

export const detaches = (firstLine: string): boolean =>
  firstLine.includes("async") && asFields(tryParseJson(firstLine)).async === true;

/**
 * From the background, a line of JSON counts whatever stands around it, and plain text does not.
 */
function lateVerdict({ status, stdout, stderr }: Reply, { name }: Hook): Verdict {
  const texts = [
    stdout,
    ...stdout.split("\n").filter((line) => line.trimStart().startsWith("{") && !detaches(line)),
  ];
  const { hookSpecificOutput, systemMessage } = asFields(texts.map(tryParseJson).find(isFields));
  const complaint =
    status === 2 && stderr.trim()
      ? `Hook ${name} ran in the background, and so blocked nothing: ${stderr.trim()}`
      : undefined;
  return {
    context: joinTexts(asText(asFields(hookSpecificOutput).additionalContext), complaint),
    message: asText(systemMessage),
  };
}

type Output = ReturnType<typeof readOutput>;

/** Why the script counts as having failed, if it does. */
function failureOf(
  { failure, status, stderr }: Reply,
  { json, invalid }: Output,
): string | undefined {
  const hasCrashed = status !== 0 && Object.keys(json).length === 0;
  return failure ?? invalid ?? (hasCrashed ? stderr.trim() || `exit status ${status}` : undefined);
}

/** What exit 2, `decision: "block"` or a failure adds to the verdict in the event's own fields. */
function objectionIn(
  reply: Reply,
  output: Output,
  own: Verdict,
  fact: EventFact,
  hook: Hook,
): Verdict {
  const { json } = output;
  const objects = json.decision === "block" || (reply.status === 2 && !reply.failure);
  if (objects && fact.event !== "permission") {
    const ownReason = own.decision === "block" && own.reason;
    return objection(fact, ownReason || asText(json.reason) || reply.stderr.trim() || NO_REASON);
  }
  const failure = failureOf(reply, output);
  // Without Git Bash, only status 0 or 2 counts as a guard's answer.
  const isStrict =
    reply.lackOfShell && fact.event === "before-tool" && hook.run.failClosed !== false;
  if (isStrict && (reply.failure || reply.status !== 0))
    return block(
      `Hook ${hook.name} failed: ${failure ?? `exit status ${reply.status}`}\nThat blocks because ${reply.lackOfShell}.`,
    );
  if (!failure) return {};
  const message = `Hook ${hook.name} failed: ${failure}`;
  const closes = hook.run.failClosed && !isStop(fact.event) && fact.event !== "session-start";
  return closes ? objection(fact, message) : { message };
}

function ownVerdict({ json, specific }: Output, { event }: EventFact): Verdict {
  if (event === "permission") return permissionVerdict(specific);
  return event === "before-tool" ? toolVerdict(json, specific) : {};
}

function haltIn({ json }: Output, { event, can }: EventFact): string | undefined {
  const halts = json.continue === false && can.includes("halt") && event !== "permission";
  return halts ? asText(json.stopReason) || "Stopped by a hook" : undefined;
}

/** A replacement counts only in the shape of the tool's own response. */
function replacementIn({ specific }: Output, fact: EventFact, call?: ToolCall): string | undefined {
  const replacement = specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  const fits = call?.kind === "mcp" ? replacement !== undefined : isFields(replacement);
  return fits && fact.can.includes("replace") ? responseText(replacement) : undefined;
}

export const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, hookEvent }) => {
  if (hook.run.background) return lateVerdict(reply, hook);
  const output = readOutput(reply.failure ? { ...reply, stdout: "" } : reply, fact);
  const own = ownVerdict(output, fact);
  const objected = objectionIn(reply, output, own, fact, hook);
  const context = joinTexts(output.plain, asText(output.specific.additionalContext));
  const halt = haltIn(output, fact) ?? own.halt;
  const message = joinTexts(asText(output.json.systemMessage), objected.message);
  if (isStop(fact.event)) {
    const goOn = joinTexts(objected.reason, context);
    return halt === undefined && goOn ? { ...block(goOn), message } : { halt, message };
  }
  return {
    ...own,
    ...objected,
    context: fact.can.includes("context") ? joinTexts(objected.context, context) : undefined,
    output: replacementIn(output, fact, hookEvent?.call),
    halt,
    message,
  };
};
