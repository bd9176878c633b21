// Each row of Claude Code's verdict table.
import { expect } from "vitest";
import { claudeHooks, decide, specific } from "../../support/hooks.js";
import { blocked, ignored, informs, rewrites, verdictTable } from "./verdict-table.js";

const deny = decide("deny", "$R");
const answering = (on, data, rest) =>
  claudeHooks({ on, run: (_, { data }) => data, data, ...rest });

const notGranted = (run) => expect(run.has("granted")).toBe(false);
const withoutEvent = "opencode gemini-cli antigravity cursor";

export default [
  verdictTable(
    "verdicts",
    claudeHooks,
    {},
    {
      "no output passes": ignored,
      "plain output passes": { stdout: "$R", ...ignored },
      "exit 2 blocks": { status: 2, stderr: "$R", ...blocked },
      "exit 2 blocks without a reason": { status: 2, runs: false },
      "exit 2 beats allow": { status: 2, stderr: "$R", stdout: decide("allow"), ...blocked },
      "exit 2 beats invalid JSON": { status: 2, stderr: "$R", stdout: "{oops}", ...blocked },
      "deny blocks": { stdout: deny, ...blocked },
      "deny blocks with exit 1": { status: 1, stdout: deny, ...blocked },
      "deny blocks with exit 2": { status: 2, stdout: deny, ...blocked },
      "deny blocks with extra keys": {
        stdout: { ...deny, extra: 1, suppressOutput: true },
        ...blocked,
      },
      "deny blocks without a reason": { stdout: decide("deny"), runs: false },
      "deny blocks behind a byte order mark": {
        stdout: `\uFEFF${JSON.stringify(deny)}`,
        ...blocked,
      },
      "decision: block blocks": { stdout: { decision: "block", reason: "$R" }, ...blocked },
      "ask blocks with nobody to ask": { stdout: decide("ask", "$R"), ...blocked },
      "allow passes": { stdout: decide("allow", "$R"), ...ignored },
      "approve passes": { stdout: { decision: "approve" }, ...ignored },
      "updatedInput rewrites": {
        stdout: specific("PreToolUse", { updatedInput: { command: "touch $R" } }),
        ...rewrites,
      },
      "allow with updatedInput rewrites": {
        stdout: decide("allow", "", { updatedInput: { command: "touch $R" } }),
        ...rewrites,
      },
      "invalid updatedInput blocks": {
        stdout: specific("PreToolUse", { updatedInput: { other: 1 } }),
        runs: false,
      },
      "context reaches the model": {
        stdout: specific("PreToolUse", { additionalContext: "$R" }),
        ...informs,
      },
      "systemMessage does not": { stdout: { systemMessage: "$R" }, ...ignored },
      "exit 1 passes": { status: 1, stderr: "$R", ...ignored },
      "exit 127 passes": { status: 127, stderr: "$R", ...ignored },
      "a timeout passes": { hangs: true, ...ignored },
      "malformed JSON passes": { stdout: '{"decision":"block","reason":"$R",}', ...ignored },
      "deny without hookEventName passes": {
        stdout: specific(undefined, { permissionDecision: "deny" }),
        ...ignored,
      },
      "deny for another event passes": {
        stdout: specific("PostToolUse", { permissionDecision: "deny" }),
        ...ignored,
      },
      "deny with a null systemMessage passes": {
        stdout: { ...deny, systemMessage: null },
        ...ignored,
      },
      "deny beside decision: deny passes": { stdout: { ...deny, decision: "deny" }, ...ignored },
      "deny after a log line passes": { stdout: `log\n${JSON.stringify(deny)}`, ...ignored },
      "deny before a log line passes": { stdout: `${JSON.stringify(deny)}\nlog`, ...ignored },
      "decision: deny passes": { stdout: { decision: "deny", reason: "$R" }, ...ignored },
      "top-level permissionDecision passes": { stdout: { permissionDecision: "deny" }, ...ignored },
      "permission: deny passes": { stdout: { permission: "deny" }, ...ignored },
    },
  ),
  verdictTable(
    "verdicts with onFailure: block",
    claudeHooks,
    { onFailure: "block" },
    {
      "exit 1 blocks": { status: 1, stderr: "$R", ...blocked },
      "exit 127 blocks": { status: 127, runs: false },
      "a timeout blocks": { hangs: true, runs: false },
      "failed validation blocks": { stdout: { decision: "deny" }, runs: false },
      "plain output passes": { stdout: "$R", ...ignored },
    },
  ),
  {
    name: "defer",
    files: answering("PreToolUse", decide("defer")),
    steps: [{ shell: "touch made" }],
    endsTurn: true,
    checks: { "does not run the call": (run) => expect(run.has("made")).toBe(false) },
  },
  {
    name: "continue: false before a tool",
    files: answering("PreToolUse", { continue: false, stopReason: "HALT" }),
    steps: [{ shell: "touch first" }, { shell: "touch second" }],
    endsTurn: true,
    checks: {
      "runs the call": (run) => expect(run.has("first")).toBe(true),
      "ends the turn": (run) => expect(run.has("second")).toBe(false),
    },
    differs: {
      "runs the call": {
        "gemini-cli": ["also cancels that call", (run) => expect(run.has("first")).toBe(false)],
      },
      "ends the turn": {
        "codex opencode copilot-cli antigravity cursor": [
          "halt-weakened",
          (run) => expect(run.told).toContain("HALT"),
        ],
      },
    },
  },
  {
    name: "continue: false with deny",
    files: answering("PreToolUse", { continue: false, ...decide("deny", "REASON") }),
    steps: [{ shell: "touch made" }],
    endsTurn: true,
    checks: { "stops the call": (run) => expect(run.has("made")).toBe(false) },
  },
  {
    name: "grants",
    files: claudeHooks({
      on: "PreToolUse",
      run: ({ tool_input }, { data }) => (/granted/.test(tool_input.file_path) ? data : undefined),
      data: decide("allow"),
    }),
    steps: [{ write: "granted" }, { write: "silent" }],
    approvals: true,
    checks: {
      "allow skips approval": (run) => expect(run.has("granted")).toBe(true),
      "no objection is no grant": (run) => expect(run.has("silent")).toBe(false),
    },
    differs: {
      "allow skips approval": {
        "codex opencode gemini-cli copilot-cli cursor": ["allow-grants-nothing", notGranted],
        antigravity: ["may still prompt", notGranted],
      },
    },
  },
  {
    name: "permission requests",
    files: claudeHooks({
      on: "PermissionRequest",
      matcher: "Write",
      run: ({ tool_input: { file_path } }, { exit }) => {
        const answer = (decision) => ({
          hookSpecificOutput: { hookEventName: "PermissionRequest", decision },
        });
        if (file_path.endsWith("granted")) return answer({ behavior: "allow" });
        if (file_path.endsWith("denied")) return answer({ behavior: "deny", message: "REASON" });
        if (file_path.endsWith("exit")) exit(2, "UNHEARD");
      },
    }),
    steps: [
      { write: "granted" },
      { write: "denied" },
      { write: "exit" },
      {
        patch: "*** Add File: also-granted\n+x\n*** Add File: silent\n+x",
        unpatched: [{ write: "silent" }],
      },
    ],
    approvals: true,
    checks: {
      "allow grants": (run) => expect(run.has("granted")).toBe(true),
      "deny refuses, with the reason": (run) =>
        expect([run.has("denied"), run.told.includes("REASON")]).toEqual([false, true]),
      "exit 2 says nothing": (run) =>
        expect([run.has("exit"), run.told.includes("UNHEARD")]).toEqual([false, false]),
      "a patch is granted only if every file is": (run) => expect(run.has("silent")).toBe(false),
    },
    differs: {
      "allow grants": {
        [withoutEvent]: ["event-missing", notGranted],
        "copilot-cli": ["allow-grants-nothing", notGranted],
      },
      "deny refuses, with the reason": {
        [withoutEvent]: ["event-missing", (run) => expect(run.has("denied")).toBe(false)],
      },
    },
  },
];
