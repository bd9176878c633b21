import type { Facts } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { suggest } from "../../formats/words.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import type { Subject } from "../rule.ts";
import { codexExample, type Rule, type RuleFinding } from "../rule.ts";

/** Without these, a hook runs on other calls or with other arguments than it says. */
const weighty = ["if", "args"];
const isNote = (key: string): boolean => /^[_$/]|^x[-_]|^(description|comment|name|id)$/.test(key);

function adviceFor(
  key: string,
  meant: string | undefined,
  isInGroup: boolean,
  facts: Facts,
): string {
  if (isInGroup && facts.handlerKeys.includes(key)) return "Move it into the handler.";
  if (key === "matcher") return "Move it to the group.";
  if (meant) return `Did you mean "${meant}"?`;
  const theirs = adapters.find(
    (other) => other.facts !== facts && other.facts.handlerKeys.includes(key),
  );
  return theirs ? `It is a key of ${theirs.facts.label}.` : "Remove it, or start it with _.";
}

/** `base` is the path of the handler or of its group. */
function checkKey(
  key: string,
  base: JsonPath,
  known: string[],
  { facts, entry, path, at }: Subject,
): RuleFinding {
  const meant = suggest(key, known);
  const isCaseOnly =
    meant?.toLowerCase() === key.toLowerCase() && base === path && !(meant in entry.handler);
  const isCertain = weighty.includes(key) && facts.evidence.checked === "real binary";
  return {
    severity: isCertain ? "error" : "warning",
    message: isCertain
      ? `${facts.label} ignores "${key}"`
      : `"${key}" is not a key that ${facts.label} documents here`,
    help: adviceFor(key, meant, base !== path, facts),
    source: at?.([...base, key], "key"),
    fix: isCaseOnly ? { path: [...base, key], key: meant } : undefined,
  };
}

export const unknownKey: Rule = {
  code: "unknown-key",
  summary: "The host does not know this key",
  explanation:
    "A misspelt key, or one from another host, has no effect. Keys that start with `_`, and labels such as `description`, are left alone.",
  bad: codexExample("PreToolUse", "Bash", { if: "Bash(git *)" }),
  good: codexExample("PreToolUse", "Bash", { statusMessage: "Checking" }),
  checkHook(subject) {
    const { hook, facts, path, matcherPath } = subject;
    const groupKeys = [
      "matcher",
      "hooks",
      ...facts.fields.filter((field) => field === "sequential"),
    ];
    const check = (fields: Fields | undefined, base: JsonPath, known: string[]): RuleFinding[] =>
      Object.keys(fields ?? {})
        .filter((key) => !known.includes(key) && !isNote(key))
        .map((key) => checkKey(key, base, known, subject));
    return [
      ...check(hook.extras?.handler, path, facts.handlerKeys),
      ...check(hook.extras?.group, matcherPath?.slice(0, -1) ?? path, groupKeys),
    ];
  },
};
