import { causes, type Facts } from "../facts.ts";

// https://antigravity.google/docs/hooks
export const facts: Facts<"antigravity"> = {
  id: "antigravity",
  label: "Antigravity",
  evidence: { version: "agy 1.5", checked: "documents" },
  files: {
    project: [".agents", ".agent", "_agents", "_agent"].map((folder) => `${folder}/hooks.json`),
    user: ["~/.gemini/config/hooks.json"],
  },
  events: [
    { key: "SessionStart", event: "session-start", causes: causes("startup"), can: ["context"] },
    {
      key: "PreInvocation",
      event: "prompt",
      can: ["block", "context"],
      caveat:
        "Antigravity has no prompt event: the hook runs before a turn's first model call, and again after a background task. Builds before 1.4.7 do not show it the prompt",
      lossElsewhere:
        "PreInvocation fires before every model call, but on other hosts the hook runs once for each prompt",
    },
    {
      key: "PreToolUse",
      event: "before-tool",
      matcher: "tool",
      can: ["block", "ask", "allow", "rewrite", "context"],
      defers: "PreInvocation",
      caveat: 'On Antigravity "allow" may still prompt, and a rewrite without it asks the user',
    },
    {
      key: "PostToolUse",
      event: "after-tool",
      matcher: "tool",
      outcomes: ["success", "nonzero", "error"],
      can: ["context"],
      defers: "PreInvocation",
      caveat:
        "Antigravity does not show hooks a tool's output, and their feedback reaches the model at its next call",
    },
    {
      key: "Stop",
      event: "stop",
      can: ["block"],
      caveat:
        "Antigravity does not show stop hooks the agent's last message, has its own cap on rounds, and also runs them in subagents and while work goes on",
    },
    { key: "PostInvocation", can: ["block"] },
  ],
  tools: [
    {
      name: "run_command",
      kind: "shell",
      fields: { command: "CommandLine" },
      caveat:
        "Antigravity shows hooks the command that starts a process, but not what manage_task or send_command_input types into it afterwards",
    },
    { name: "view_file", kind: "read", fields: { path: "AbsolutePath", offset: "StartLine" } },
    {
      name: "write_to_file",
      kind: "write",
      fields: { path: "TargetFile", content: "CodeContent" },
      defaults: { Overwrite: true },
    },
    {
      name: "replace_file_content",
      kind: "edit",
      fields: {
        path: "TargetFile",
        oldText: "TargetContent",
        newText: "ReplacementContent",
        replaceAll: "AllowMultiple",
      },
      caveat:
        "Antigravity does not document the arguments of sed_file and notebook_edit, so file guards do not see those calls",
    },
    {
      name: "multi_replace_file_content",
      kind: "edit",
      special: true,
      fields: { path: "TargetFile" },
    },
    // The newer generation of file tools.
    { name: "read_file", kind: "read", fields: { path: "Path", offset: "StartLine" } },
    { name: "write_file", kind: "write", fields: { path: "Path", content: "Content" } },
    {
      name: "edit_file",
      kind: "edit",
      fields: { path: "Path", oldText: "Target", newText: "Replacement" },
    },
    {
      name: "grep_search",
      kind: "grep",
      fields: { pattern: "Query", path: "SearchPath", include: "Includes" },
    },
    { name: "find_by_name", kind: "glob", fields: { pattern: "Pattern", path: "SearchDirectory" } },
    { name: "read_url_content", kind: "fetch", fields: { url: "Url" } },
    { name: "search_web", kind: "web-search", fields: { query: "query" } },
    { name: "invoke_subagent", kind: "agent", fields: {} },
  ],
  ownTools: [
    ...[
      "list_dir",
      "ask_question",
      "manage_task",
      "schedule",
      "list_permissions",
      "ask_permission",
    ],
    ...["define_subagent", "send_message", "manage_subagents", "generate_image"],
    // Seen in captures of its tool list, without their arguments.
    ...[
      "sed_file",
      "notebook_edit",
      "notebook_execution",
      "send_command_input",
      "run_workflow",
      "open_browser_url",
    ],
  ],
  mcp: { prefix: "mcp_", separator: "_", gateway: "call_mcp_tool" },
  rejectedSyntax: ["comment", "trailing comma"],
  generalAgent: "self",
  handlers: ["command"],
  handlerKeys: ["type", "command", "timeout"],
  fields: [],
  timeout: 30,
  sequential: true,
  process: {
    shell: ["/bin/sh", "-c"],
    windows: { shells: ["cmd"] },
    // It is written in Go, whose children get pipes.
    pipes: true,
    folder: { project: ".agents", user: "~/.gemini/config", plugin: "<plugin>" },
    variables: {
      ANTIGRAVITY_CONVERSATION_ID: "session",
      PLUGIN_ROOT: "pluginRoot",
      PLUGIN_DATA: "pluginData",
    },
  },
};
