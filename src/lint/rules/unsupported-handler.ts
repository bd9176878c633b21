import { claudeExample, inertFor, type Rule } from "../rule.ts";

export const unsupportedHandler: Rule = {
  code: "unsupported-handler",
  summary: "The host skips this kind of handler on this event",
  explanation:
    "Not every handler type or field works on every event. Claude Code skips prompt and http handlers on session start, and Codex skips prompt handlers everywhere.",
  bad: {
    ".claude/settings.json": {
      hooks: { SessionStart: [{ hooks: [{ type: "prompt", prompt: "List the open tasks" }] }] },
    },
  },
  good: claudeExample("SessionStart", undefined, { command: "cat TASKS.md" }),
  checkHook: ({ hook, facts, field }) => [
    ...inertFor(hook, "handler-missing"),
    ...(hook.extras?.handler?.once === true && !hook.once && facts.handlerKeys.includes("once")
      ? [
          {
            severity: "warning",
            message: `${facts.label} honours "once" only in a skill`,
            help: "Have the script remember that it has run.",
            source: field("once"),
          } as const,
        ]
      : []),
  ],
};
