import { causes, type EventFact, type Facts } from "../facts.ts";

/** A tool event for some tools only. Other hosts' hooks go on the general events. */
const narrow = (key: string, rest: Partial<EventFact>): EventFact => ({
  key,
  matcher: "tool",
  role: "source",
  can: [],
  ...rest,
});

/** More context from a tool hook is dropped whole. */
const contextLimit = 10_000;

const NO_MCP_IN_CLOUD =
  "Cursor's cloud agents fire no MCP events, so there the hook does not see MCP calls";

// https://cursor.com/docs/hooks, and the behaviour of the hook runtime in @cursor/sdk 1.5.3
export const facts: Facts<"cursor"> = {
  id: "cursor",
  label: "Cursor",
  evidence: { version: "November 2026", checked: "documents" },
  files: { project: [".cursor/hooks.json"], user: ["~/.cursor/hooks.json"] },
  alsoLoads: {
    host: "claude-code",
    scopes: ["project", "local", "user"],
    events: [
      "PreToolUse",
      "PostToolUse",
      "Stop",
      "SubagentStop",
      "SessionStart",
      "SessionEnd",
      "PreCompact",
      "UserPromptSubmit",
    ],
    variable: "CURSOR_VERSION",
    beware: 'The original is told that the shell tool is "Shell"',
  },
  events: [
    {
      key: "sessionStart",
      event: "session-start",
      causes: causes("startup"),
      can: ["context"],
      caveat: "Cursor does not wait for session-start hooks",
    },
    {
      key: "beforeSubmitPrompt",
      event: "prompt",
      subject: "UserPromptSubmit",
      can: ["block", "context"],
      caveat:
        "cursor-agent -p runs no prompt hooks, and Cursor does not document that it takes context from them",
    },
    {
      key: "preToolUse",
      event: "before-tool",
      matcher: "tool",
      serves: "others",
      can: ["block", "rewrite", "context"],
      contextLimit,
    },
    // Only the MCP events tell the server. Their "ask" is ignored in Auto-review mode, so it is not
    // relied on.
    {
      key: "beforeMCPExecution",
      event: "before-tool",
      matcher: "tool",
      serves: "mcp",
      can: ["block"],
      loss: NO_MCP_IN_CLOUD,
    },
    {
      key: "postToolUse",
      event: "after-tool",
      matcher: "tool",
      serves: "others",
      outcomes: ["success"],
      can: ["context"],
      contextLimit,
    },
    {
      key: "afterMCPExecution",
      event: "after-tool",
      matcher: "tool",
      serves: "mcp",
      outcomes: ["success"],
      can: [],
      loss: NO_MCP_IN_CLOUD,
    },
    {
      key: "postToolUseFailure",
      event: "tool-failure",
      matcher: "tool",
      serves: "others",
      outcomes: ["nonzero", "error"],
      can: ["context"],
      contextLimit,
      caveat: "Cursor does not tell a failed command's exit status, so hooks are given 1",
    },
    {
      key: "stop",
      event: "stop",
      subject: "Stop",
      can: ["block"],
      skips: ["prompt"],
      folder: { plugin: "." },
      caveat: "Cursor does not show stop hooks the agent's last message",
    },
    { key: "subagentStart", event: "subagent-start", matcher: "agent", can: ["block"] },
    {
      key: "subagentStop",
      event: "subagent-stop",
      matcher: "agent",
      can: ["block"],
      folder: { plugin: "." },
    },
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
    {
      name: "Shell",
      kind: "shell",
      fields: { command: "command", timeout: "timeout" },
      caveat:
        "Cursor shows shell guards the command that starts a process, but not what WriteShellStdin types into it",
    },
    { name: "Read", kind: "read", fields: { path: "file_path" } },
    {
      name: "Write",
      kind: "write",
      also: "edit",
      fields: { path: "file_path", content: "content" },
      fixed: ["content"],
      caveat:
        "Cursor shows an edit as a Write of the whole new file, and file guards do not see what FetchMcpResource saves",
    },
    { name: "Delete", kind: "write", also: "edit", special: true, fields: { path: "file_path" } },
    { name: "Grep", kind: "grep", fields: { pattern: "pattern", path: "file_path" } },
    { name: "Fetch", kind: "fetch", fields: { url: "url" } },
    { name: "Task", kind: "agent", fields: { prompt: "prompt" } },
  ],
  deleteTool: "Delete",
  ownTools: ["List", "ReadLints", "WriteShellStdin", "FetchMcpResource", "ComputerUse"],
  mcp: { prefix: "MCP:", separator: "" },
  rejectedSyntax: ["byte order mark", "trailing comma"],
  generalAgent: "generalPurpose",
  handlers: ["command", "prompt"],
  handlerKeys: [
    "type",
    "command",
    "prompt",
    "model",
    "timeout",
    "matcher",
    "failClosed",
    "loop_limit",
  ],
  fields: ["failClosed", "rounds"],
  timeout: 60,
  prompts: { reading: "the model answers {ok, reason}" },
  stopRounds: { cap: 5, counted: "in a turn" },
  process: {
    // Cursor uses the user's own shell. Bash is the nearest that every Linux machine has.
    shell: ["bash", "-c"],
    macShell: ["/bin/zsh", "-c"],
    windows: { shells: ["powershell"] },
    pipes: true,

    exitDelayMs: 100,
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
