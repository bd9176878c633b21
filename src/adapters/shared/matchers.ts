import type { Matcher } from "../../ir/hook.ts";
import type { MatcherText, Selection } from "../adapter.ts";
import type { Facts } from "../facts.ts";

/** A pattern that does not compile selects nothing, as on the hosts. */
export function patternMatcher(text: string, pattern = text, flags?: string): Matcher {
  try {
    new RegExp(pattern, flags);
    return { text, pattern, flags };
  } catch {
    return { text, names: [] };
  }
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/**
 * For hosts whose matcher must fit the whole name. A plain list becomes names, which can be checked
 * one by one.
 */
export function wholeMatcher(text: string): Matcher {
  if (/^[\w|-]+$/.test(text)) return { text, names: text.split("|").filter(Boolean) };
  return "pattern" in patternMatcher(text)
    ? { text, pattern: `^(?:${text})$` }
    : { text, names: [] };
}

/** Lookaround and backreferences, which RE2 and Rust's engine reject. */
export const needsBacktracking = (pattern: string): boolean => /\(\?<?[=!]|\\[1-9]/.test(pattern);

export const mcpPattern = (glob: string, { mcp }: Facts): string =>
  mcp.prefix + glob.replaceAll("_", "[-_.]+").replaceAll("*", ".*");

/** For hosts that search for a regex in the name. With `lists`, they read `a|b` as exact names. */
export function searchingMatcher(
  selection: Selection | undefined,
  facts: Facts,
  lists = false,
): MatcherText {
  if (!selection) return { exact: true };
  const { names, mcp } = selection;
  if (lists && mcp.length === 0 && names.every((name) => /^\w+$/.test(name)))
    return { text: names.join("|"), exact: true };
  const patterns = mcp.map((glob) => mcpPattern(glob, facts) + (glob.endsWith("*") ? "" : "$"));
  return {
    text: [
      ...(names.length > 0 ? [`^(${names.map(escapeRegex).join("|")})$`] : []),
      ...patterns,
    ].join("|"),
    exact: true,
  };
}
