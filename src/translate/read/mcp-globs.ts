// Which MCP tools a matcher can select, as globs that any host's matcher can express.

import type { Facts } from "../../adapters/facts.ts";
import { losesDashes } from "../../adapters/facts.ts";
import type { Matcher } from "../../ir/hook.ts";

export interface McpGlob {
  glob: string;
  /** The glob selects no more than the matcher does. */
  exact: boolean;
}

const ANY: McpGlob = { glob: "*", exact: false };
const loose = (name: string): string => name.replace(/[^A-Za-z0-9*]+/g, "_");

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

function globsOfOption(option: string, prefix: string, budget: { left: number }): McpGlob[] {
  const [head = "", anchor = "", spelled = ""] = /^(\^*)((?:(?:[\w-]|\\[-.])(?![*?{]))*)/.exec(option) ?? [];
  const tail = option.slice(head.length);
  const opener = /^\((?:\?:|(?!\?))/.exec(tail)?.[0];
  const group = opener && alternatives(tail.slice(opener.length));
  if (group && !/^[*+?{]/.test(group.rest) && budget.left-- > 0) {
    return group.options.flatMap((inner) => globsOfOption(head + inner + group.rest, prefix, budget));
  }
  const literal = spelled.replaceAll("\\", "");
  const [end, exact] = [tail === "$" ? "" : "*", /^(\$|\.[*+]\$?|_\*)?$/.test(tail)];
  if (prefix && literal.startsWith(prefix)) return [{ glob: loose(literal.slice(prefix.length)) + end, exact }];
  if (anchor ? prefix.startsWith(literal) : prefix.includes(literal)) return tail === "$" && anchor ? [] : [{ ...ANY, exact }];
  if (anchor && prefix) return [];
  // A literal with a separator in it may begin inside the prefix.
  const inner = anchor || !prefix ? literal : literal.replace(/^[a-z]*_+(?=.)/, "");
  return [{ glob: `${anchor ? "" : "*"}${loose(inner)}${end}`, exact: exact && inner === literal }];
}

/** Whether the host could give an MCP tool this name. */
export function isMcpName(name: string, facts: Facts): boolean {
  const { mcp, tools, ownTools, retiredTools } = facts;
  if (ownTools.includes(name) || retiredTools?.includes(name) || tools.some((tool) => tool.name === name)) return false;
  return (
    name.startsWith(mcp.prefix) &&
    name.slice(mcp.prefix.length + 1).includes(mcp.separator) &&
    (losesDashes(facts) ? /^\w+$/ : /^[\w.:-]+$/).test(name)
  );
}

/** Never fewer tools than the matcher selects. */
export function mcpGlobs(matcher: Matcher, facts: Facts): McpGlob[] {
  const { prefix, separator } = facts.mcp;
  const budget = { left: 64 };
  const globs =
    "names" in matcher
      ? matcher.names.filter((name) => isMcpName(name, facts)).map((name) => ({ glob: loose(name.slice(prefix.length)), exact: true }))
      : matcher.flags
        ? [ANY]
        : alternatives(matcher.pattern)
            .options.filter((option) => !(losesDashes(facts) && /^\^?\w*-/.test(option)))
            .flatMap((option) => globsOfOption(option, prefix, budget));
  // Where names have no server, any server's tool is meant. Where they have no prefix, a built-in tool's name is not one.
  if (!separator) return globs.map(({ glob, exact }) => ({ glob: glob.startsWith("*") ? glob : `*_${glob}`, exact }));
  return globs.filter(({ glob }) => prefix || (/[*_]/.test(glob) && !facts.tools.some(({ name }) => name === glob)));
}

/** The globs, and more for the servers that they select by a plugin's name for them. */
export function withPluginServers(globs: McpGlob[], servers: [server: string, longName: string][]): McpGlob[] {
  const more = servers.flatMap(([server, longName]) =>
    globs.flatMap(({ glob }): McpGlob[] => {
      const [whole, start = ""] = [`${loose(longName)}_`, glob.split("*")[0]];
      if (glob.startsWith(whole)) return [{ glob: `${loose(server)}_${glob.slice(whole.length)}`, exact: false }];
      return glob !== "*" && glob.includes("*") && whole.startsWith(start) ? [{ glob: `${loose(server)}_*`, exact: false }] : [];
    }),
  );
  return [...globs, ...more];
}
