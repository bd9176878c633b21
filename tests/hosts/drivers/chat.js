// A scripted model behind the Chat Completions API, which several hosts speak.
import { SUBTASK } from "./model.js";

const isInHelper = (messages) =>
  messages.some((message) => message.role === "user" && JSON.stringify(message).includes(SUBTASK));

const toolCall = (name, input) =>
  typeof input === "string"
    ? { type: "custom", custom: { name, input } }
    : { type: "function", function: { name, arguments: JSON.stringify(input) } };

/**
 * `callFor` turns a step into `[name, arguments]`, or into nothing to end the turn. Text arguments
 * make a custom tool call.
 */
export function chatModel({ steps = [], compact }, callFor) {
  const [queue, helperQueue] = [[...steps], steps.flatMap((step) => step.helper ?? [])];
  const tokensAt = (id) => (compact && id === 1 ? 99_000 : 10);
  return ({ messages, tools }, id) => {
    const isSummary = JSON.stringify(messages.at(-1)).includes("## Objective");
    const step =
      tools?.length > 0 && !isSummary && (isInHelper(messages) ? helperQueue : queue).shift();
    const [name, input] = (step && (step.tool ?? callFor(step))) || [];
    const delta = name
      ? { tool_calls: [{ index: 0, id: `call_${id}`, ...toolCall(name, input) }] }
      : { content: isSummary ? "## Objective\nDone." : "done" };
    const tokens = tokensAt(id);
    const usage = { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 };
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: name ? "tool_calls" : "stop" }], usage },
    ];
    return `${chunks.map((chunk) => `data: ${JSON.stringify({ id: `chat_${id}`, model: "m", ...chunk })}\n\n`).join("")}data: [DONE]\n\n`;
  };
}

/** All that the model was sent, without its own words. */
export const toldIn = (requests) =>
  JSON.stringify(
    requests.flatMap(({ messages }) => messages.filter(({ role }) => role !== "assistant")),
  );
