import { namesOf, type ToolFact } from "../../adapters/facts.ts";
import { selects } from "../../adapters/shared/filters.ts";
import { listed } from "../../formats/words.ts";
import { guardsTools } from "../../ir/event.ts";
import { codexExample, type Rule } from "../rule.ts";

export const patchSlipsPast: Rule = {
  code: "patch-slips-past",
  summary: "A file guard misses some of the ways in which files change",
  explanation:
    "Some models change files with a patch tool, whose calls have no file path, and Antigravity has two generations of file tools. A guard that knows only one lets the rest through.",
  bad: codexExample("PreToolUse", "Edit|Write", {
    command: "jq -r .tool_input.file_path | grep -q env && exit 2; true",
  }),
  good: codexExample("PreToolUse", "apply_patch", {
    command: "jq -r .tool_input.command | grep -q 'File: .env' && exit 2; true",
  }),
  checkHook({ filter, fact, facts, code, matcherSource: source }) {
    const tools = facts.tools.filter(
      ({ kind, special }) => ["write", "edit", "patch"].includes(kind) && special !== "rare",
    );
    const isSelected = (tool: ToolFact): boolean => selects(filter, facts, namesOf(tool));
    const selected = tools.filter(isSelected);
    if (!guardsTools(fact?.event) || selected.length === 0 || facts.unverified) return undefined;
    const help =
      "Or write it for Claude Code and convert it: the bridge shows it each file of a patch.";
    const missed = tools.filter(
      (tool) =>
        !isSelected(tool) &&
        selected.some(({ kind }) => tool.kind === "patch" || kind === tool.kind),
    );
    if (missed.length > 0)
      return {
        severity: "warning",
        message: `Files also change through ${listed(missed.map(({ name }) => name))}, which this guard does not see`,
        help: `Add that. ${help}`,
        source,
      };
    const onlyPatches =
      selected.every(({ kind }) => kind === "patch") &&
      /file_path/.test(code) &&
      !/patch|File:/i.test(code);
    return (
      onlyPatches && {
        severity: "warning",
        message: `${facts.label} sends a patch, which has no file_path for this guard to read`,
        help: `Parse the patch. ${help}`,
        source,
      }
    );
  },
};
