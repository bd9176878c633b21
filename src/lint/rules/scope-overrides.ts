import type { Rule } from "../rule.ts";

const file = (on: string, command: string): { hooks: object[] } => ({
  hooks: [{ on: [on], command }],
});

export const scopeOverrides: Rule = {
  code: "scope-overrides",
  summary: "Another scope switches this hook off",
  explanation:
    "On AFK, a later scope's hooks on an event replace an earlier scope's: local over project over user. Other hosts add them up. Of private files, hookport reads only which events they use.",
  bad: {
    ".afk/hooks.json": file("BeforeToolUse:bash", "guard"),
    ".afk/hooks.local.json": file("BeforeToolUse:bash", "log"),
  },
  good: {
    ".afk/hooks.json": file("BeforeToolUse:bash", "guard"),
    ".afk/hooks.local.json": file("Notify", "log"),
  },
  checkHook: ({ overriddenBy, hook, facts }) =>
    overriddenBy !== undefined && {
      severity: "warning",
      message: `On ${facts.label} the ${hook.key ?? hook.on} hooks in ${overriddenBy} switch this one off`,
      help: "Keep all the hooks of an event in one scope.",
    },
};
