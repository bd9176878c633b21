import { looksFirst } from "../../formats/shell/path-words.ts";
import type { Script } from "../../translate/read/scripts/code.ts";
import type { Subject } from "../rule.ts";
import { claudeExample, type Rule, type RuleFinding } from "../rule.ts";

const config = claudeExample("PreToolUse", "Bash", {
  command: '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh',
});

function checkMissing(file: string): RuleFinding {
  const message = `There is no ${file}`;
  return /(^|\/)(node_modules|dist|build|target|\.?venv)\//.test(file)
    ? { severity: "warning", message, help: "It has to be built or installed first." }
    : { severity: "error", message, help: "Mend the path." };
}

function checkScript(
  { file, path, role, code }: Script,
  disk: NonNullable<Subject["disk"]>,
): RuleFinding | undefined {
  if (!file) return undefined;
  // One that is there from the project's root is the rule relative-script's concern.
  if (!disk.exists(file))
    return disk.exists(path) || disk.exists(`${file}.js`) ? undefined : checkMissing(file);
  // There a checkout does not show the line ends that others will get.
  if (disk.isWindows) return undefined;
  const lineEnds = {
    message: `${file} has Windows line ends, which break a script`,
    help: "Save it with LF.",
  };
  if (role !== "program")
    return file.endsWith(".sh") && code.includes("\r\n")
      ? { severity: "warning", ...lineEnds }
      : undefined;
  if (/^#!.*\r\n/.test(code)) return { severity: "error", ...lineEnds };
  if (disk.isExecutable(file)) return undefined;
  return {
    severity: "error",
    message: `${file} is not executable`,
    help: "Run chmod +x on it, and commit that.",
  };
}

export const missingScript: Rule = {
  code: "missing-script",
  summary: "The script is not there, or cannot be run",
  explanation:
    "A script that is missing or lacks its run bit, or that starts with a CRLF line, fails with status 127 or 126, which most hosts take for no objection.",
  bad: config,
  good: { ...config, "hooks/guard.sh": "#!/bin/sh\nexit 0\n" },
  checkHook: ({ scripts, disk, command, commandKey, field }) =>
    scripts.flatMap((script) => {
      const finding = disk && !looksFirst(command) && checkScript(script, disk);
      return finding ? { ...finding, source: field(commandKey) } : [];
    }),
};
