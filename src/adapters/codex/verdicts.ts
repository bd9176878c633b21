import { asFields, asText, isFields, omit, tryParseJson } from "../../formats/values.ts";
import { isStop } from "../../ir/event.ts";
import type { Fields } from "../../ir/json.ts";
import { block, type Verdict } from "../../ir/verdict.ts";
import type { EventFact } from "../facts.ts";
import type { Protocol, Reply } from "../protocol.ts";
import { encodeReply, misfit, replyShape } from "../shared/snake-case.ts";

/** Codex discards the whole of an answer that is wrong in any part. */
class Discarded extends Error {}

function demand(condition: unknown, cause: string): asserts condition {
  if (!condition) throw new Discarded(cause);
}

const specificFields: Record<string, string[]> = {
  "session-start": ["additionalContext"],
  "subagent-start": ["additionalContext"],
  prompt: ["additionalContext"],
  "before-tool": [
    "additionalContext",
    "permissionDecision",
    "permissionDecisionReason",
    "updatedInput",
  ],
  permission: ["decision"],
  "after-tool": ["additionalContext"],
};

const takesDecision = ({ event }: EventFact): boolean =>
  ["prompt", "before-tool", "after-tool", "stop", "subagent-stop"].includes(event ?? "");

/** The fields that are set. Codex reads null as absent, but rejects a key that it does not know. */
function known(value: unknown, keys: string[]): Fields {
  const unknown = omit(asFields(value), keys);
  demand(!unknown, `its output has the unknown field ${Object.keys(unknown ?? {})[0]}`);
  return Object.fromEntries(Object.entries(asFields(value)).filter(([, field]) => field !== null));
}

function blocking(fact: EventFact, reason: unknown): Verdict {
  const text = asText(reason)?.trim();
  demand(text, "it blocked without a reason");
  return fact.event === "after-tool" ? { output: text } : block(text);
}

function toolVerdict(json: Fields, specific: Fields, fact: EventFact): Verdict {
  const {
    permissionDecision: decision,
    permissionDecisionReason: reason,
    updatedInput: args,
  } = specific;
  if (decision === "deny" && !args) return blocking(fact, reason);
  // `allow` only carries a rewrite: approval still applies.
  if (decision === "allow" && isFields(args)) return { args };
  demand(
    decision === undefined && reason === undefined && !args,
    "Codex does not support this permissionDecision or updatedInput",
  );
  if (json.decision === "block") return blocking(fact, json.reason);
  demand(
    json.decision === undefined && json.reason === undefined,
    "Codex does not support this decision",
  );
  return {};
}

function permissionVerdict({ decision }: Fields): Verdict {
  if (decision === undefined) return {};
  const { behavior, message, ...rest } = known(decision, [
    "behavior",
    "message",
    "interrupt",
    "updatedInput",
    "updatedPermissions",
  ]);
  demand(
    !Object.values(rest).some(Boolean) && (behavior === "allow" || behavior === "deny"),
    "Codex does not support this decision",
  );
  return behavior === "allow"
    ? { decision: "allow" }
    : block(asText(message)?.trim() || "Denied by a hook");
}

/** The reply and its event-specific part, if Codex accepts both. */
function checked(value: Fields, fact: EventFact): { json: Fields; specific: Fields } {
  const inner = specificFields[fact.event ?? ""];
  const optional = [
    ...(inner ? ["hookSpecificOutput"] : []),
    ...(takesDecision(fact) ? ["decision", "reason"] : []),
  ];
  const json = known(value, [
    "continue",
    "stopReason",
    "suppressOutput",
    "systemMessage",
    ...optional,
  ]);
  const specific = known(json.hookSpecificOutput, ["hookEventName", ...(inner ?? [])]);
  const wrong =
    misfit(json, {
      ...replyShape,
      reason: "string",
      decision: fact.event === "before-tool" ? ["approve", "block"] : ["block"],
    }) ?? misfit(specific, { additionalContext: "string", permissionDecisionReason: "string" });
  demand(!wrong, `its output has an invalid ${wrong}`);
  demand(
    !json.hookSpecificOutput || typeof specific.hookEventName === "string",
    "its output has no hookEventName",
  );
  demand(
    !(json.suppressOutput && fact.matcher === "tool"),
    "Codex does not support suppressOutput here",
  );

  return { json, specific };
}

