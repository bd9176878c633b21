import { resolve } from "node:path";
import { GENERAL_AGENT } from "../../ir/event.ts";
import { asList, asText, type Fields, isFields } from "../../ir/json.ts";
import type { ToolCall, ToolInput, ToolKind } from "../../ir/tool.ts";
import type { Facts, ToolFact } from "../facts.ts";

const essential: Partial<Record<ToolKind, keyof ToolInput>> = {
  shell: "command",
  read: "path",
  write: "path",
  edit: "path",
  patch: "patch",
};

export const sharedAgent = (facts: Facts, type: string): string => (type === facts.generalAgent ? GENERAL_AGENT : type);
export const nativeAgent = (facts: Facts, type: string): string => (type === GENERAL_AGENT ? facts.generalAgent : type);

/** A call of a known tool. Throws when the argument that a guard would judge is missing. */
export function callOf(facts: Facts, tool: ToolFact, args: Fields, cwd: string): ToolCall {
  const fields = Object.entries(tool.fields).filter(([, native]) => args[native] !== undefined && args[native] !== null);
  const input: ToolInput = Object.fromEntries(fields.map(([shared, native]) => [shared, args[native]]));
  const needed = essential[tool.kind];
  if (needed && typeof input[needed] !== "string") throw new Error(`the ${tool.name} call has no ${tool.fields[needed]}`);
  if (input.path !== undefined) input.path = resolve(cwd, input.path);
  if (input.agentType !== undefined) input.agentType = sharedAgent(facts, input.agentType);
  return { kind: tool.kind, name: tool.name, args, input };
}

export function decodeCall(facts: Facts, name: unknown, args: unknown, cwd: string): ToolCall {
  if (typeof name !== "string") throw new Error("the payload names no tool");
  const fields = isFields(args) ? args : {};
  const tool = facts.tools.find((candidate) => candidate.name === name);
  if (tool) return callOf(facts, tool, fields, cwd);
  const { prefix, separator } = facts.mcp;
  const split = name.startsWith(prefix) && !facts.ownTools.includes(name) ? name.indexOf(separator, prefix.length + 1) : -1;
  if (split < 0) return { kind: "other", name, args: fields, input: {} };
  return {
    kind: "mcp",
    name,
    args: fields,
    input: {},
    mcp: { server: name.slice(prefix.length, split), tool: name.slice(split + separator.length) },
  };
}

/** Those of the shared arguments that the tool has, under its names for them. */
export function argsFor(facts: Facts, tool: ToolFact, input: ToolInput): Fields {
  const spelled: Fields = { ...input, agentType: input.agentType && nativeAgent(facts, input.agentType) };
  return Object.fromEntries(
    Object.entries(tool.fields).flatMap(([shared, native]) => (spelled[shared] === undefined ? [] : [[native, spelled[shared]]])),
  );
}

export function mcpName({ mcp: { prefix, separator, underscores } }: Facts, server: string, tool: string): string {
  const name = prefix + server + separator + tool;
  return underscores ? name.replace(/\W/g, "_") : name;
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

/** The kinds as which a call can be shown to a hook: hosts change files either with patches or with writes and edits. */
export function kindsFor(kind: ToolKind): ToolKind[] {
  if (kind === "patch") return ["write", "edit", "patch"];
  return kind === "write" || kind === "edit" ? [kind, "patch"] : [kind];
}
