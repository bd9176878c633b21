// Each row of Codex's verdict table.
import { codexHooks, decide, specific } from "../../support/hooks.js";
import { blocked, ignored, informs, rewrites, verdictTable } from "./verdict-table.js";

const deny = decide("deny", "$R");
const updatedInput = { command: "touch $R" };

export default [
  verdictTable(
    "verdicts",
    codexHooks,
    {},
    {
      "no output passes": ignored,
      "deny blocks": { stdout: deny, ...blocked },
      "deny blocks with systemMessage and continue: true": {
        stdout: { ...deny, systemMessage: "hi", continue: true },
        ...blocked,
      },
      "deny blocks with context": {
        stdout: decide("deny", "$R", { additionalContext: "more" }),
        ...blocked,
      },
      "decision: block blocks": { stdout: { decision: "block", reason: "$R" }, ...blocked },
      "exit 2 blocks": { status: 2, stderr: "$R", ...blocked },
      "deny without a reason passes": { stdout: decide("deny"), ...ignored },
      "deny without hookEventName passes": {
        stdout: specific(undefined, { permissionDecision: "deny", permissionDecisionReason: "$R" }),
        ...ignored,
      },
      "deny with an unknown field passes": { stdout: { ...deny, extra: 1 }, ...ignored },
      "deny with suppressOutput passes": { stdout: { ...deny, suppressOutput: true }, ...ignored },
      "deny with continue: false passes": { stdout: { ...deny, continue: false }, ...ignored },
      "deny with stopReason passes": { stdout: { ...deny, stopReason: "x" }, ...ignored },
      "deny with updatedInput passes": {
        stdout: decide("deny", "$R", { updatedInput }),
        ...ignored,
      },
      "deny before a log line passes": { stdout: `${JSON.stringify(deny)}\nlog`, ...ignored },
      "deny after a log line passes": { stdout: `log\n${JSON.stringify(deny)}`, ...ignored },
      "deny behind a byte order mark passes": {
        stdout: `\uFEFF${JSON.stringify(deny)}`,
        ...ignored,
      },
      "deny with exit 1 passes": { status: 1, stdout: deny, ...ignored },
      "deny with exit 2 and no stderr passes": { status: 2, stdout: deny, ...ignored },
      "exit 127 passes": { status: 127, stderr: "$R", ...ignored },
      "a timeout passes": { hangs: true, ...ignored },
      "ask passes": { stdout: decide("ask", "$R"), ...ignored },
      "defer passes": { stdout: decide("defer", "$R"), ...ignored },
      "a bare allow passes": { stdout: decide("allow"), ...ignored },
      "approve passes": { stdout: { decision: "approve" }, ...ignored },
      "continue: false passes": { stdout: { continue: false, stopReason: "$R" }, ...ignored },
      "updatedInput alone is not applied": {
        stdout: specific("PreToolUse", { updatedInput }),
        ...ignored,
      },
      "allow with updatedInput rewrites": {
        stdout: decide("allow", undefined, { updatedInput }),
        ...rewrites,
      },
      "context reaches the model": {
        stdout: specific("PreToolUse", { additionalContext: "$R" }),
        ...informs,
      },
    },
  ),
  verdictTable(
    "verdicts with onFailure: block",
    codexHooks,
    { onFailure: "block" },
    {
      "exit 1 blocks": { status: 1, runs: false },
      "a timeout blocks": { hangs: true, runs: false },
      "a bare allow blocks": { stdout: decide("allow"), runs: false },
      "ask blocks": { stdout: decide("ask", "why"), runs: false },
      "deny after a log line passes": { stdout: `log\n${JSON.stringify(deny)}`, ...ignored },
    },
  ),
];
