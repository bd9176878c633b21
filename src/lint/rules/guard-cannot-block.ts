import { claudeExample, type Rule } from "../rule.ts";

const BLOCKS = /\bexit[ (]+2\b|["']deny["']|decision\\?["']?\s*:\s*\\?["']block/;
const command = "grep -q -e --force && exit 2; true";

export const guardCannotBlock: Rule = {
  code: "guard-cannot-block",
  summary: "The hook tries to block where it cannot",
  explanation:
    "A background hook is not waited for, and some events cannot be blocked at all. The rule looks for `exit 2` or a deny in the command and its script.",
  bad: claudeExample("PreToolUse", "Bash", { command, async: true }),
  good: claudeExample("PreToolUse", "Bash", { command }),
  checkHook({ hook, fact, facts, code, command: line }) {
    // After a tool, exit 2 is feedback.
    if (
      !fact?.event ||
      fact.outcomes ||
      hook.action.type === "module" ||
      !(BLOCKS.test(code) || hook.failClosed)
    )
      return undefined;
    // A script may serve several events, and block only on another.
    const isCertain = BLOCKS.test(line) || hook.failClosed;
    const severity = isCertain ? "error" : "warning";
    if (hook.background && fact.can.includes("block"))
      return {
        severity,
        message: `${facts.label} does not wait for this hook, so it cannot block`,
        help: "Run it in the foreground.",
      };
    const isUnheard = !fact.can.includes("block") && isCertain && !facts.unverified;
    return (
      isUnheard && {
        severity: "warning",
        message: `Nothing can be blocked on ${fact.key}`,
        help: "Move the check to a prompt or before-tool hook.",
      }
    );
  },
};
