// Version 2 renamed some tools and arguments. hookport works in the names of version 1.
import type { Fields } from "../../ir/json.ts";

type Call = { tool: string; args: Fields };
type Pair = [version1: string, version2: string];

const tools: Pair[] = [
  ["bash", "shell"],
  ["apply_patch", "patch"],
  ["task", "subagent"],
];
const argumentOf = (tool: string): Pair[] =>
  ["read", "write", "edit"].includes(tool)
    ? [["filePath", "path"]]
    : tool === "task"
      ? [["subagent_type", "agent"]]
      : [];

/**
 * Swapped both ways, so that an argument under the other line's name can never stand in for the
 * real one.
 */
const swap = (name: string, pairs: Pair[]): string =>
  pairs.find((pair) => pair.includes(name))?.find((other) => other !== name) ?? name;
const swapped = (tool: string, args: Fields): Fields =>
  Object.fromEntries(
    Object.entries(args).map(([name, value]) => [swap(name, argumentOf(tool)), value]),
  );

export const version1Name = (tool: string): string =>
  tools.find(([, name]) => name === tool)?.[0] ?? tool;

export const toVersion1 = ({ tool, args }: Call): Call => ({
  tool: version1Name(tool),
  args: swapped(version1Name(tool), args),
});
export const toVersion2 = ({ tool, args }: Call): Call => ({
  tool: tools.find(([name]) => name === tool)?.[1] ?? tool,
  args: swapped(tool, args),
});
