import { codexExample, type Rule } from "../rule.ts";

export const fileDropped: Rule = {
  code: "file-dropped",
  summary: "The host ignores the whole file",
  explanation:
    "Most hosts validate a hooks file as a whole. One comment, stray key or badly typed field, and none of its hooks run, mostly with no warning.",
  bad: codexExample("PreToolUse", "Bash", { timeout: 1.5 }),
  good: codexExample("PreToolUse", "Bash", { timeout: 2 }),
};
