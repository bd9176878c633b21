// Which MCP tools a matcher can select, as globs over SERVER/TOOL.

import type { Facts } from "../../adapters/facts.ts";
import { losesDashes } from "../../adapters/facts.ts";
import type { Matcher } from "../../ir/hook.ts";

export interface McpGlob {
  glob: string;
  /** The glob selects no more than the matcher does. */
  exact: boolean;
}

const ANY: McpGlob = { glob: "*", exact: false };

/** One `_` for each run of marks, in which hosts' spellings of a name differ. */
export const looseName = (name: string): string => name.replace(/[^A-Za-z0-9*]+/g, "_");

/** Only a double separator tells for certain where the server's name ends. */
const withSlash = (name: string): string => name.replace("__", "/");

/** The alternatives at the top level of a pattern, and what follows the first unmatched `)`. */
function alternatives(pattern: string): { options: string[]; rest: string } {
  const options = [""];
  let depth = 0;
  for (const { 0: token, index } of pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|./gs)) {
    if (token === ")" && depth === 0) return { options, rest: pattern.slice(index + 1) };
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (token === "|" && depth === 0) options.push("");
    else options[options.length - 1] += token;
  }
  return { options, rest: "" };
}

/** For an option that is `literal`, then `tail`. */
function globsOfLiteral(
  literal: string,
  tail: string,
  isAnchored: boolean,
  prefix: string,
): McpGlob[] {
  const end = tail === "$" ? "" : "*";
  const exact = /^(\$|\.[*+]\$?|_\*)?$/.test(tail);
  if (prefix && literal.startsWith(prefix))
    return [{ glob: withSlash(literal.slice(prefix.length)) + end, exact }];
  if (isAnchored) {
    if (prefix.startsWith(literal)) return tail === "$" ? [] : [{ ...ANY, exact }];
    return prefix ? [] : [{ glob: withSlash(literal) + end, exact }];
  }
  if (prefix.includes(literal)) return [{ ...ANY, exact }];
  // A literal with a separator in it may begin inside the prefix.
  const inner = prefix ? literal.replace(/^[a-z]*_+(?=.)/, "") : literal;
  return [{ glob: `*${withSlash(inner)}${end}`, exact: exact && inner === literal }];
}

/** `budget` limits how many groups are multiplied out. */
function globsOfOption(option: string, prefix: string, budget: { left: number }): McpGlob[] {
  const [head = "", anchor = "", spelled = ""] =
    /^(\^*)((?:(?:[\w-]|\\[-.])(?![*?{]))*)/.exec(option) ?? [];
  const tail = option.slice(head.length);
  const opener = /^\((?:\?:|(?!\?))/.exec(tail)?.[0];
  const group = opener && alternatives(tail.slice(opener.length));
  if (group && !/^[*+?{]/.test(group.rest) && budget.left-- > 0) {
    return group.options.flatMap((inner) =>
      globsOfOption(head + inner + group.rest, prefix, budget),
    );
  }
  return globsOfLiteral(spelled.replaceAll("\\", ""), tail, anchor !== "", prefix);
}

/** Whether the host could give an MCP tool this name. */
export function isMcpName(name: string, facts: Facts): boolean {
  const { mcp, tools, ownTools, retiredTools } = facts;
  if (
    ownTools.includes(name) ||
    retiredTools?.includes(name) ||
    tools.some((tool) => tool.name === name)
  )
    return false;
  return (
    name.startsWith(mcp.prefix) &&
    name.slice(mcp.prefix.length + 1).includes(mcp.separator) &&
    (losesDashes(facts) ? /^\w+$/ : /^[\w.:-]+$/).test(name)
  );
}

function globsOfMatcher(matcher: Matcher, facts: Facts): McpGlob[] {
  const { prefix } = facts.mcp;
  if ("names" in matcher) {
    const names = matcher.names.filter((name) => isMcpName(name, facts));
    return names.map((name) => ({ glob: withSlash(name.slice(prefix.length)), exact: true }));
  }
  if (matcher.flags) return [ANY];
  const budget = { left: 64 };
  return alternatives(matcher.pattern)
    .options.filter((option) => !(losesDashes(facts) && /^\^?\w*-/.test(option)))
    .flatMap((option) => globsOfOption(option, prefix, budget));
}

/** Never fewer tools than the matcher selects. */
export function mcpGlobs(matcher: Matcher, facts: Facts): McpGlob[] {
  const { prefix, separator } = facts.mcp;
  const globs = globsOfMatcher(matcher, facts);
  // Where names have no server, any server's tool is meant.
  if (!separator)
    return globs.map(({ glob, exact }) => ({
      glob: glob.startsWith("*") ? glob : `*/${glob}`,
      exact,
    }));
  // Where they have no prefix, a built-in tool's name is not one.
  const mayBeMcp = (name: string): boolean =>
    /[*_]/.test(name) && !facts.tools.some((tool) => tool.name === name);
  return globs.filter(({ glob }) => prefix || mayBeMcp(looseName(glob)));
}

/** The globs, and more for the servers that they select by a plugin's name for them. */
export function withPluginServers(
  globs: McpGlob[],
  servers: [server: string, longName: string][],
): McpGlob[] {
  const more = servers.flatMap(([server, longName]) =>
    globs.flatMap((each): McpGlob[] => {
      const glob = looseName(each.glob);
      const whole = `${looseName(longName)}_`;
      if (glob.startsWith(whole))
        return [{ glob: `${server}/${glob.slice(whole.length)}`, exact: false }];
      const mayCover =
        glob !== "*" && glob.includes("*") && whole.startsWith(glob.replace(/\*.*/, ""));
      return mayCover ? [{ glob: `${server}/*`, exact: false }] : [];
    }),
  );
  return [...globs, ...more];
}
