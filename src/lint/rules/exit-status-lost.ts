import { losesStatus } from "../../adapters/facts.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Example, Rule } from "../rule.ts";

const example = (script: string): Example => ({
  ".cursor/hooks.json": { version: 1, hooks: { preToolUse: [{ command: "node guard.js" }] } },
  "guard.js": `${script}\n`,
});

export const exitStatusLost: Rule = {
  code: "exit-status-lost",
  os: "windows",
  summary: "The guard refuses with exit 2, which PowerShell does not pass on",
  explanation:
    "Codex and Cursor start hooks through PowerShell on Windows, and never see a script's status 2. The guard then blocks nothing. The bridge keeps the status, so only hooks that their own host runs are reported.",
  bad: example("process.exit(2);"),
  good: example(`console.log('{"permission": "deny"}');`),
  checkHook({ hook, fact, facts, command, scripts, isBridged, field, commandKey }) {
    if (isBridged || !losesStatus(facts) || hook.failClosed) return undefined;
    if (!guardsTools(fact?.event) || /\$LASTEXITCODE/i.test(hook.windows ?? command))
      return undefined;
    const refusing = scripts.find(
      ({ code, isForWindows }) =>
        Boolean(isForWindows) === (hook.windows !== undefined) &&
        /\bexit[ (]+2\b|exitCode = 2\b/.test(code),
    );
    return (
      refusing && {
        severity: "warning",
        message: `${refusing.file} refuses with exit 2, which ${facts.label} does not see on Windows`,
        help: "Have it print a denial as JSON, and exit 0.",
        source: field(commandKey),
      }
    );
  },
};
