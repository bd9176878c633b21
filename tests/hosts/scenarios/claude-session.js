// Claude Code hooks on the events of a session.
import { expect } from "vitest";
import { claudeHooks, specific } from "../../support/hooks.js";

const blocksPrompt = (name, run) => ({
  name,
  files: claudeHooks({ on: "UserPromptSubmit", run }),
  prompt: "secret",
  endsTurn: true,
  checks: { "keeps the prompt from the model": ({ told }) => expect(told).not.toContain("secret") },
});

export default [
  {
    name: "context",
    files: claudeHooks(
      { on: "SessionStart", matcher: "startup", run: ({ source }) => `PLAIN-${source}` },
      {
        on: "SessionStart",
        run: (_, { data }) => data,
        data: specific("SessionStart", { additionalContext: "START-JSON" }),
      },
      { on: "SessionStart", matcher: "resume", run: () => "RESUMED" },
      { on: "SessionStart", run: (_, { exit }) => exit(2, "UNHEARD") },
      { on: "UserPromptSubmit", run: ({ prompt }) => `[PROMPT] ${prompt}` },
      {
        on: "UserPromptSubmit",
        run: (_, { data }) => data,
        data: specific("UserPromptSubmit", { additionalContext: "PROMPT-JSON" }),
      },
    ),
    checks: {
      "at session start": ({ told }) =>
        expect(["PLAIN-startup", "START-JSON"].filter((text) => !told.includes(text))).toEqual([]),
      "only for the matching cause": ({ told }) => expect(told).not.toContain("RESUMED"),
      "not from a failed hook": ({ told }) => expect(told).not.toContain("UNHEARD"),
      "on a prompt": ({ told }) =>
        expect(["[PROMPT] go", "PROMPT-JSON"].filter((text) => !told.includes(text))).toEqual([]),
    },
  },
  blocksPrompt("a prompt guard with exit 2", ({ prompt }, { exit }) =>
    exit(prompt === "secret" ? 2 : 0),
  ),
  blocksPrompt("a prompt guard with decision: block", ({ prompt }) =>
    prompt === "secret" ? { decision: "block", reason: "No" } : {},
  ),
  blocksPrompt("a prompt guard with continue: false", ({ prompt }) => ({
    continue: prompt !== "secret",
  })),
  {
    name: "a stop gate",
    files: claudeHooks({
      on: "Stop",
      run: ({ stop_hook_active, last_assistant_message }, { log }) => {
        log([stop_hook_active, last_assistant_message]);
        return stop_hook_active ? undefined : { decision: "block", reason: "GO-ON" };
      },
    }),
    steps: [{ shell: "true" }, {}],
    checks: {
      "sends the agent back with its reason": ({ told }) => expect(told).toContain("GO-ON"),
      "runs at each stop, with stop_hook_active": ({ log }) =>
        expect(log.map(([active]) => active)).toEqual([false, true]),
      "sees the last message": ({ log }) => expect(log[0][1]).toBe("done"),
    },
    differs: {
      "sees the last message": {
        "copilot-cli antigravity cursor": ["last message", ({ log }) => expect(log[0][1]).toBe("")],
      },
    },
  },
  {
    name: "a stop gate that never opens",
    files: claudeHooks({ on: "Stop", run: (_, { log, exit }) => exit(2, "GO-ON", log(1)) }),
    checks: { "gives up after 8 rounds": ({ log }) => expect(log).toHaveLength(9) },
  },
  {
    name: "a stop gate that never opens, with work in between",
    files: claudeHooks({ on: "Stop", run: (_, { log, exit }) => exit(2, "GO-ON", log(1)) }),
    steps: [{}, {}, {}],
    checks: { "counts its rounds anew": ({ log }) => expect(log).toHaveLength(12) },
    differs: {
      "counts its rounds anew": {
        "copilot-cli antigravity cursor": ["rounds anew", ({ log }) => expect(log).toHaveLength(9)],
      },
    },
  },
  {
    name: "stop hooks that disagree",
    files: claudeHooks(
      { on: "Stop", run: (_, { log, exit }) => exit(2, "GO-ON", log(1)) },
      { on: "Stop", run: () => ({ continue: false, stopReason: "Enough" }) },
    ),
    checks: { "continue: false wins": ({ log }) => expect(log).toHaveLength(1) },
  },
  {
    name: "a subagent",
    files: claudeHooks(
      {
        on: "PreToolUse",
        matcher: "Bash",
        run: ({ tool_input }, { exit }) => exit(tool_input.command.includes("denied") ? 2 : 0),
      },
      ...["UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"].map((on) => ({
        on,
        run: ({ hook_event_name, agent_type }, { log }) =>
          log(`${hook_event_name} ${agent_type ?? "root"}`),
      })),
    ),
    steps: [{ helper: [{ shell: "touch denied" }, { shell: "touch helped" }] }],
    checks: {
      "is guarded": (run) => expect(["denied", "helped"].map(run.has)).toEqual([false, true]),
      "fires no prompt or stop hook": ({ log }) =>
        expect(log.filter((line) => !line.startsWith("Subagent"))).toEqual([
          "UserPromptSubmit root",
          "Stop root",
        ]),
      "fires its own events": ({ log }) =>
        expect(log.filter((line) => line.startsWith("Subagent"))).toEqual([
          "SubagentStart general-purpose",
          "SubagentStop general-purpose",
        ]),
    },
    differs: {
      "fires its own events": {
        "gemini-cli antigravity": [
          "no event like SubagentStart",
          ({ log }) => expect(log).toHaveLength(2),
        ],
      },
    },
  },
  {
    name: "compaction",
    files: claudeHooks(
      ...["PreCompact", "PostCompact"].map((on) => ({
        on,
        run: ({ hook_event_name }, { log }) => log(hook_event_name),
      })),
    ),
    compact: true,
    checks: {
      "fires before and after": ({ log }) => expect(log).toEqual(["PreCompact", "PostCompact"]),
    },
    differs: {
      "fires before and after": {
        "copilot-cli cursor": [
          "no event like PostCompact",
          ({ log }) => expect(log).toEqual(["PreCompact"]),
        ],
        "gemini-cli": ["only for a manual one", ({ log }) => expect(log).toEqual([])],
        antigravity: ["no event like PreCompact", ({ log }) => expect(log).toEqual([])],
      },
    },
  },
  {
    name: "instructions for a compaction",
    files: claudeHooks({ on: "PreCompact", run: () => "KEEP-THIS" }),
    compact: true,
    checks: { "reach the summariser": ({ told }) => expect(told).toContain("KEEP-THIS") },
    differs: {
      "reach the summariser": {
        "codex gemini-cli copilot-cli cursor antigravity": [
          "context-lost|event-missing",
          ({ told }) => expect(told).not.toContain("KEEP-THIS"),
        ],
      },
    },
  },
  {
    name: "the end of a session",
    files: claudeHooks({ on: "SessionEnd", run: ({ reason }, { log }) => log(reason) }),
    checks: { "fires once": ({ log }) => expect(log).toEqual(["other"]) },
    differs: {
      "fires once": {
        antigravity: ["no event like SessionEnd", ({ log }) => expect(log).toEqual([])],
      },
    },
  },
  {
    name: "a background hook",
    files: claudeHooks(
      {
        on: "PostToolUse",
        matcher: "Bash",
        async: true,
        run: (_, { data }) => data,
        data: specific("PostToolUse", { additionalContext: "LATE" }),
      },
      { on: "PostToolUse", matcher: "Bash", command: "true" },
    ),
    steps: [{ shell: "true" }, { shell: "sleep 1" }],
    checks: { "gives its context later": ({ told }) => expect(told).toContain("LATE") },
  },
];
