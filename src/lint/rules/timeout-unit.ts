import { claudeExample, type Rule } from "../rule.ts";

export const timeoutUnit: Rule = {
  code: "timeout-unit",
  summary: "The timeout looks as if it is in the wrong unit",
  explanation:
    "Gemini CLI counts milliseconds, and the other hosts seconds. A timeout of 30 on Gemini CLI ends a guard before it has started, and the call goes through.",
  bad: claudeExample("PreToolUse", "Bash", { timeout: 5000 }),
  good: claudeExample("PreToolUse", "Bash", { timeout: 5 }),
  checkHook({ hook: { timeout }, entry, facts, field }) {
    const key = Object.keys(entry.handler).find((name) => name.startsWith("timeout")) ?? "timeout";
    const written = Number(entry.handler[key] ?? timeout);
    const source = field(key);
    if (timeout === undefined) return undefined;
    if (written !== timeout && timeout < 1) {
      return {
        severity: timeout <= 0.03 ? "error" : "warning",
        message: `${facts.label} counts milliseconds, so this hook is ended after ${written} ms`,
        help: `For seconds, write ${written * 1000}.`,
        source,
      };
    }
    // Whole hours, and the half hour, are meant as they stand.
    const isSuspect = written === timeout && timeout >= 1000 && timeout % 500 === 0;
    return (
      isSuspect && {
        severity: "warning",
        message: `${facts.label} counts seconds, so this is ${Math.round(timeout / 60)} minutes`,
        help: `For ${timeout} ms, write ${timeout / 1000}.`,
        source,
      }
    );
  },
};
