import { claudeExample, type Rule } from "../rule.ts";

export const ignoredMatcher: Rule = {
  code: "ignored-matcher",
  summary: "The event takes no matcher",
  explanation:
    "On events such as a prompt or a stop, the matcher is ignored and the hook runs every time. A wildcard there is harmless, and is not reported.",
  bad: claudeExample("UserPromptSubmit", "deploy", {}),
  good: claudeExample("UserPromptSubmit", undefined, {}),
  checkHook: ({ entry: { matcher = "" }, hook, fact, facts, matcherSource }) =>
    fact &&
    !fact.matcher &&
    !hook.findings &&
    !["", "*", ".*", ...(fact.subject ? [fact.subject] : [])].includes(matcher) && {
      severity: "warning",
      message: `${facts.label} ignores a matcher on ${fact.key}, so this hook runs every time`,
      help: "Make the test in the script.",
      source: matcherSource,
    },
};
