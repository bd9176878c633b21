// A host discards a reply that it cannot take, and with it the block that the reply holds.
import { block, NO_REASON, type Verdict } from "../ir/verdict.ts";

// Copilot CLI ignores a reply of 10 MB, and JSON can take six bytes for a character.
const MAX_NOTICE = 100_000;
const MAX_CONTENT = 500_000;
const MAX_ARGUMENTS = 6 * 2 ** 20;

/** The way through bytes mends half a surrogate pair, which Rust's JSON parser rejects. */
function clipped(text: string | undefined, most: number): string | undefined {
  if (text === undefined) return undefined;
  const notice =
    text.length > most
      ? `\n[hookport cut ${text.length - most} more characters, as hosts ignore so long a reply]`
      : "";
  return Buffer.from(text.slice(0, most)).toString() + notice;
}

export function sendable(verdict: Verdict): Verdict {
  if (verdict.args && Buffer.byteLength(JSON.stringify(verdict.args)) > MAX_ARGUMENTS)
    return block(
      "A hook changed this call, and the new arguments are too large for hookport to pass on",
    );
  const { decision, reason, message, halt, context, output } = verdict;
  return {
    ...verdict,
    // Codex takes a block without a reason for a failure.
    reason: decision === "block" && !reason?.trim() ? NO_REASON : clipped(reason, MAX_NOTICE),
    message: clipped(message, MAX_NOTICE),
    halt: clipped(halt, MAX_NOTICE),
    context: clipped(context, MAX_CONTENT),
    output: clipped(output, MAX_CONTENT),
  };
}
