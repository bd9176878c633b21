import { resolve } from "node:path";
import { asList, asText, isFields } from "../../formats/values.ts";
import { GENERAL_AGENT } from "../../ir/event.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { McpTool, ToolCall, ToolInput, ToolKind } from "../../ir/tool.ts";
import type { Facts, ToolFact } from "../facts.ts";

const essential: Partial<Record<ToolKind, keyof ToolInput>> = {
  shell: "command",
  read: "path",
  write: "path",
  edit: "path",
  patch: "patch",
};

export const sharedAgent = (facts: Facts, type: string): string =>
  type === facts.generalAgent ? GENERAL_AGENT : type;
export const nativeAgent = (facts: Facts, type: string): string =>
  type === GENERAL_AGENT ? facts.generalAgent : type;

/** A call of a known tool. Throws when the argument that a guard would judge is missing. */
export function callOf(facts: Facts, tool: ToolFact, args: Fields, cwd: string): ToolCall {
  const fields = Object.entries(tool.fields).filter(
    ([, native]) => args[native] !== undefined && args[native] !== null,
  );
  const input: ToolInput = Object.fromEntries(
    fields.map(([shared, native]) => [shared, args[native]]),
  );
  const needed = essential[tool.kind];
  if (needed && typeof input[needed] !== "string")
    throw new Error(`the ${tool.name} call has no ${tool.fields[needed]}`);
  if (input.path !== undefined) input.path = resolve(cwd, input.path);
  if (input.agentType !== undefined) input.agentType = sharedAgent(facts, input.agentType);
  return { kind: tool.kind, name: tool.name, args, input };
}

/** Each way to split a name. If one names a server that is known to exist, only such ways. */
function readingsOf(
  { mcp: { prefix, separator } }: Facts,
  name: string,
  servers: string[],
): McpTool[] {
  if (!name.startsWith(prefix)) return [];
  const rest = name.slice(prefix.length);
  if (!separator) return [{ server: "", tool: rest }];
  const readings: McpTool[] = [];
  for (
    let at = rest.indexOf(separator, 1);
    at > 0;
    at = rest.indexOf(separator, at + separator.length)
  ) {
    readings.push({ server: rest.slice(0, at), tool: rest.slice(at + separator.length) });
  }
  const known = readings.filter(({ server }) =>
    servers.some((each) => each.replace(/[^\w-]/g, "_") === server),
  );
  return known.length > 0 ? known.reverse() : readings;
}

export function decodeCall(
  facts: Facts,
  name: unknown,
  args: unknown,
  cwd: string,
  servers = (): string[] => [],
): ToolCall {
  if (typeof name !== "string") throw new Error("the payload names no tool");
  const fields = isFields(args) ? args : {};
  const tool = facts.tools.find((candidate) => candidate.name === name);
  if (tool) return callOf(facts, tool, fields, cwd);
  const mcp = facts.ownTools.includes(name) ? [] : readingsOf(facts, name, servers());
  return mcp.length > 0
    ? { kind: "mcp", name, args: fields, input: {}, mcp }
    : { kind: "other", name, args: fields, input: {} };
}

/** Those of the shared arguments that the tool has, under its names for them. */
export function argsFor(facts: Facts, tool: ToolFact, input: ToolInput): Fields {
  // A tool that both writes and edits is shown one as the other.
  const texts = tool.also && { content: input.newText };
  const spelled: Fields = {
    ...texts,
    ...input,
    agentType: input.agentType && nativeAgent(facts, input.agentType),
  };
  return Object.fromEntries(
    Object.entries(tool.fields).flatMap(([shared, native]) =>
      spelled[shared] === undefined ? [] : [[native, spelled[shared]]],
    ),
  );
}

export function mcpName(
  { mcp: { prefix, separator, replaced } }: Facts,
  { server, tool }: McpTool,
): string {
  const name = prefix + (separator && server + separator) + tool;
  return replaced ? name.replace(replaced, "_") : name;
}

/** The text in a string or in a list of content blocks. */
export function textOf(content: unknown): string {
  return (
    asText(content) ??
    asList(content)
      .flatMap((part) => (isFields(part) && typeof part.text === "string" ? [part.text] : []))
      .join("\n")
  );
}

/**
 * The kinds as which a call can be shown to a hook: hosts change files either with patches or with
 * writes and edits.
 */
export function kindsFor(kind: ToolKind): ToolKind[] {
  if (kind === "patch") return ["write", "edit", "patch"];
  return kind === "write" || kind === "edit" ? [kind, "patch"] : [kind];
}

/** The changes to files that a host's models can make only by a shell command. */
export function doneByShell({ tools, deleteTool }: Facts): ("delete" | "move")[] {
  if (!tools.some(({ kind }) => kind === "write")) return [];
  return deleteTool ? ["move"] : ["delete", "move"];
}

/**
 * The servers that a hook knows by a plugin's name for them. On another host the user adds them
 * under their own.
 */
export function pluginServersOf(
  { run: { plugin }, filter: { residue } }: Hook,
  { mcp }: Facts,
): [server: string, longName: string][] {
  const named = mcp.pluginServer
    ? [...`${residue?.matcher} ${residue?.tool}`.matchAll(mcp.pluginServer)]
    : [];
  return [
    ...Object.entries(plugin?.servers ?? {}),
    ...named.map(([longName, server = ""]): [string, string] => [server, longName]),
  ];
}
