import type { EventFact } from "../facts.ts";
import { causes, type Facts } from "../facts.ts";

// https://developers.openai.com/codex/hooks
export const facts: Facts<"codex"> = {
  id: "codex",
  label: "Codex",
  evidence: { version: "0.177.4", checked: "real binary" },
  files: {
    project: [".codex/hooks.json", ".codex/config.toml"],
    user: ["~/.codex/hooks.json", "~/.codex/config.toml"],
  },
  home: { folder: "~/.codex", variable: "CODEX_HOME" },
  events: [
    {
      key: "SessionStart",
      event: "session-start",
      matcher: "cause",
      causes: causes("startup", "resume", "compact", "clear", "fork"),
      can: ["context", "halt"],
    },
    { key: "UserPromptSubmit", event: "prompt", can: ["block", "context", "halt"] },
    {
      key: "PreToolUse",
      event: "before-tool",
      matcher: "tool",
      can: ["block", "rewrite", "context"],
    },
    { key: "PermissionRequest", event: "permission", matcher: "tool", can: ["block", "allow"] },
    {
      key: "PostToolUse",
      event: "after-tool",
      matcher: "tool",
      outcomes: ["success", "nonzero"],
      can: ["context", "replace"],
    },
    { key: "Stop", event: "stop", can: ["block", "halt"] },
    { key: "SubagentStart", event: "subagent-start", matcher: "agent", can: ["context"] },
    { key: "SubagentStop", event: "subagent-stop", matcher: "agent", can: ["block", "halt"] },
    {
      key: "PreCompact",
      event: "before-compact",
      matcher: "cause",
      causes: causes("manual", "auto"),
      can: ["block", "halt"],
      caveat: "Refusing a compaction also ends the turn on Codex",
    },
    {
      key: "PostCompact",
      event: "after-compact",
      matcher: "cause",
      causes: causes("manual", "auto"),
      can: ["halt"],
    },
    { key: "Interrupt", event: "interrupt", can: [], timeout: 1, maxTimeout: 3 },
    {
      key: "SessionEnd",
      event: "session-end",
      matcher: "cause",
      causes: causes("other"),
      can: [],
      timeout: 1,
      maxTimeout: 3,
      skips: ["mcp_tool"],
    },
    { key: "PreModelRequest", can: [] },
    { key: "PostModelRequest", can: [] },
  ],
  tools: [
    {
      name: "Bash",
      kind: "shell",
      fields: { command: "command" },
      caveat:
        "Codex shows hooks the command that starts a process, but not what the model types into it afterwards",
    },
    {
      name: "apply_patch",
      kind: "patch",
      aliases: ["Edit", "Write"],
      fields: { patch: "command" },
    },
    {
      name: "spawn_agent",
      kind: "agent",
      aliases: ["Agent"],
      fields: { prompt: "message", agentType: "agent_type" },
    },
    {
      name: "collaborationspawn_agent",
      kind: "agent",
      fields: { prompt: "message", description: "task_name" },
    },
  ],
  ownTools: ["view_image"],
  mcp: { prefix: "mcp__", separator: "__", replaced: /\W/g },
  rejectedSyntax: ["comment", "trailing comma", "byte order mark", "duplicate key"],
  generalAgent: "default",
  handlers: ["command", "mcp_tool"],
  handlerKeys:
    "type command commandWindows command_windows timeout async onFailure statusMessage additionalContextLimit server tool input prompt".split(
      " ",
    ),
  fields: ["failClosed", "windows"],
  timeout: 600,
  showsWork: true,
  background: "timed",
  process: {
    shell: ["/bin/bash", "-c"],
    macShell: ["/bin/zsh", "-c"],
    accountShells: ["zsh", "bash", "sh", "pwsh"],
    windows: { shells: ["powershell"] },
    cwdMayBeSubfolder: "launch",
    pipes: true,
    variables: {
      PLUGIN_ROOT: "pluginRoot",
      CLAUDE_PLUGIN_ROOT: "pluginRoot",
      PLUGIN_DATA: "pluginData",
      CLAUDE_PLUGIN_DATA: "pluginData",
    },
  },
  trustStep: "Start codex, trust the project if it asks, then open /hooks and trust each of them.",
};

export const alwaysWaits = (fact?: EventFact): boolean => fact?.event === "session-end";
