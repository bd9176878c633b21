import { type Facts, losesDashes, namesOf } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { needsBacktracking, patternMatcher } from "../../adapters/shared/matchers.ts";
import { suggest } from "../../formats/words.ts";
import { reachOf } from "../../translate/place/filter-mapping.ts";
import { isMcpName } from "../../translate/read/mcp-globs.ts";
import { claudeExample, inertFor, type Problem, type Rule } from "../rule.ts";

const toolsOf = (facts: Facts): string[] => [...facts.tools.flatMap(namesOf), ...facts.ownTools];

/** Why a matcher that selects nothing is certain to be a mistake. */
function syntaxMistake(text: string, { label }: Facts, hasNoPattern: boolean): [string, string] | undefined {
  if (/^\w+\(.*\)(\|.*)?$/s.test(text) && !/^mcp/.test(text))
    return [
      "is a permission rule, but a matcher sees only the tool's name",
      'Name the tool, and put the rule under "if" or into the script.',
    ];
  if (/==|&&| matches /.test(text))
    return ["is an expression, but a matcher sees only the tool's name", "Name the tool, and make the test in the script."];
  if ("names" in patternMatcher(text) && hasNoPattern) return ["is not a valid regular expression", "A wildcard is .* and not *."];
  return needsBacktracking(text) && hasNoPattern
    ? [`uses lookaround or a backreference, which ${label}'s engine rejects`, "List the tools instead."]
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
  const other = adapters.find((adapter) => !adapter.facts.unverified && toolsOf(adapter.facts).includes(name))?.facts;
  const kind = other?.tools.find((tool) => namesOf(tool).includes(name))?.kind;
  const ours = facts.tools.find((tool) => tool.kind === kind)?.name;
  return other && [`"${name}" is a tool of ${other.label}, not of ${facts.label}`, ours ? `Write "${ours}".` : "Remove it."];
}

export const deadMatcher: Rule = {
  code: "dead-matcher",
  summary: "The matcher, or part of it, can never match",
  explanation:
    "A matcher is tested against the tool's name, case-sensitively, in its host's own syntax. One that matches nothing loads without complaint. It is an error when no part of it can match and the cause is certain.",
  bad: claudeExample("PreToolUse", "bash", {}),
  good: claudeExample("PreToolUse", "Bash", {}),
  checkHook({ hook, facts, fact, matcherSource: source, matcherPath, entry }): Problem[] {
    const { matcher } = hook;
    const known = fact?.causes ? Object.keys(fact.causes) : toolsOf(facts);
    if (
      inertFor(hook, "dead-matcher").length > 0 ||
      !matcher ||
      !fact?.matcher ||
      fact.matcher === "agent" ||
      (fact.matcher === "cause" && !fact.causes) ||
      facts.unverified
    )
      return inertFor(hook, "dead-matcher");
    const reach = reachOf(hook, [facts, fact], [facts, fact]);
    const { text } = matcher;
    const syntax = !reach.alive && syntaxMistake(text, facts, "names" in matcher);
    if (syntax) return [{ severity: "error", message: `The matcher ${syntax[0]}`, help: syntax[1], source }];

    if (!reach.alive && fact.causes && /[|*]/.test(text) && "names" in matcher && matcher.names[0] === text) {
      return [
        {
          severity: "error",
          message: `${facts.label} compares this matcher with the cause as plain text`,
          help: `Give one of ${known.join(", ")}, or no matcher.`,
          source,
        },
      ];
    }
    const isList = /^[\w|, -]+$/.test(text);
    const words =
      "names" in matcher
        ? reach.dead
        : isList
          ? text.split("|").filter((word) => !known.some((name) => name.includes(word)) && !isMcpName(word, facts))
          : [];
    if (reach.alive && words.length === 0) return [];
    const mistakes = words.map((word) => (fact.causes ? undefined : nameMistake(word, known, facts)));
    const isCertain = !reach.alive && words.length > 0 && (!mistakes.includes(undefined) || words.every((word) => /[| ,]/.test(word)));
    const meant = words.map((word) => suggest(word, known)).find(Boolean);
    const [cause, help] = mistakes.find(Boolean) ?? [
      `"${words[0] ?? text}" is nothing that ${facts.label} is known to have`,
      meant ? `Did you mean "${meant}"?` : `It has ${known.slice(0, 10).join(", ")}.`,
    ];
    const respelled = text.replace(
      /\w+/g,
      (word) => (words.includes(word) && known.find((name) => name.toLowerCase() === word.toLowerCase())) || word,
    );
    const isFixable =
      isList &&
      matcherPath &&
      entry.matcher === text &&
      respelled !== text &&
      new Set(respelled.split("|")).size === text.split("|").length;
    const message = `${reach.alive ? "Part of the matcher" : "The matcher"} ${reach.unheard.length > 0 && !mistakes.some(Boolean) ? "may never match" : "never matches"}: ${cause}`;
    return [
      {
        severity: isCertain ? "error" : "warning",
        message,
        help,
        source,
        fix: isFixable ? { path: matcherPath, value: respelled } : undefined,
      },
    ];
  },
};
