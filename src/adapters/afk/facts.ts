import type { EventName } from "../../ir/event.ts";
import { causes, type EventFact, type Facts } from "../facts.ts";

/** AFK has more events than its documentation names. Only its hook editor shows their keys. */
const unnamed = (event: EventName, rest: Partial<EventFact> = {}): EventFact => ({
  key: event,
  event,
  naming: "unknown",
  can: [],
  ...rest,
});

export const facts: Facts<"afk"> = {
  id: "afk",
  label: "AFK",
  evidence: { version: "its Hooks page", checked: "documents" },
  unverified:
    "AFK does not publish its payload or its tools' names, so hookport assumes JSON with tool_name and tool_input",
  files: {
    project: [".afk/hooks.json", ".afk/settings.json"],
    local: [".afk/hooks.local.json", ".afk/settings.local.json"],
    user: ["~/.afk/hooks.json", "~/.afk/settings.json"],
  },

  events: [
    {
      key: "SessionStart",
      event: "session-start",
      matcher: "cause",
      causes: { spawn: "startup", resume: "resume" },
      can: [],
    },
    {
      key: "BeforeToolUse",
      event: "before-tool",
      matcher: "tool",
      can: ["block"],
      caveat: "AFK shows the reason for a block to the user; the model may not get it",
    },
    {
      key: "BeforeCompact",
      event: "before-compact",
      matcher: "cause",
      causes: causes("auto", "manual"),
      can: ["context"],
    },
    { key: "Notify", event: "notification", can: [] },
    {
      key: "AfterToolUse",
      event: "after-tool",
      matcher: "tool",
      outcomes: ["success", "nonzero"],
      naming: "guessed",
      can: [],
    },
    { key: "AfterCompact", event: "after-compact", naming: "guessed", can: [] },
    { key: "SessionEnd", event: "session-end", naming: "guessed", can: [] },
    unnamed("prompt", { can: ["block"] }),
    unnamed("permission", { matcher: "tool", can: ["block"] }),
    unnamed("tool-failure", { matcher: "tool", outcomes: ["error"] }),
    unnamed("stop", { can: ["block"] }),
    unnamed("subagent-start"),
    unnamed("subagent-stop", { can: ["block"] }),
    unnamed("interrupt"),
  ],
  tools: [
    { name: "bash", kind: "shell", fields: { command: "command" } },
    // These names and their arguments are not documented.
    { name: "read", kind: "read", aliases: ["read_file", "view"], fields: { path: "file_path" } },
    {
      name: "write",
      kind: "write",

      aliases: ["write_file", "create", "create_file"],
      fields: { path: "file_path", content: "content" },
    },
    {
      name: "edit",
      kind: "edit",

      aliases: ["edit_file", "str_replace", "replace"],
      fields: { path: "file_path", oldText: "old_string", newText: "new_string" },
    },
  ],
  ownTools: [],
  mcp: { prefix: "mcp__", separator: "__" },
  rejectedSyntax: ["comment", "trailing comma"],
  generalAgent: "general",
  handlers: ["command", "prompt"],
  handlerKeys: ["name", "on", "command", "prompt", "blocking", "json_output", "timeout_seconds"],
  fields: [],
  timeout: 30,
  prompts: { reading: "it is not documented how the answer is read" },
  background: "timed",
  process: { shell: ["bash", "-lc"], windows: { shells: ["bash"] }, pipes: true, variables: {} },
};
