import { claudeExample, inertFor, type Rule } from "../rule.ts";

export const unknownEvent: Rule = {
  code: "unknown-event",
  summary: "The host has no event of this name",
  explanation:
    "Hosts ignore events that they do not know, and names are case-sensitive. OpenCode likewise accepts callbacks that it never calls.",
  bad: claudeExample("preToolUse", "Bash", {}),
  good: claudeExample("PreToolUse", "Bash", {}),
  checkHook: ({ hook, at, eventPath }) =>
    inertFor(hook, "unknown-event").map((problem) => ({
      ...problem,
      source: eventPath && at?.(eventPath, "key"),
    })),
};
