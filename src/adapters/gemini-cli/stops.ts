// After tool use, Gemini CLI forgets that the agent was sent back. But it gives stop hooks all
// that the agent has said in the turn, so a text that goes on from the last one is the same turn.
import type { Protocol } from "../protocol.ts";

export const noteRefusedStop: Protocol["noteRefusedStop"] = (memory) =>
  memory.put("sent-back", "yes");

export const completeEvent: Protocol["completeEvent"] = (hookEvent, fact, memory) => {
  if (fact.event !== "stop") return hookEvent;
  const { text = "", continued } = hookEvent;
  const earlier = memory.take("said");
  memory.put("said", `\n${text}`);
  const isSameTurn = memory.take("sent-back") !== "" && `\n${text}`.startsWith(earlier);
  if (!isSameTurn) return hookEvent;
  return {
    ...hookEvent,
    continued: true,
    worked: !continued,
    text: text.slice(earlier.length - 1).trim(),
  };
};
