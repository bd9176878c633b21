import type { Rule } from "../rule.ts";

const group = (command: string): string =>
  JSON.stringify({ hooks: [{ type: "command", command }] });

export const duplicateKey: Rule = {
  code: "duplicate-key",
  summary: "A key stands twice",
  explanation:
    "Most JSON parsers keep the last of two equal keys, so the hooks under the first are lost. This is common after a merge.",
  bad: {
    ".claude/settings.json": `{"hooks": {\n  "Stop": [${group("lint")}],\n  "Stop": [${group("test")}]\n}}\n`,
  },
  good: {
    ".claude/settings.json": `{"hooks": {\n  "Stop": [${group("lint")}, ${group("test")}]\n}}\n`,
  },
};