function jsonVerdict(value: Fields, fact: EventFact): Verdict {
  const { json, specific } = checked(value, fact);
  const said = { message: asText(json.systemMessage), context: asText(specific.additionalContext) };
  if (fact.event === "before-tool" || fact.event === "permission") {
    demand(
      json.continue !== false && json.stopReason === undefined,
      "Codex does not support continue or stopReason here",
    );
    return {
      ...said,
      ...(fact.event === "permission"
        ? permissionVerdict(specific)
        : toolVerdict(json, specific, fact)),
    };
  }
  if (json.continue === false)
    return {
      ...said,
      ...halting(fact, asText(json.stopReason) || "Stopped by a hook", asText(json.reason)),
    };
  if (json.decision === "block") return { ...said, ...blocking(fact, json.reason) };
  demand(
    fact.event !== "after-tool" || json.reason === undefined,
    "its output has a reason but no decision",
  );
  return said;
}

function halting(fact: EventFact, halt: string, reason?: string): Verdict {
  if (fact.event === "after-tool") return { output: reason || halt };
  if (fact.event === "before-compact") return { ...block(halt), halt };
  return fact.can.includes("halt") ? { halt } : {};
}

function interpret({ status, stdout, stderr, failure }: Reply, fact: EventFact): Verdict {
  demand(!failure, failure ?? "");
  if (status === 2 && (takesDecision(fact) || fact.event === "permission"))
    return blocking(fact, stderr);
  demand(status === 0, stderr.trim() || `exit status ${status}`);
  // Rust does not trim a byte order mark, so JSON behind one is plain text.
  const text = /^\s*\uFEFF/.test(stdout) ? stdout.trimEnd() : stdout.trim();
  if (!/^[[{]/.test(text)) {
    demand(text === "" || !isStop(fact.event), "its output is not JSON");
    return fact.can.includes("context") && fact.matcher !== "tool"
      ? { context: text || undefined }
      : {};
  }
  const json = tryParseJson(text);
  demand(isFields(json), "its output is not a JSON object");
  return jsonVerdict(json, fact);
}

export const decodeVerdict: Protocol["decodeVerdict"] = (reply, { fact, hook }) => {
  try {
    return interpret(reply, fact);
  } catch (error) {
    if (!(error instanceof Discarded)) throw error;
    const message = `Hook ${hook.name} failed: ${error.message}`;
    if (!hook.run.failClosed) return { message };
    return takesDecision(fact) || fact.event === "permission"
      ? blocking(fact, message)
      : { message, ...halting(fact, message) };
  }
};

export const encodeVerdict: Protocol["encodeVerdict"] = (verdict, { fact }) => {
  const { decision, reason, args, output } = verdict;
  const denies = decision === "block";
  if (fact.event === "before-tool") {
    const rewrite = args && { permissionDecision: "allow", updatedInput: args };
    return encodeReply(
      fact,
      verdict,
      {},
      denies ? { permissionDecision: "deny", permissionDecisionReason: reason } : { ...rewrite },
    );
  }
  if (fact.event === "permission") {
    return encodeReply(
      fact,
      verdict,
      {},
      {
        decision:
          decision && (denies ? { behavior: "deny", message: reason } : { behavior: "allow" }),
      },
    );
  }
  if (fact.event === "before-compact" && denies)
    return encodeReply(fact, { ...verdict, halt: reason }, {}, {});
  if (output !== undefined)
    return encodeReply(
      fact,
      verdict,
      { decision: "block", reason: output.trim() || "(no output)" },
      {},
    );
  return encodeReply(fact, verdict, denies ? { decision, reason } : {}, {});
};
