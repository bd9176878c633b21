import { claudeExample, inertFor, type Rule } from "../rule.ts";

export const invalidEntry: Rule = {
  code: "invalid-entry",
  summary: "An entry has the wrong shape, so the host skips it",
  explanation:
    "A handler outside its group, a group where a flat list belongs, or events outside `hooks` are not loaded. `--fix` repairs those whose meaning is certain.",
  bad: { ".claude/settings.json": { hooks: { Stop: [{ type: "command", command: "guard" }] } } },
  good: claudeExample("Stop", undefined, {}),
  checkHook: ({ hook }) =>
    ["file-not-loaded", "module-import"].flatMap((code) => inertFor(hook, code)),
};
