import { withoutQuoted } from "../../formats/shell/quoting.ts";
import { claudeExample, type Rule } from "../rule.ts";

const BASH_ONLY =
  /(?<=^|[\s;&|(!])(\[\[(?= )|source(?= \S)(?<=(?:^|[;&|(]|then|do) *source))|<<<|(?<![&|>])&>|[<>]\((?=\S)/;

export const bashSyntax: Rule = {
  code: "bash-syntax",
  summary: "The command needs bash, but the host runs sh",
  explanation:
    "Claude Code and Antigravity run commands with `/bin/sh`, which is dash on Debian and Ubuntu. There `[[` fails and the guard passes, while `<<<` is a syntax error that blocks every call.",
  bad: claudeExample("PreToolUse", "Bash", {
    command: 'if [[ "$(cat)" == *--force* ]]; then exit 2; fi',
  }),
  good: claudeExample("PreToolUse", "Bash", {
    command: 'case "$(cat)" in *--force*) exit 2;; esac',
  }),
  checkHook({ command, commandKey, facts, field }) {
    const found =
      facts.process.shell[0] === "/bin/sh" && BASH_ONLY.exec(withoutQuoted(command))?.[0];
    if (!found) return undefined;
    const message = `${facts.label} runs this with /bin/sh, which on Debian and Ubuntu has no ${found}`;
    return {
      severity: found === "&>" ? "warning" : "error",
      message,
      help: "Move it into a script that starts with #!/bin/bash.",
      source: field(commandKey),
    };
  },
};
