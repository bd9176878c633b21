// The core of the scenario table, on a machine with Git Bash.
import { describeScenarios } from "../hosts/describe-scenarios.js";
import { put } from "../support/scratch.js";
import { GIT_BASH, hosts } from "./machine.js";

/** These need a POSIX shell for the agent, or one that can fork. */
const leftOut = [];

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
    (from, { name }) => !leftOut.includes(name) && [from, host.id].includes("claude-code"),
  );
