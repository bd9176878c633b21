import { claudeExample, type Rule } from "../rule.ts";

export const noTerminal: Rule = {
  code: "no-terminal",
  summary: "The hook opens /dev/tty, but has no terminal",
  explanation:
    "Claude Code starts hooks without a terminal. The redirection fails, and dash then exits 2: that blocks a call, or sends the agent back eight times.",
  bad: claudeExample("Stop", undefined, { command: "printf '\\a' > /dev/tty" }),
  good: claudeExample("Stop", undefined, { command: "notify-send Done || true" }),
  checkHook({ command, commandKey, scripts, facts, field, adapter }) {
    const inCommand = adapter.lacksTerminalFor?.(command);
    const script = scripts.find(
      ({ path, code }) =>
        (/\.(ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(code)) && adapter.lacksTerminalFor?.(code),
    );
    if (!inCommand && !script) return undefined;
    return {
      severity: inCommand ? "error" : "warning",
      message: `${inCommand ? "This command" : script?.file} opens /dev/tty, but hooks have no terminal on ${facts.label}`,
      help: "Notify in another way, such as a desktop notification.",
      source: field(commandKey),
    };
  },
};
