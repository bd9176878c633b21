// A verdict, as the reply that Claude Code reads.

import type { ToolCall } from "../../ir/tool.ts";
import type { Verdict } from "../../ir/verdict.ts";
import { joinTexts } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { encodeReply } from "../shared/snake-case.ts";
import { CONTEXT_LIMIT } from "./facts.ts";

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

function permissionReply(
  { decision, reason, args, halt, message }: Verdict,
  fact: EventFact,
): Reply {
  const answer =
    decision === "block"
      ? { behavior: "deny", message: reason, interrupt: halt !== undefined }
      : { behavior: "allow", updatedInput: args };
  return encodeReply(fact, { message }, {}, { decision: decision && answer });
}

/** Plain text steers the summary, and a label keeps it from being read as JSON. */
function compactReply(
  { decision, reason, context, message = "" }: Verdict,
  fact: EventFact,
): Reply {
  if (decision === "block") return encodeReply(fact, {}, { decision, reason }, {});
  return { status: 0, stdout: context ? `Also: ${context}` : "", stderr: message };
}

function resultReply(
  verdict: Verdict,
  fact: EventFact,
  call?: ToolCall,
  background?: boolean,
): Reply {
  const { output, context = "" } = verdict;
  const updatedToolOutput = output === undefined ? undefined : replacementFor(output, call);
  // Feedback has no cap, but is not taken from the background.
  const isLong = context.length > CONTEXT_LIMIT && !background;
  const feedback = joinTexts(updatedToolOutput ? undefined : output, isLong ? context : undefined);
  const rest = isLong ? { ...verdict, context: undefined } : verdict;
  return encodeReply(fact, rest, feedback ? { decision: "block", reason: feedback } : {}, {
    updatedToolOutput,
  });
}

export const encodeVerdict: Protocol["encodeVerdict"] = (
  verdict,
  { fact, hookEvent, background },
) => {
  const { decision, reason, args } = verdict;
  if (fact.outcomes) return resultReply(verdict, fact, hookEvent?.call, background);
  if (fact.event === "permission") return permissionReply(verdict, fact);
  if (fact.event === "before-compact") return compactReply(verdict, fact);
  if (fact.event !== "before-tool")
    return encodeReply(fact, verdict, decision === "block" ? { decision, reason } : {}, {});
  const permissionDecision = decision === "block" ? "deny" : decision;
  return encodeReply(
    fact,
    verdict,
    {},
    { permissionDecision, permissionDecisionReason: reason, updatedInput: args },
  );
};
