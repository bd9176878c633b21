import type { EventFact } from "../adapters/facts.ts";
import { isStop } from "../ir/event.ts";
import { block, joinTexts, type Verdict } from "../ir/verdict.ts";

/** Where the turn cannot be ended, a prompt is refused and the model is asked to stop. */
function fitHalt(verdict: Verdict, { can, event }: EventFact): Verdict {
  const { halt, context, message } = verdict;
  if (halt === undefined) return verdict;
  const ending = isStop(event) ? { ...verdict, decision: undefined } : verdict;
  if (can.includes("halt")) return ending;
  return {
    ...ending,
    ...(event === "prompt" && block(halt)),
    context: joinTexts(context, `A hook asks you to stop now: ${halt}`),
    message: joinTexts(message, halt),
    halt: undefined,
  };
}

/** A question that cannot be asked, or a rewrite that cannot be applied, becomes a block. */
function fitRequests(verdict: Verdict, { can }: EventFact, host: string): Verdict {
  const { decision, reason, args } = verdict;
  if (decision === "ask" && !can.includes("ask")) {
    return {
      ...verdict,
      decision: "block",
      reason: joinTexts(
        reason,
        `A hook wants the user to approve this, and ${host} cannot ask them.`,
      ),
    };
  }
  if (!args || decision === "block" || can.includes("rewrite")) return verdict;
  return {
    ...verdict,
    ...block(
      `A hook changed this call, and ${host} cannot apply that here. It wanted: ${JSON.stringify(args)}`,
    ),
  };
}

/**
 * Brings a verdict within what the running host's event can do, never making it looser than it can
 * help.
 */
export function fit(verdict: Verdict, fact: EventFact, host: string): Verdict {
  const { can } = fact;
  const { decision, reason, args, context, message, output, halt } = fitRequests(
    fitHalt(verdict, fact),
    fact,
    host,
  );
  const kept = decision && can.includes(decision) ? decision : undefined;
  const replaces = can.includes("replace");
  return {
    decision: kept,
    reason: kept && reason,
    args: decision === "block" ? undefined : args,
    context: can.includes("context")
      ? joinTexts(context, replaces ? undefined : output)
      : undefined,
    message: decision === "block" && !kept ? joinTexts(message, reason) : message,
    output: replaces ? output : undefined,
    halt,
  };
}
