import { variableFor } from "../../adapters/facts.ts";
import { claudeExample, type Rule } from "../rule.ts";

export const relativeScript: Rule = {
  code: "relative-script",
  summary: "The script's path depends on the working directory",
  explanation:
    "Claude Code runs hooks wherever the agent has changed to, and Codex wherever it was started. There a relative script is not found: the guard passes everything, or blocks everything. Antigravity runs hooks in `.agents/`, not in the project root.",
  bad: {
    ...claudeExample("PreToolUse", "Bash", { command: "sh hooks/guard.sh" }),
    "hooks/guard.sh": "exit 0\n",
  },
  good: {
    ...claudeExample("PreToolUse", "Bash", { command: 'sh "$CLAUDE_PROJECT_DIR/hooks/guard.sh"' }),
    "hooks/guard.sh": "exit 0\n",
  },
  checkHook({ scripts, hook, facts, field, commandKey, disk }) {
    const script = scripts.find(({ from }) => from === "cwd");
    if (!script) return undefined;
    const { path, file = path } = script;
    const source = field(commandKey);
    if (hook.cwd && hook.cwd === facts.process.folder?.project) {
      const isFromRoot =
        path.startsWith(`${hook.cwd}/`) || (disk?.exists(path) && !disk.exists(file));
      const message = `${facts.label} runs this in ${hook.cwd}/, where there is no ${path}`;
      return (
        Boolean(isFromRoot) &&
        !disk?.exists(file) && {
          severity: "error",
          message,
          help: `Write ${path.startsWith(`${hook.cwd}/`) ? path.replace(`${hook.cwd}/`, "./") : `../${path}`}.`,
          source,
        }
      );
    }
    const variable = variableFor(facts, hook.plugin ? "pluginRoot" : "root");
    const help = `Write "${variable ? `$${variable}` : "$(git rev-parse --show-toplevel)"}/${path}".`;
    return (
      facts.process.cwdMayBeSubfolder &&
      !hook.cwd && {
        severity: "warning",
        message: `${path} is found only while ${facts.label} works in the project's root`,
        help,
        source,
      }
    );
  },
};
