import type { EventFact } from "../adapters/facts.ts";
import { isStop } from "../ir/event.ts";
import { joinTexts, type Verdict } from "../ir/verdict.ts";

/** Brings a verdict within what the running host's event can do, never making it looser than it can help. */
export function fit(verdict: Verdict, { can, event }: EventFact, host: string): Verdict {
  let { decision, reason, args, context, message, output, halt } = verdict;
  if (halt !== undefined && isStop(event)) decision = undefined;
  if (halt !== undefined && !can.includes("halt")) {
    if (event === "prompt") [decision, reason] = ["block", halt];
    context = joinTexts(context, `A hook asks you to stop now: ${halt}`);
    [message, halt] = [joinTexts(message, halt), undefined];
  }
  if (decision === "ask" && !can.includes("ask")) {
    [decision, reason] = [
      "block",
      joinTexts(reason, `A hook wants the user to approve this, and ${host} cannot ask them.`),
    ];
  }
  if (args && decision !== "block" && !can.includes("rewrite")) {
    [decision, reason] = [
      "block",
      `A hook changed this call, and ${host} cannot apply that here. It wanted: ${JSON.stringify(args)}`,
    ];
  }
  if (decision === "block") args = undefined;
  if (decision === "block" && !can.includes("block")) message = joinTexts(message, reason);
  if (decision && !can.includes(decision)) decision = undefined;
  if (output !== undefined && !can.includes("replace"))
    [context, output] = [joinTexts(context, output), undefined];
  return {
    decision,
    reason: decision && reason,
    args,
    context: can.includes("context") ? context : undefined,
    message,
    output,
    halt,
  };
}
