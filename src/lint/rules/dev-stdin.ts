import { claudeExample, type Rule } from "../rule.ts";

const reads = (code: string): boolean => /^(?!\s*(#|\/\/|\*)).*\/dev\/stdin/m.test(code);

export const devStdin: Rule = {
  code: "dev-stdin",
  summary: "The hook opens /dev/stdin, which fails on this host",
  explanation:
    "Claude Code and Gemini CLI give hooks a socket as stdin. Linux cannot open that by name, so the guard reads nothing and passes.",
  bad: claudeExample("PreToolUse", "Bash", {
    command: "jq -e '.tool_input.command != \"reboot\"' < /dev/stdin || exit 2",
  }),
  good: claudeExample("PreToolUse", "Bash", {
    command: "jq -e '.tool_input.command != \"reboot\"' || exit 2",
  }),
  checkHook({ command, commandKey, scripts, facts, field }) {
    // After a pipe, stdin is that pipe.
    const inCommand =
      reads(command) && !command.slice(0, command.indexOf("/dev/stdin")).includes("|");
    const script = scripts.find(({ code }) => reads(code));
    if (facts.process.pipes || !(inCommand || script)) return undefined;
    const message = `${inCommand ? "This command" : script?.file} opens /dev/stdin, which fails under ${facts.label} on Linux`;
    return {
      severity: inCommand ? "error" : "warning",
      message,
      help: "Read standard input without naming it, as file descriptor 0.",
      source: field(commandKey),
    };
  },
};
