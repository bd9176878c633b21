import type { EventFact } from "../../adapters/facts.ts";
import { type Facts, losesDashes, namesOf } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { needsBacktracking, patternMatcher } from "../../adapters/shared/matchers.ts";
import { suggest } from "../../formats/words.ts";
import type { Matcher } from "../../ir/hook.ts";
import type { FilterMapping } from "../../translate/place/filter-mapping.ts";
import { mapFilter } from "../../translate/place/filter-mapping.ts";
import { isMcpName } from "../../translate/read/mcp-globs.ts";
import type { Fix, Subject } from "../rule.ts";
import { claudeExample, inertFor, type Rule, type RuleFinding } from "../rule.ts";

const isList = (text: string): boolean => /^[\w|, -]+$/.test(text);
const toolsOf = (facts: Facts): string[] => [...facts.tools.flatMap(namesOf), ...facts.ownTools];

/** Why a matcher that selects nothing is certain to be a mistake. */
function syntaxMistake(
  text: string,
  { label }: Facts,
  hasNoPattern: boolean,
): [string, string] | undefined {
  if (/^\w+\(.*\)(\|.*)?$/s.test(text) && !/^mcp/.test(text))
    return [
      "is a permission rule, but a matcher sees only the tool's name",
      'Name the tool, and put the rule under "if" or into the script.',
    ];
  if (/==|&&| matches /.test(text))
    return [
      "is an expression, but a matcher sees only the tool's name",
      "Name the tool, and make the test in the script.",
    ];
  if ("names" in patternMatcher(text) && hasNoPattern)
    return ["is not a valid regular expression", "A wildcard is .* and not *."];
  return needsBacktracking(text) && hasNoPattern
    ? [
        `uses lookaround or a backreference, which ${label}'s engine rejects`,
        "List the tools instead.",
      ]
    : undefined;
}

function nameMistake(name: string, known: string[], facts: Facts): [string, string] | undefined {
  const spelled = known.find((each) => each.toLowerCase() === name.toLowerCase());
  if (spelled) return [`"${name}" has the wrong case`, `Write "${spelled}".`];
  const { prefix, separator } = facts.mcp;
  if (prefix && name.startsWith(prefix) && !name.slice(prefix.length).includes(separator))
    return [`"${name}" names an MCP server but no tool`, `Write "${name}${separator}.*".`];
  if (losesDashes(facts) && name.startsWith(prefix) && name.includes("-"))
    return [`${facts.label} spells MCP names without "-"`, `Write "${name.replaceAll("-", "_")}".`];
  const other = adapters.find(
    (adapter) => !adapter.facts.unverified && toolsOf(adapter.facts).includes(name),
  )?.facts;
  const kind = other?.tools.find((tool) => namesOf(tool).includes(name))?.kind;
  const ours = facts.tools.find((tool) => tool.kind === kind)?.name;
  return (
    other && [
      `"${name}" is a tool of ${other.label}, not of ${facts.label}`,
      ours ? `Write "${ours}".` : "Remove it.",
    ]
  );
}

/** The words of a matcher that name nothing. A plain list may also be read as a pattern. */
function deadWords(
  matcher: Matcher,
  { unknownNames }: FilterMapping,
  known: string[],
  facts: Facts,
): string[] {
  if ("names" in matcher) return unknownNames;
  const words = isList(matcher.text) ? matcher.text.split("|") : [];
  return words.filter(
    (word) => !known.some((name) => name.includes(word)) && !isMcpName(word, facts),
  );
}

/**
 * Puts words that differ from a known name only in case right, unless that would list a name twice.
 */
function caseFix(
  text: string,
  words: string[],
  known: string[],
  { matcherPath, entry }: Subject,
): Fix | undefined {
  const respell = (word: string): string =>
    (words.includes(word) && known.find((name) => name.toLowerCase() === word.toLowerCase())) ||
    word;
  const value = text.replace(/\w+/g, respell);
  const isSafe =
    isList(text) &&
    entry.matcher === text &&
    new Set(value.split("|")).size === text.split("|").length;
  return isSafe && matcherPath && value !== text ? { path: matcherPath, value } : undefined;
}

function checkWords(
  matcher: Matcher,
  mapping: FilterMapping,
  subject: Subject,
): RuleFinding | undefined {
  const { facts, fact } = subject;
  const known = fact?.causes ? Object.keys(fact.causes) : toolsOf(facts);
  const words = deadWords(matcher, mapping, known, facts);
  if (mapping.selectsOnSource && words.length === 0) return undefined;
  const mistakes = words.map((word) =>
    fact?.causes ? undefined : nameMistake(word, known, facts),
  );
  const isCertain =
    !mapping.selectsOnSource &&
    words.length > 0 &&
    (!mistakes.includes(undefined) || words.every((word) => /[| ,]/.test(word)));
  const meant = words.map((word) => suggest(word, known)).find(Boolean);
  const [cause, help] = mistakes.find(Boolean) ?? [
    `"${words[0] ?? matcher.text}" is nothing that ${facts.label} is known to have`,
    meant ? `Did you mean "${meant}"?` : `It has ${known.slice(0, 10).join(", ")}.`,
  ];
  const verdict =
    mapping.possiblyNewTools.length > 0 && !mistakes.some(Boolean)
      ? "may never match"
      : "never matches";
  return {
    severity: isCertain ? "error" : "warning",
    message: `${mapping.selectsOnSource ? "Part of the matcher" : "The matcher"} ${verdict}: ${cause}`,
    help,
    fix: caseFix(matcher.text, words, known, subject),
  };
}

/** For a matcher that selects nothing at all. */
function checkSyntax(
  matcher: Matcher,
  facts: Facts,
  { causes }: EventFact,
): RuleFinding | undefined {
  const { text } = matcher;
  const [cause, help] = syntaxMistake(text, facts, "names" in matcher) ?? [];
  if (help) return { severity: "error", message: `The matcher ${cause}`, help };
  if (!causes || !/[|*]/.test(text) || !("names" in matcher) || matcher.names[0] !== text)
    return undefined;
  return {
    severity: "error",
    message: `${facts.label} compares this matcher with the cause as plain text`,
    help: `Give one of ${Object.keys(causes).join(", ")}, or no matcher.`,
  };
}

export const deadMatcher: Rule = {
  code: "dead-matcher",
  summary: "The matcher, or part of it, can never match",
  explanation:
    "A matcher is tested against the tool's name, case-sensitively, in its host's own syntax. One that matches nothing loads without complaint. It is an error when no part of it can match and the cause is certain.",
  bad: claudeExample("PreToolUse", "bash", {}),
  good: claudeExample("PreToolUse", "Bash", {}),
  checkHook(subject) {
    const { hook, filter, facts, fact, matcherSource: source } = subject;
    const { matcher } = hook;
    const found = inertFor(hook, "dead-matcher");
    const hasKnownNames = fact?.matcher === "tool" || (fact?.matcher === "cause" && fact.causes);
    if (found.length > 0 || !matcher || !hasKnownNames || facts.unverified) return found;
    const mapping = mapFilter(filter, [facts, fact], [facts, fact]);
    const finding =
      (!mapping.selectsOnSource && checkSyntax(matcher, facts, fact)) ||
      checkWords(matcher, mapping, subject);
    return finding && { ...finding, source };
  },
};
