import type { Fields } from "./json.ts";

/** What a hook's answer can do on an event. */
export type Effect = "block" | "ask" | "allow" | "rewrite" | "context" | "replace" | "halt";

/** What an answer means. An empty verdict is "no objection". */
export interface Verdict {
  /**
   * `allow` is a real grant: it skips the user's approval. On a stop event, `block` sends the agent
   * back to work.
   */
  decision?: "block" | "ask" | "allow";
  reason?: string;
  /** The call's new arguments, whole. */
  args?: Fields;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** Shown to the model in place of the tool's result. */
  output?: string;
  /** Ends the turn, for this reason. */
  halt?: string;
}

export const NO_REASON = "Blocked by a hook";

export const block = (reason: string): Verdict => ({ decision: "block", reason });

export function joinTexts(...texts: (string | undefined)[]): string | undefined {
  return [...new Set(texts.filter(Boolean))].join("\n") || undefined;
}

/** A block beats a question, which beats a grant. Texts add up, and the last replacement wins. */
export function combine(verdicts: Verdict[]): Verdict {
  const decision = (["block", "ask", "allow"] as const).find((name) =>
    verdicts.some((verdict) => verdict.decision === name),
  );
  const all = (field: "context" | "message" | "halt"): string | undefined =>
    joinTexts(...verdicts.map((verdict) => verdict[field]));
  return {
    decision,
    reason: joinTexts(
      ...verdicts
        .filter((verdict) => verdict.decision === decision)
        .map((verdict) => verdict.reason),
    ),
    context: all("context"),
    message: all("message"),
    halt: all("halt"),
    output: verdicts.filter((verdict) => verdict.output !== undefined).pop()?.output,
  };
}
