import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { isStop } from "../../ir/event.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { ToolCall } from "../../ir/tool.ts";
import { block, joinTexts, NO_REASON, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { encodeReply, misfit, replyShape } from "../shared/snake-case.ts";
import { responseText } from "./events.ts";
import { CONTEXT_LIMIT } from "./facts.ts";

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
  // `defer` pauses the call for a program that drives Claude Code; elsewhere nothing would resume it.
  if (asked === "deny" || asked === "defer") return block(why || NO_REASON);
  const args = isFields(specific.updatedInput) ? specific.updatedInput : undefined;
  return asked === "ask" || asked === "allow" ? { decision: asked, reason: why, args } : { args };
}

/** What exit 2 or `decision: "block"` does. After a tool it is feedback: the result still stands. */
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

/** From the background, a line of JSON counts whatever stands around it, and plain text does not. */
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

export const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook, hookEvent }) => {
  if (hook.run.background) return lateVerdict(reply, hook);
  const { json, specific, plain, invalid } = readOutput(
    reply.failure ? { ...reply, stdout: "" } : reply,
    fact,
  );

  const context = joinTexts(plain, asText(specific.additionalContext));
  const own =
    fact.event === "permission"
      ? permissionVerdict(specific)
      : fact.event === "before-tool"
        ? toolVerdict(json, specific)
        : {};

  const objects =
    fact.event !== "permission" &&
    (json.decision === "block" || (reply.status === 2 && !reply.failure));
  const crashed =
    reply.status !== 0 && Object.keys(json).length === 0
      ? reply.stderr.trim() || `exit status ${reply.status}`
      : undefined;
  const failure = objects ? undefined : (reply.failure ?? invalid ?? crashed);
  const failed = failure && `Hook ${hook.name} failed: ${failure}`;
  const closed =
    hook.run.failClosed && !isStop(fact.event) && fact.event !== "session-start"
      ? failed
      : undefined;

  const reason =
    (own.decision === "block" && own.reason) ||
    asText(json.reason) ||
    reply.stderr.trim() ||
    NO_REASON;
  const objected = objects ? objection(fact, reason) : closed ? objection(fact, closed) : {};
  const halts = json.continue === false && fact.can.includes("halt") && fact.event !== "permission";
  const halt = halts ? asText(json.stopReason) || "Stopped by a hook" : own.halt;
  const message = joinTexts(
    asText(json.systemMessage),
    objected.message,
    closed ? undefined : failed,
  );
  if (isStop(fact.event)) {
    const goOn = joinTexts(objected.reason, context);
    return halt === undefined && goOn ? { ...block(goOn), message } : { halt, message };
  }
  // A replacement counts only in the shape of the tool's own response.
  const replacement = specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  const replaces =
    fact.can.includes("replace") &&
    (hookEvent?.call?.kind === "mcp" ? replacement !== undefined : isFields(replacement));
  return {
    ...own,
    ...objected,
    context: fact.can.includes("context") ? joinTexts(objected.context, context) : undefined,
    output: replaces ? responseText(replacement) : undefined,
    halt,
    message,
  };
};

/** A result in the shape of its tool's response, where that shape is known. */
function replacementFor(output: string, call?: ToolCall): unknown {
  if (call?.kind === "mcp") return [{ type: "text", text: output }];
  if (call?.kind === "shell") return { stdout: output, stderr: "", interrupted: false };
  if (call?.kind !== "read") return undefined;
  const lines = output.split("\n").length;
  return {
    type: "text",
    file: {
      filePath: call.input.path,
      content: output,
      numLines: lines,
      startLine: 1,
      totalLines: lines,
    },
  };
}

export const encodeVerdict: Protocol["encodeVerdict"] = (
  verdict,
  { fact, hookEvent, background },
) => {
  const { decision, reason, args, output, context = "" } = verdict;
  const denies = decision === "block";
  if (fact.event === "before-tool") {
    return encodeReply(
      fact,
      verdict,
      {},
      {
        permissionDecision: denies ? "deny" : decision,
        permissionDecisionReason: reason,
        updatedInput: args,
      },
    );
  }
  // Plain text steers the summary, and a label keeps it from being read as JSON.
  if (fact.event === "before-compact") {
    return denies
      ? encodeReply(fact, {}, { decision, reason }, {})
      : {
          status: 0,
          stdout: verdict.context ? `Also: ${verdict.context}` : "",
          stderr: verdict.message ?? "",
        };
  }
  if (fact.event === "permission") {
    const answer = denies
      ? { behavior: "deny", message: reason, interrupt: verdict.halt !== undefined }
      : { behavior: "allow", updatedInput: args };
    return encodeReply(fact, { message: verdict.message }, {}, { decision: decision && answer });
  }
  if (!fact.outcomes) return encodeReply(fact, verdict, denies ? { decision, reason } : {}, {});
  const updatedToolOutput =
    output === undefined ? undefined : replacementFor(output, hookEvent?.call);
  // Feedback has no cap, but is not taken from the background.
  const isLong = context.length > CONTEXT_LIMIT && !background;
  const feedback = joinTexts(updatedToolOutput ? undefined : output, isLong ? context : undefined);
  const rest = isLong ? { ...verdict, context: undefined } : verdict;
  return encodeReply(fact, rest, feedback ? { decision: "block", reason: feedback } : {}, {
    updatedToolOutput,
  });
};
