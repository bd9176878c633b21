import { variableFor } from "../../adapters/facts.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import type { Subject } from "../rule.ts";
import { claudeExample, type Rule } from "../rule.ts";

const PAYLOAD =
  /^((CLAUDE|CODEX|GEMINI|CURSOR)_(TOOL_\w+|FILE_PATHS?|FILE|USER_PROMPT|PROMPT|NOTIFICATION|COMMAND)|TOOL_(INPUT|OUTPUT|NAME|RESULT|SUCCESS|ARGS)\w*)$/;
const ROOT =
  /^((CLAUDE|CODEX|GEMINI|CURSOR|COPILOT|ANTIGRAVITY|AGY|AFK)_(PROJECT_(DIR|ROOT)|PLUGIN_(ROOT|DIR))|PLUGIN_ROOT|extensionPath)$/;

const isInOwnFile = ({ facts, file }: Subject): boolean =>
  Object.values(facts.files).flat().includes(file);

/** By the host, by the hook's own `env`, or by the command itself. */
function isSet(name: string, subject: Subject): boolean {
  const { facts, hook, command } = subject;
  const meaning = facts.process.variables[name];
  if (meaning && !(meaning === "pluginRoot" && isInOwnFile(subject))) return true;
  return (
    Boolean(hook.env?.[name]) ||
    new RegExp(`\\b${name}=|\\b(read|for) [^;|\\n$]*\\b${name}\\b`).test(command)
  );
}

function adviceFor(name: string, subject: Subject): string {
  if (PAYLOAD.test(name)) return "Read the JSON payload from stdin.";
  const own = variableFor(
    subject.facts,
    /PLUGIN|extension/.test(name) && !isInOwnFile(subject) ? "pluginRoot" : "root",
  );
  return own ? `Use $${own}.` : "Use a path from the folder that the hook runs in.";
}

export const unsetVariable: Rule = {
  code: "unset-variable",
  summary: "The command reads a variable that the host never sets",
  explanation:
    "Hosts send the payload on stdin, never in variables such as `$CLAUDE_FILE_PATH`, and each has its own variable for the project or plugin. It is a warning where the command has a fallback.",
  bad: claudeExample("PostToolUse", "Write", { command: 'prettier --write "$CLAUDE_FILE_PATH"' }),
  good: claudeExample("PostToolUse", "Write", {
    command: "jq -r .tool_input.file_path | xargs prettier --write",
  }),
  checkHook(subject) {
    const { command, commandKey, facts, field } = subject;
    const [, name, hasDefault] =
      [...withoutLiterals(command).matchAll(/\$\{?(\w+)(:?-)?/g)].find(
        ([, each = "", fallback]) =>
          (PAYLOAD.test(each) || (ROOT.test(each) && !fallback)) && !isSet(each, subject),
      ) ?? [];
    if (!name) return undefined;
    const mayFallBack =
      hasDefault ||
      (ROOT.test(name) && /\[ +-[nzdfx] |\btest +-/.test(command)) ||
      facts.evidence.checked === "documents";
    return {
      severity: mayFallBack ? "warning" : "error",
      message: facts.process.variables[name]
        ? `${facts.label} sets $${name} only for plugins`
        : `${facts.label} never sets $${name}`,
      help: adviceFor(name, subject),
      source: field(commandKey),
    };
  },
};
