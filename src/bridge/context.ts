// Gets context to the model: now if the event can take it, or else at a later call.
import type { EventFact } from "../adapters/facts.ts";
import { deliversContext } from "../ir/event.ts";
import { combine, joinTexts, type Verdict } from "../ir/verdict.ts";
import { lateVerdicts } from "./background.ts";
import type { Memory } from "./memory.ts";
import type { Circumstances } from "./perform.ts";

const DEFERRED = "deferred.";
const OVERFLOW = "overflow";
/** A hook that always says too much must not build up a backlog. */
const MAX_OVERFLOW = 100_000;

const stamp = (): string => `${Date.now()}.${process.pid}`;

/**
 * Keeps whole lines, and leaves the rest for the next call. As none may come, the model is also
 * given a file.
 */
function withinLimit(
  text: string | undefined,
  { contextLimit }: EventFact,
  memory: Memory,
): string | undefined {
  if (!text || !contextLimit || text.length <= contextLimit) return text;
  const file = memory.put(`context.${stamp()}.txt`, text);
  const notice = `[This is the start of a longer text from hooks.${file ? ` All of it is in ${file}` : ""}]\n`;
  const room = contextLimit - notice.length;
  const lineEnd = text.lastIndexOf("\n", room);
  const end = lineEnd > room / 2 ? lineEnd : room;
  memory.put(OVERFLOW, text.slice(end, end + MAX_OVERFLOW).trim());
  return notice + text.slice(0, end);
}

export function withContext(
  verdict: Verdict,
  { job, hookEvent, memory, attempt }: Circumstances,
): Verdict {
  const { fact, background, system } = job;
  if (fact.defers) {
    if (verdict.context) memory.put(DEFERRED + stamp(), verdict.context);
    return { ...verdict, context: undefined };
  }
  // What was left over is for the main agent, and a refusal may not reach the model.
  const isOpen =
    deliversContext(fact.event) &&
    fact.can.includes("context") &&
    !background &&
    !hookEvent.agent &&
    verdict.decision !== "block";
  if (!isOpen) return { ...verdict, context: withinLimit(verdict.context, fact, memory) };
  const deferred = memory.names(DEFERRED).map((name) => memory.take(name));
  const late: Verdict[] = [];
  attempt(() => late.push(...lateVerdicts(memory, system)));
  const { context, message } = combine([verdict, ...late]);
  return {
    ...verdict,
    message,
    context: withinLimit(joinTexts(...deferred, context, memory.take(OVERFLOW)), fact, memory),
  };
}
