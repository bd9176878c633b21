import { redact } from "../../formats/secrets.ts";
import { withoutLiterals, withoutQuoted } from "../../formats/shell/quoting.ts";
import { claudeExample, type Rule } from "../rule.ts";

const script = { "guard.sh": "exit 0\n" };

export const unquotedPath: Rule = {
  code: "unquoted-path",
  summary: "The path breaks when a folder's name has a space",
  explanation:
    "An unquoted root variable splits at spaces, and the script is not found. Gemini CLI is the reverse: it quotes a bare `$GEMINI_PROJECT_DIR` itself, so there it must stand in braces to be quoted.",
  bad: {
    ...claudeExample("Stop", undefined, { command: "sh $CLAUDE_PROJECT_DIR/guard.sh" }),
    ...script,
  },
  good: {
    ...claudeExample("Stop", undefined, { command: 'sh "$CLAUDE_PROJECT_DIR"/guard.sh' }),
    ...script,
  },
  checkHook({ command, commandKey, facts, field, path, entry }) {
    const { variables, inlinesVariables = [] } = facts.process;
    const outside = withoutQuoted(command);
    const live = withoutLiterals(command);
    const value = command.replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced, bare, at: number) => {
      const isBare = outside[at] === "$";
      if (!/^(root|pluginRoot)$/.test(String(variables[braced ?? bare])) || live[at] !== "$")
        return whole;
      if (inlinesVariables.includes(bare)) return isBare ? whole : `\${${bare}}`;
      return isBare && !/(^|\s)\w+=\S*$/.test(command.slice(0, at)) ? `"${whole}"` : whole;
    });
    const fix =
      entry.handler[commandKey] === command ? { path: [...path, commandKey], value } : undefined;
    return (
      value !== command && {
        severity: "warning",
        message: "This command breaks where the path has a space in it",
        help: value.length < 100 ? `Write ${redact(value)}` : "Quote the variable.",
        source: field(commandKey),
        fix,
      }
    );
  },
};
