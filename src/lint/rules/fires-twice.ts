import type { Rule } from "../rule.ts";

const group = (matcher: string): object => ({
  matcher,
  hooks: [{ type: "command", command: "notify" }],
});

export const firesTwice: Rule = {
  code: "fires-twice",
  summary: "The hook runs twice for one event",
  explanation:
    "Most hosts run every matching entry, even with the same command. Copilot CLI and Cursor also run the hooks in `.claude/settings.json`, beside their own.",
  bad: { ".codex/hooks.json": { hooks: { PostToolUse: [group("Edit"), group("Write")] } } },
  good: { ".codex/hooks.json": { hooks: { PostToolUse: [group("Edit|Write")] } } },
  checkHook({ twins, facts }) {
    const [twin] = twins();
    const help =
      twin?.host === facts
        ? "Remove one of the two."
        : "Run hookport init, then hookport generate: entries that hookport owns run once on each host.";
    return (
      twin && {
        severity: "warning",
        message: `${facts.label} also runs this command from ${twin.source.file}:${twin.source.line}`,
        help,
      }
    );
  },
};
