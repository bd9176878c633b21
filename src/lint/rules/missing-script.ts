import { looksFirst } from "../../formats/shell/path-words.ts";
import { claudeExample, type Rule, type RuleFinding } from "../rule.ts";

const config = claudeExample("PreToolUse", "Bash", {
  command: '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh',
});

export const missingScript: Rule = {
  code: "missing-script",
  summary: "The script is not there, or cannot be run",
  explanation:
    "A script that is missing or lacks its run bit, or that starts with a CRLF line, fails with status 127 or 126, which most hosts take for no objection.",
  bad: config,
  good: { ...config, "hooks/guard.sh": "#!/bin/sh\nexit 0\n" },
  checkHook: ({ scripts, disk, command, commandKey, field }) =>
    scripts.flatMap(({ file, path, role, code }): RuleFinding[] => {
      if (!disk || !file || looksFirst(command) || (!disk.exists(file) && disk.exists(path)))
        return [];
      const source = field(commandKey);
      const isBuilt = /(^|\/)(node_modules|dist|build|target|\.?venv)\//.test(file);
      if (!disk.exists(file) && !disk.exists(`${file}.js`))
        return [
          {
            severity: isBuilt ? "warning" : "error",
            message: `There is no ${file}`,
            help: isBuilt ? "It has to be built or installed first." : "Mend the path.",
            source,
          },
        ];
      if (
        role === "program" ? /^#!.*\r\n/.test(code) : file.endsWith(".sh") && code.includes("\r\n")
      ) {
        return [
          {
            severity: role === "program" ? "error" : "warning",
            message: `${file} has Windows line ends, which break a script`,
            help: "Save it with LF.",
            source,
          },
        ];
      }
      return role === "program" && disk.exists(file) && !disk.isExecutable(file)
        ? [
            {
              severity: "error",
              message: `${file} is not executable`,
              help: `Run chmod +x on it, and commit that.`,
              source,
            },
          ]
        : [];
    }),
};
