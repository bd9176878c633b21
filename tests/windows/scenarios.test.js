// The core of the scenario table, on a machine with Git Bash.
import { describeScenarios } from "../hosts/describe-scenarios.js";
import { put } from "../support/scratch.js";
import { GIT_BASH, hosts } from "./machine.js";

/** By source. Several of the others need a POSIX shell for the agent, or one that can fork. */
const core = {
  "claude-code": [
    ...["verdicts", "grants", "a file guard", "a rewrite of files", "a formatter", "args"],
    ...[
      "an http handler",
      "several hooks",
      "a large call",
      "context",
      "a prompt guard with exit 2",
    ],
    ...["a stop gate", "a stop gate that never opens", "a subagent", "a background hook"],
  ],
  codex: ["verdicts", "a relative script", "a patch guard", "an MCP guard", "a session"],
  "gemini-cli": ["verdicts", "a session"],
  "copilot-cli": ["camelCase verdicts"],
  opencode: ["a TypeScript plugin for version 2"],
};

/** Under Wine, Claude Code's Bash tool cannot run, so its agent gets PowerShell beside it. */
const withGitBash = (host) => ({
  ...host,
  play(box, turn) {
    Object.assign(box.env, GIT_BASH, { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" });
    const settings = box.snapshot()[".claude/settings.json"];
    if (settings)
      put(box.project, {
        ".claude/settings.json": settings.replaceAll('"Bash"', '"Bash|PowerShell"'),
      });
    return host.play(box, turn);
  },
});

for (const host of hosts.slice(0, 3).map(withGitBash))
  describeScenarios(
    host,
    (from, { name }) => core[from].includes(name) && [from, host.id].includes("claude-code"),
  );
