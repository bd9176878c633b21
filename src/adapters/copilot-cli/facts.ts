import { causes, type EventFact, type Facts } from "../facts.ts";

/** After a tool, the context of all hooks together is cut at 10 KB. */
export const CONTEXT_LIMIT = 10_000;

// Its "allow" overrides the user's deny rules, which no other host's does. So no event offers a
// grant.
const camelCase: EventFact[] = [
  {
    key: "sessionStart",
    event: "session-start",
    causes: { new: "startup", startup: "startup", resume: "resume" },
    can: ["context"],
  },
  { key: "userPromptSubmitted", event: "prompt", can: ["block", "context"] },
  {
    key: "preToolUse",
    event: "before-tool",
    matcher: "tool",
    can: ["block", "ask", "rewrite", "context"],
  },
  {
    key: "permissionRequest",
    event: "permission",
    matcher: "tool",
    can: ["block"],
    loss: "Copilot CLI asks permission hooks about calls that are already allowed too, and shows them a file's change only as a diff",
  },
  {
    key: "postToolUse",
    event: "after-tool",
    matcher: "tool",
    outcomes: ["success", "nonzero"],
    can: ["context", "replace"],
  },
  {
    key: "postToolUseFailure",
    event: "tool-failure",
    matcher: "tool",
    outcomes: ["error"],
    can: ["context"],
    contextLimit: CONTEXT_LIMIT,
  },
  {
    key: "agentStop",
    event: "stop",
    can: ["block"],
    caveat: "Copilot CLI does not show stop hooks the agent's last message",
  },
  { key: "subagentStart", event: "subagent-start", matcher: "agent", can: ["context"] },
  { key: "subagentStop", event: "subagent-stop", can: ["block"] },
  {
    key: "preCompact",
    event: "before-compact",
    matcher: "cause",
    causes: causes("manual", "auto"),
    can: [],
  },
  {
    key: "notification",
    event: "notification",
    matcher: "cause",
    causes: causes("permission_prompt", "elicitation_dialog", "shell_completed"),
    can: [],
  },
  {
    key: "sessionEnd",
    event: "session-end",
    causes: {
      complete: "other",
      error: "other",
      abort: "other",
      timeout: "other",
      user_exit: "prompt_input_exit",
    },
    can: [],
  },
  { key: "userPromptTransformed", can: [] },
  { key: "preMcpToolCall", can: [] },
  { key: "errorOccurred", can: [] },
];

const renamed: Record<string, string> = {
  userPromptSubmitted: "UserPromptSubmit",
  agentStop: "Stop",
};
const pascalCase = camelCase
  .filter(({ key }) => !["userPromptTransformed", "preMcpToolCall"].includes(key))
  .map(
    (fact): EventFact => ({
      ...fact,
      key: renamed[fact.key] ?? fact.key.replace(/^./, (first) => first.toUpperCase()),
      role: "source",
    }),
  );

/** The case of an event's key picks the dialect of its payload, matcher and reply. */
export const isPascal = ({ key }: { key: string }): boolean => /^[A-Z]/.test(key);

/** What the PascalCase dialect calls the tools. Their arguments stay as they are. */
export const pascalNames: Record<string, string> = {
  bash: "Bash",
  powershell: "Bash",
  view: "Read",
  create: "Write",
  edit: "Edit",
  apply_patch: "Edit",
  grep: "Grep",
  rg: "Grep",
  glob: "Glob",
  web_fetch: "WebFetch",
  web_search: "WebSearch",
  task: "Agent",
};

// https://docs.github.com/en/copilot/reference/hooks-reference
export const facts: Facts<"copilot-cli"> = {
  id: "copilot-cli",
  label: "Copilot CLI",
  evidence: { version: "1.0.102", checked: "real binary" },
  files: {
    project: [".github/hooks/hookport.json", ".github/copilot/settings.json"],
    local: [".github/copilot/settings.local.json"],
    user: ["~/.copilot/hooks/hookport.json", "~/.copilot/settings.json"],
  },
  folders: { ".github/hooks": /\.json$/, "~/.copilot/hooks": /\.json$/ },
  home: { folder: "~/.copilot", variable: "COPILOT_HOME" },
  alsoLoads: {
    host: "claude-code",
    scopes: ["project", "local"],
    events: pascalCase.map(({ key }) => key),
    variable: "COPILOT_PROJECT_DIR",
    beware: "The original gets other arguments for file tools, and blocks if it exits 1",
  },
  events: [...camelCase, ...pascalCase],
  tools: [
    { name: "bash", kind: "shell", fields: { command: "command", description: "description" } },
    {
      name: "powershell",
      kind: "shell",
      special: true,
      isPowerShell: true,
      fields: { command: "command", description: "description" },
    },
    { name: "view", kind: "read", fields: { path: "path" } },
    { name: "create", kind: "write", fields: { path: "path", content: "file_text" } },
    {
      name: "edit",
      kind: "edit",
      fields: { path: "path", oldText: "old_str", newText: "new_str" },
    },
    // The patch is the call's whole input. The protocol wraps it.
    { name: "apply_patch", kind: "patch", fields: { patch: "input" } },
    { name: "grep", kind: "grep", fields: { pattern: "pattern", path: "paths", include: "glob" } },
    { name: "rg", kind: "grep", fields: { pattern: "pattern", path: "paths", include: "glob" } },
    { name: "glob", kind: "glob", fields: { pattern: "pattern", path: "paths" } },
    { name: "web_fetch", kind: "fetch", fields: { url: "url" } },
    { name: "web_search", kind: "web-search", fields: { query: "query" } },
    {
      name: "task",
      kind: "agent",
      fields: { prompt: "prompt", description: "description", agentType: "agent_type" },
    },
  ],
  ownTools: [
    ...["ask_user", "skill", "sql", "session_store_sql", "read_bash", "stop_bash", "list_bash"],
    ...["read_agent", "write_agent", "list_agents", "fetch_copilot_cli_documentation"],
  ],
  mcp: { prefix: "", separator: "-" },
  rejectedSyntax: ["comment", "trailing comma"],
  generalAgent: "general-purpose",
  handlers: ["command", "http"],
  handlerKeys:
    "type bash powershell command exec args cwd env timeoutSec timeout matcher url headers allowedEnvVars prompt".split(
      " ",
    ),
  fields: ["args", "cwd", "env", "shell", "windows"],
  timeout: 30,
  sequential: true,
  stopRounds: { cap: 8, counted: "in a turn" },
  stopEchoes: true,
  process: {
    shell: ["/bin/bash", "-c"],
    // Bash is for a hook that has neither `powershell` nor `command`.
    windows: { shells: ["bash"], agentShells: ["powershell"] },
    pipes: true,
    folder: { plugin: "<plugin>" },
    variables: {
      COPILOT_PROJECT_DIR: "root",
      CLAUDE_PROJECT_DIR: "root",
      PLUGIN_ROOT: "pluginRoot",
      COPILOT_PLUGIN_ROOT: "pluginRoot",
      CLAUDE_PLUGIN_ROOT: "pluginRoot",
      COPILOT_PLUGIN_DATA: "pluginData",
      CLAUDE_PLUGIN_DATA: "pluginData",
      COPILOT_CLI: { value: "1" },
    },
  },
  trustStep: "Start copilot in the repository, and trust the folder; with -p, pass --trust-folder.",
};
