import type { Matcher } from "../../ir/hook.ts";
import type { Selection } from "../adapter.ts";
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

/** For hosts that read `a|b` as exact names and anything else as an unanchored regex. */
export function listOrRegex({ names, mcp }: Selection, { mcp: { prefix } }: Facts): string {
  if (mcp.length === 0 && names.every((name) => /^\w+$/.test(name))) return names.join("|");
  const patterns = mcp.map((glob) => `${prefix}${glob.replaceAll("_", "[-_]+").replaceAll("*", ".*")}${glob.endsWith("*") ? "" : "$"}`);
  return [...(names.length > 0 ? [`^(${names.map(escapeRegex).join("|")})$`] : []), ...patterns].join("|");
}
