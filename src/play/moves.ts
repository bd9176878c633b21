// What a test does, as each host would show it to its hooks.

import { resolve } from "node:path";
import type { ToolFact } from "../adapters/facts.ts";
import { type Facts, kindsOf, shellToolsOf } from "../adapters/facts.ts";
import { argsFor, callOf, mcpName } from "../adapters/shared/calls.ts";
import { asPatch } from "../bridge/file-changes.ts";
import { agentHasBash } from "../bridge/platform.ts";
import type { EventName } from "../ir/event.ts";
import type { ManifestTest } from "../ir/manifest.ts";
import { InputError } from "../ir/source.ts";
import type { ToolCall, ToolInput, ToolKind } from "../ir/tool.ts";

export type Move = Omit<ManifestTest, "expect" | "only">;

export const moveKeys = ["shell", "write", "edit", "read", "mcp", "prompt", "event"] as const;

export function describeMove(move: Move): string {
  const [key, other] = moveKeys.filter((name) => move[name] !== undefined);
  if (!key || other)
    throw new InputError(
      key ? `A test cannot be both ${key} and ${other}` : "This test does nothing",
      `Give one of ${moveKeys.join(", ")}.`,
    );
  return move.name ?? (key === "event" ? `${move.event}` : `${key}: ${move[key]}`);
}

export const eventOfMove = ({ event, prompt }: Move): EventName =>
  event ?? (prompt === undefined ? "before-tool" : "prompt");

function mcpCall(facts: Facts, { mcp = "", input = {} }: Move): ToolCall {
  const [, server, tool] = /^([^/]+)\/(.+)$/.exec(mcp) ?? [];
  if (!server || !tool)
    throw new InputError(`"${mcp}" is not an MCP tool`, "Write it as SERVER/TOOL.");
  return {
    kind: "mcp",
    name: facts.mcp.gateway ?? mcpName(facts, { server, tool }),
    args: input,
    input: {},
    mcp: [{ server, tool }],
  };
}

/** On Windows, the PowerShell tool where the agent has no other. */
function usualTools(facts: Facts): ToolFact[] {
  const [usual, second] = shellToolsOf(facts) ?? [];
  const hasBash = agentHasBash(facts.process);
  return facts.tools
    .filter(({ special }) => !special)
    .map((tool) => (tool === usual && second && !hasBash ? second : tool));
}

/** One call for each tool that the host could use for it, since that depends on the model. */
export function callsFor(facts: Facts, move: Move, root: string): ToolCall[] {
  if (move.mcp !== undefined) return [mcpCall(facts, move)];
  const { shell, write, edit, read, content = "" } = move;
  const given = write ?? edit ?? read ?? "";
  const kind: ToolKind =
    shell !== undefined
      ? "shell"
      : write !== undefined
        ? "write"
        : edit !== undefined
          ? "edit"
          : "read";
  const input: ToolInput =
    kind === "shell"
      ? { command: shell }
      : { path: resolve(root, given), content, oldText: "old", newText: content };
  const changes = kind === "write" || kind === "edit";
  return usualTools(facts)
    .filter((tool) => kindsOf(tool).includes(kind) || (changes && tool.kind === "patch"))
    .map((tool) => {
      const args = argsFor(
        facts,
        tool,
        tool.kind === "patch" ? { patch: asPatch(kind, [{ ...input, path: given }]) } : input,
      );
      return callOf(facts, tool, { ...tool.defaults, ...args }, root);
    });
}
