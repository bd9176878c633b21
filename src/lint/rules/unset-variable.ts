import { variableFor } from "../../adapters/facts.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import { claudeExample, type Rule, type RuleFinding } from "../rule.ts";

const PAYLOAD =
  /^((CLAUDE|CODEX|GEMINI|CURSOR)_(TOOL_\w+|FILE_PATHS?|FILE|USER_PROMPT|PROMPT|NOTIFICATION|COMMAND)|TOOL_(INPUT|OUTPUT|NAME|RESULT|SUCCESS|ARGS)\w*)$/;
const ROOT =
  /^((CLAUDE|CODEX|GEMINI|CURSOR|COPILOT|ANTIGRAVITY|AGY|AFK)_(PROJECT_(DIR|ROOT)|PLUGIN_(ROOT|DIR))|PLUGIN_ROOT|extensionPath)$/;

export const unsetVariable: Rule = {
  code: "unset-variable",
  summary: "The command reads a variable that the host never sets",
  explanation:
    "Hosts send the payload on stdin, never in variables such as `$CLAUDE_FILE_PATH`, and each has its own variable for the project or plugin. It is a warning where the command has a fallback.",
  bad: claudeExample("PostToolUse", "Write", { command: 'prettier --write "$CLAUDE_FILE_PATH"' }),
  good: claudeExample("PostToolUse", "Write", {
    command: "jq -r .tool_input.file_path | xargs prettier --write",
  }),
  checkHook({ command, commandKey, hook, facts, field, file }) {
    const uses = [...withoutLiterals(command).matchAll(/\$\{?(\w+)(:?-)?/g)].filter(
      ([, name = ""]) => PAYLOAD.test(name) || ROOT.test(name),
    );
    const isOwnFile = Object.values(facts.files).flat().includes(file);
    const problems = uses.flatMap(([, name = "", hasDefault]): RuleFinding[] => {
      const meaning = facts.process.variables[name];
      const isForPlugins = meaning === "pluginRoot" && isOwnFile;
      if (
        (meaning && !isForPlugins) ||
        hook.env?.[name] ||
        new RegExp(`\\b${name}=|\\b(read|for) [^;|\\n$]*\\b${name}\\b`).test(command) ||
        (hasDefault && ROOT.test(name))
      )
        return [];
      const own = variableFor(
        facts,
        /PLUGIN|extension/.test(name) && !isOwnFile ? "pluginRoot" : "root",
      );
      const help = PAYLOAD.test(name)
        ? "Read the JSON payload from stdin."
        : own
          ? `Use $${own}.`
          : "Use a path from the folder that the hook runs in.";
      const mayFallBack =
        hasDefault ||
        (ROOT.test(name) && /\[ +-[nzdfx] |\btest +-/.test(command)) ||
        facts.evidence.checked === "documents";
      return [
        {
          severity: mayFallBack ? "warning" : "error",
          message: `${facts.label} ${isForPlugins ? "sets" : "never sets"} $${name}${isForPlugins ? " only for plugins" : ""}`,
          help,
          source: field(commandKey),
        },
      ];
    });
    return problems.slice(0, 1);
  },
};
