import { adapters } from "../../adapters/index.ts";
import { suggest } from "../../formats/words.ts";
import { codexExample, type Rule, type RuleFinding } from "../rule.ts";

/** Without these, a hook runs on other calls or with other arguments than it says. */
const weighty = ["if", "args"];
const isNote = (key: string): boolean => /^[_$/]|^x[-_]|^(description|comment|name|id)$/.test(key);

export const unknownKey: Rule = {
  code: "unknown-key",
  summary: "The host does not know this key",
  explanation:
    "A misspelt key, or one from another host, has no effect. Keys that start with `_`, and labels such as `description`, are left alone.",
  bad: codexExample("PreToolUse", "Bash", { if: "Bash(git *)" }),
  good: codexExample("PreToolUse", "Bash", { statusMessage: "Checking" }),
  checkHook({ hook, entry, facts, path, at, matcherPath }) {
    const places = [
      { fields: hook.extras?.handler, base: path, known: facts.handlerKeys },
      {
        fields: hook.extras?.group,
        base: matcherPath?.slice(0, -1) ?? path,
        known: ["matcher", "hooks", ...facts.fields.filter((field) => field === "sequential")],
      },
    ];
    return places.flatMap(({ fields = {}, base, known }) =>
      Object.keys(fields).flatMap((key): RuleFinding[] => {
        if (known.includes(key) || isNote(key)) return [];
        const meant = suggest(key, known);
        const theirs = adapters.find(
          (other) => other.facts !== facts && other.facts.handlerKeys.includes(key),
        )?.facts.label;
        const isMisplaced = base !== path && facts.handlerKeys.includes(key);
        const help = isMisplaced
          ? "Move it into the handler."
          : key === "matcher"
            ? "Move it to the group."
            : meant
              ? `Did you mean "${meant}"?`
              : theirs
                ? `It is a key of ${theirs}.`
                : "Remove it, or start it with _.";
        const isCaseOnly =
          meant?.toLowerCase() === key.toLowerCase() && base === path && !(meant in entry.handler);
        const severity =
          weighty.includes(key) && facts.evidence.checked === "real binary" ? "error" : "warning";
        return [
          {
            severity,
            message:
              severity === "error"
                ? `${facts.label} ignores "${key}"`
                : `"${key}" is not a key that ${facts.label} documents here`,
            help,
            source: at?.([...base, key], "key"),
            fix: isCaseOnly ? { path: [...base, key], key: meant } : undefined,
          },
        ];
      }),
    );
  },
};
