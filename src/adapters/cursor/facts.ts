import { causes, type EventFact, type Facts } from "../facts.ts";

/** A tool event for some tools only. Other hosts' hooks go on the general events. */
const narrow = (key: string, rest: Partial<EventFact>): EventFact => ({ key, matcher: "tool", role: "source", can: [], ...rest });

// https://cursor.com/docs/hooks
export const facts: Facts = {
  id: "cursor",
  label: "Cursor",
  evidence: { version: "November 2026", checked: "documents" },
  files: { project: [".cursor/hooks.json"], user: ["~/.cursor/hooks.json"] },
  alsoLoads: {
    host: "claude-code",
    scopes: ["project", "local", "user"],
    events: ["PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionStart", "SessionEnd", "PreCompact", "UserPromptSubmit"],
    variable: "CURSOR_VERSION",
    beware: 'there the shell tool is called "Shell"',
  },
  events: [
    {
      key: "sessionStart",
      event: "session-start",
      causes: causes("startup"),
      can: ["context"],
      caveat: "Cursor does not wait for session-start hooks",
    },
    { key: "beforeSubmitPrompt", event: "prompt", can: ["block"], caveat: "cursor-agent -p runs no prompt hooks" },
    { key: "preToolUse", event: "before-tool", matcher: "tool", serves: "others", can: ["block", "rewrite"] },
    // Only the MCP events tell the server. Their "ask" is ignored in Auto-review mode, so it is not relied on.
    { key: "beforeMCPExecution", event: "before-tool", matcher: "tool", serves: "mcp", can: ["block"] },
    {
      key: "postToolUse",
      event: "after-tool",
      matcher: "tool",
      serves: "others",
      outcomes: ["success"],
      can: ["context"],
    },
    { key: "afterMCPExecution", event: "after-tool", matcher: "tool", serves: "mcp", outcomes: ["success"], can: [] },
    { key: "postToolUseFailure", event: "tool-failure", matcher: "tool", serves: "others", outcomes: ["nonzero", "error"], can: [] },
    { key: "stop", event: "stop", can: ["block"], caveat: "Cursor does not show stop hooks the agent's last message" },
    { key: "subagentStart", event: "subagent-start", matcher: "agent", can: ["block"] },
    { key: "subagentStop", event: "subagent-stop", matcher: "agent", can: ["block"] },
    { key: "preCompact", event: "before-compact", causes: causes("manual", "auto"), can: [] },
    { key: "sessionEnd", event: "session-end", causes: { completed: "other" }, can: [] },
    narrow("beforeShellExecution", { event: "before-tool", can: ["block", "ask"] }),
    narrow("afterShellExecution", { event: "after-tool", outcomes: ["success", "nonzero"] }),
    narrow("beforeReadFile", { event: "before-tool", can: ["block"] }),
    narrow("afterFileEdit", { event: "after-tool", outcomes: ["success"] }),
    { key: "afterAgentResponse", can: [] },
    { key: "afterAgentThought", can: [] },
    { key: "beforeTabFileRead", can: ["block"] },
    { key: "afterTabFileEdit", can: [] },
    { key: "workspaceOpen", can: [] },
  ],
  tools: [
    { name: "Shell", kind: "shell", fields: { command: "command", timeout: "timeout" } },
    { name: "Read", kind: "read", fields: { path: "file_path" } },
    {
      name: "Write",
      kind: "write",
      also: "edit",
      fields: { path: "file_path", content: "content" },
      caveat: "Cursor shows an edit as a Write, and does not document the argument that holds the new text",
    },
    { name: "Delete", kind: "write", also: "edit", special: true, fields: { path: "file_path" } },
    { name: "Grep", kind: "grep", fields: { pattern: "pattern" } },
    { name: "Task", kind: "agent", fields: { prompt: "prompt" } },
  ],
  ownTools: [],
  mcp: { prefix: "MCP:", separator: "" },
  generalAgent: "generalPurpose",
  handlers: ["command", "prompt"],
  fields: ["failClosed", "rounds"],
  timeout: 60,
  prompts: { reading: "the model answers {ok, reason}" },
  stopRounds: { cap: 5 },
  process: {
    // Cursor uses the user's own shell, zsh on macOS. Bash is the nearest that every machine has.
    shell: ["bash", "-c"],
    pipes: true,
    settle: 100,
    folder: { user: "~/.cursor", plugin: "<plugin>" },
    variables: {
      CURSOR_PROJECT_DIR: "root",
      CLAUDE_PROJECT_DIR: "root",
      CURSOR_PLUGIN_ROOT: "pluginRoot",
      CLAUDE_PLUGIN_ROOT: "pluginRoot",
      CURSOR_VERSION: { value: "hookport" },
    },
  },
};
