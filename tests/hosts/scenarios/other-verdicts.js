// The verdict tables of Gemini CLI and Copilot CLI, on their own hosts and on Claude Code.
import { expect } from "vitest";
import { copilotHooks, decide, geminiHooks } from "../../support/hooks.js";
import { blocked, ignored, informs, rewrites, verdictTable } from "./verdict-table.js";

const deny = { decision: "deny", reason: "$R" };

export const geminiScenarios = [
  verdictTable(
    "verdicts",
    geminiHooks,
    { on: "BeforeTool", matcher: "shell" },
    {
      "plain text passes": { stdout: "$R", ...ignored },
      "exit 1 passes": { status: 1, stderr: "$R", ...ignored },
      "exit 2 with a text blocks": { status: 2, stderr: "$R", ...blocked },
      "exit 2 without one passes": { status: 2, ...ignored },
      "exit 2 with {} passes": { status: 2, stdout: {}, stderr: "$R", ...ignored },
      "exit 127 with a text blocks": { status: 127, stderr: "$R", ...blocked },
      "deny blocks": { stdout: deny, ...blocked },
      "block blocks with exit 1": { status: 1, stdout: { ...deny, decision: "block" }, ...blocked },
      "permissionDecision passes": { stdout: decide("deny", "$R"), ...ignored },
      "deny after a log line passes": { stdout: `log\n${JSON.stringify(deny)}`, ...ignored },
      "a timeout passes": { hangs: true, ...ignored },
      "tool_input rewrites": {
        stdout: { hookSpecificOutput: { tool_input: { command: "touch $R" } } },
        ...rewrites,
      },
      "context is dropped": {
        stdout: { hookSpecificOutput: { additionalContext: "$R" } },
        ...ignored,
      },
    },
  ),
  {
    name: "a session",
    files: geminiHooks(
      {
        on: "SessionStart",
        matcher: "startup",
        run: () => ({ hookSpecificOutput: { additionalContext: "START" } }),
      },
      {
        on: "BeforeTool",
        matcher: "write_file",
        run: ({ tool_name, tool_input }, { log }) => log([tool_name, tool_input.content]),
      },
      {
        on: "AfterTool",
        matcher: "write_file",
        run: () => ({ hookSpecificOutput: { additionalContext: "AFTER" } }),
      },
      {
        on: "AfterAgent",
        run: ({ stop_hook_active }) =>
          stop_hook_active ? {} : { decision: "deny", reason: "GO-ON" },
      },
    ),
    steps: [{ write: "a.txt" }],
    checks: {
      "sees its own tool names": ({ log }) => expect(log).toEqual([["write_file", "x\n"]]),
      "reaches the model": ({ told }) =>
        expect(["START", "AFTER", "GO-ON"].filter((text) => !told.includes(text))).toEqual([]),
    },
  },
].map((scenario) => ({ ...scenario, hosts: ["Gemini CLI", "Claude Code"] }));

const refusal = { permissionDecision: "deny", permissionDecisionReason: "$R" };
const inBothDialects = {
  "plain text passes": { stdout: "$R", ...ignored },
  "exit 1 blocks": { status: 1, runs: false },
  "exit 2 blocks, without its stderr": { status: 2, stderr: "$R", runs: false, told: false },
  "exit 2 blocks with a reason on stdout": { status: 2, stdout: refusal, ...blocked },
  "deny blocks": { stdout: { ...refusal, extra: 1 }, ...blocked },
  "ask blocks with nobody to ask": {
    stdout: { ...refusal, permissionDecision: "ask" },
    runs: false,
  },
  "decision: block passes": { stdout: { decision: "block", reason: "$R" }, ...ignored },
  "deny after a log line passes": { stdout: `log\n${JSON.stringify(refusal)}`, ...ignored },
  "a timeout passes": { hangs: true, ...ignored },
  "modifiedArgs rewrites": {
    stdout: { modifiedArgs: { command: "touch $R", description: "Run" } },
    ...rewrites,
  },
  "context reaches the model": { stdout: { additionalContext: "$R" }, ...informs },
};

export const copilotScenarios = [
  verdictTable(
    "camelCase verdicts",
    copilotHooks,
    { on: "preToolUse", matcher: "bash" },
    { ...inBothDialects, "a nested deny passes": { stdout: decide("deny", "$R"), ...ignored } },
  ),
  verdictTable(
    "PascalCase verdicts",
    copilotHooks,
    {},
    { ...inBothDialects, "a nested deny blocks": { stdout: decide("deny", "$R"), ...blocked } },
  ),
  {
    name: "a session",
    files: copilotHooks(
      { on: "sessionStart", run: () => ({ additionalContext: "START" }) },
      {
        on: "preToolUse",
        matcher: "create",
        run: ({ toolArgs }) => ({ modifiedArgs: { ...toolArgs, file_text: "first\n" } }),
      },
      {
        on: "PreToolUse",
        matcher: "Write",
        run: ({ tool_name, tool_input }, { log }) => log([tool_name, tool_input.file_text]),
      },
      { on: "postToolUse", matcher: "create", run: () => ({ additionalContext: "AFTER" }) },
      {
        on: "agentStop",
        run: ({ stop_hook_active }) =>
          stop_hook_active ? {} : { decision: "block", reason: "GO-ON" },
      },
    ),
    steps: [{ write: "a.txt" }],
    checks: {
      "a hook sees the rewrite before it": (run) =>
        expect([run.log, run.read("a.txt")]).toEqual([[["Write", "first\n"]], "first\n"]),
      "reaches the model": ({ told }) =>
        expect(["START", "AFTER", "GO-ON"].filter((text) => !told.includes(text))).toEqual([]),
    },
  },
].map((scenario) => ({ ...scenario, hosts: ["Copilot CLI", "Claude Code"] }));
