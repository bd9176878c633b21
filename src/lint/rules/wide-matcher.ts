import { selects, selectsAnyTool } from "../../adapters/shared/filters.ts";
import { listed } from "../../formats/words.ts";
import { claudeExample, type Rule } from "../rule.ts";

export const wideMatcher: Rule = {
  code: "wide-matcher",
  summary: "The matcher selects more than it seems to",
  explanation:
    "Once a matcher is a regular expression, most hosts search for it anywhere in the name. `Edit.*` then selects NotebookEdit, and an empty alternative selects everything.",
  bad: claudeExample("PostToolUse", "(Edit|Write)", {}),
  good: claudeExample("PostToolUse", "Edit|Write", {}),
  checkHook({ hook, filter, fact, facts, matcherSource: source }) {
    const { matcher } = hook;
    if (
      !matcher ||
      !("pattern" in matcher) ||
      fact?.matcher !== "tool" ||
      matcher.text !== matcher.pattern
    )
      return undefined;
    const help = "Anchor it, as in ^(A|B)$.";
    if (selectsAnyTool(filter, facts))
      return (
        matcher.text.includes("|") &&
        !matcher.text.includes("(?") && {
          severity: "warning",
          message: "This matcher selects every tool",
          help,
          source,
        }
      );
    const words: string[] = matcher.text.match(/\w+/g) ?? [];
    const names = [...facts.tools.map(({ name }) => name), ...facts.ownTools];
    const extra = names.filter(
      (name) =>
        selects(filter, facts, [name]) &&
        !words.includes(name) &&
        words.some((word) => names.includes(word) && name.indexOf(word) > 0),
    );
    return (
      extra.length > 0 && {
        severity: "warning",
        message: `This matcher also selects ${listed(extra)}`,
        help,
        source,
      }
    );
  },
};
