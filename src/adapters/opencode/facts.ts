import { causes, type EventFact, type Facts } from "../facts.ts";

/** What hookport's own module offers on both release lines. */
const offered = (
  event: NonNullable<EventFact["event"]>,
  rest: Partial<EventFact> = {},
): EventFact => ({
  key: event,
  event,
  role: "target",
  can: [],
  ...rest,
});
/** A callback or event in a hand-written plugin. Those of version 2 start with `ctx.`. */
const callback = (key: string, rest: Partial<EventFact> = {}): EventFact => ({
  key,
  role: "source",
  can: [],
  ...rest,
});

const beforeTool: Partial<EventFact> = {
  event: "before-tool",
  matcher: "tool",
  can: ["block", "rewrite"],
};
const afterTool: Partial<EventFact> = {
  event: "after-tool",
  matcher: "tool",
  can: ["context", "replace"],
};
const prompt: Partial<EventFact> = { event: "prompt", can: ["block", "context"] };
const systemPrompt: Partial<EventFact> = {
  event: "session-start",
  can: ["context"],
  lossElsewhere:
    "This callback runs for every model request, but on other hosts once, at session start, and it can only add text",
};

const otherCallbacks = [
  ...[
    "config",
    "auth",
    "provider",
    "tool",
    "tool.definition",
    "shell.env",
    "chat.params",
    "chat.headers",
    "experimental.text.complete",
  ],
  ...[
    "experimental.chat.messages.transform",
    "experimental.compaction.autocontinue",
    "experimental.provider.small_model",
  ],
];

// https://opencode.ai/docs/plugins
export const facts: Facts<"opencode"> = {
  id: "opencode",
  label: "OpenCode",
  evidence: { version: "1.19.5 and 2.2.5", checked: "real binary" },
  files: {
    project: [
      ".opencode/plugins/hookport.js",
      ...["", ".opencode/"].flatMap((folder) => [
        `${folder}opencode.json`,
        `${folder}opencode.jsonc`,
      ]),
    ],
    user: ["plugins/hookport.js", "opencode.json", "opencode.jsonc"].map(
      (file) => `~/.config/opencode/${file}`,
    ),
  },
  folders: Object.fromEntries(
    [".opencode", "~/.config/opencode", "~/.opencode"].flatMap((home) =>
      ["plugin", "plugins"].map((name) => [`${home}/${name}`, /^[^/]+\.[jt]s$/]),
    ),
  ),
  home: { folder: "~/.config/opencode", variable: "XDG_CONFIG_HOME", below: "opencode" },
  events: [
    offered("session-start", {
      matcher: "cause",
      causes: causes("startup", "resume", "compact"),
      can: ["context"],
    }),
    offered("prompt", { can: ["block", "context"] }),
    offered("before-tool", { matcher: "tool", can: ["block", "rewrite", "context"] }),
    offered("after-tool", {
      matcher: "tool",
      outcomes: ["success", "nonzero", "error"],
      can: ["context", "replace"],
    }),
    offered("stop", { can: ["block"] }),
    offered("subagent-start", { matcher: "agent", can: ["context"] }),
    offered("subagent-stop", { matcher: "agent" }),
    offered("before-compact", {
      matcher: "cause",
      causes: causes("manual", "auto"),
      can: ["context"],
    }),
    offered("after-compact", { matcher: "cause", causes: causes("manual", "auto") }),
    offered("notification", {
      matcher: "cause",
      causes: causes("permission_prompt", "idle_prompt"),
      caveat:
        "On OpenCode the notification that the agent is waiting comes as soon as its turn ends",
    }),
    offered("session-end", { matcher: "cause", causes: causes("other") }),

    callback("tool.execute.before", beforeTool),
    callback("tool.execute.after", { ...afterTool, outcomes: ["success", "nonzero"] }),
    callback("chat.message", prompt),
    callback("experimental.chat.system.transform", systemPrompt),
    callback("experimental.session.compacting", { event: "before-compact", can: ["context"] }),
    callback("command.execute.before", { can: ["block"] }),
    callback("dispose", { event: "session-end" }),
    callback("event:session.created", { event: "session-start" }),
    callback("event:session.idle", { event: "stop" }),
    callback("event:session.status", {
      event: "stop",
      lossElsewhere: 'On other hosts session.status comes only with the status "idle"',
    }),
    callback("event:session.compacted", { event: "after-compact" }),
    callback("event:session.deleted", {
      event: "session-end",
      lossElsewhere: "On other hosts session.deleted comes when the session ends",
    }),
    callback("event:permission.asked", {
      event: "notification",
      matcher: "cause",
      causes: causes("permission_prompt", "idle_prompt"),
    }),
    callback("event:file.edited", { event: "after-tool", matcher: "tool", outcomes: ["success"] }),
    ...otherCallbacks.map((key) => callback(key)),

    callback("ctx.tool.execute.before", beforeTool),
    callback("ctx.tool.execute.after", { ...afterTool, outcomes: ["success", "nonzero", "error"] }),
    callback("ctx.session.prompt", prompt),
    callback("ctx.session.context", systemPrompt),
    callback("ctx.session.experimental.idle", { event: "stop", can: ["block"] }),
    callback("ctx.event:session.execution.succeeded", { event: "stop" }),
    callback("ctx.permission.evaluate", { can: ["block"] }),
    callback("ctx.shell.create.before", { can: ["block"] }),
  ],
  // Version 1's names. `lines.ts` has those of version 2.
  tools: [
    {
      name: "bash",
      kind: "shell",
      fields: { command: "command", description: "description", timeout: "timeout" },
      caveat:
        "OpenCode runs the !`command` in a slash command, and the user's own shell commands, past all hooks",
    },
    { name: "read", kind: "read", fields: { path: "filePath", offset: "offset", limit: "limit" } },
    { name: "write", kind: "write", fields: { path: "filePath", content: "content" } },
    {
      name: "edit",
      kind: "edit",
      fields: {
        path: "filePath",
        oldText: "oldString",
        newText: "newString",
        replaceAll: "replaceAll",
      },
    },
    { name: "apply_patch", kind: "patch", fields: { patch: "patchText" } },
    {
      name: "grep",
      kind: "grep",
      fields: { pattern: "pattern", path: "path", include: "include" },
    },
    { name: "glob", kind: "glob", fields: { pattern: "pattern", path: "path" } },
    { name: "webfetch", kind: "fetch", fields: { url: "url" } },
    { name: "websearch", kind: "web-search", fields: { query: "query" } },
    {
      name: "task",
      kind: "agent",
      fields: { description: "description", prompt: "prompt", agentType: "subagent_type" },
    },
  ],
  ownTools: ["skill", "todowrite", "question", "execute"],
  retiredTools: ["patch", "multiedit", "list", "todoread"],
  mcp: { prefix: "", separator: "_", replaced: /[^\w-]/g },
  rejectedSyntax: [],
  generalAgent: "general",
  handlers: ["module"],
  handlerKeys: [],
  fields: [],
  // A callback has no time limit.
  timeout: Number.POSITIVE_INFINITY,
  sequential: true,
  showsWork: true,
  process: {
    shell: ["/bin/sh", "-c"],
    windows: { shells: ["powershell"] },
    variables: { OPENCODE: { value: "1" }, AGENT: { value: "1" } },
  },
};
