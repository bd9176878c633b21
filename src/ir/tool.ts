import type { Fields } from "./json.ts";

/** The kinds of call that a filter can select. */
export const filterKinds = [
  "shell",
  "read",
  "write",
  "edit",
  "grep",
  "glob",
  "fetch",
  "web-search",
  "agent",
] as const;

export type FilterKind = (typeof filterKinds)[number];

/** A patch is selected as the writes and edits that it makes. */
export type ToolKind = FilterKind | "patch";

/** A call's arguments under the names that all hosts share. */
export interface ToolInput {
  command?: string;
  description?: string;
  /** Milliseconds. */
  timeout?: number;
  background?: boolean;
  /** Absolute. */
  path?: string;
  content?: string;
  oldText?: string;
  newText?: string;
  replaceAll?: boolean;
  offset?: number;
  limit?: number;
  patch?: string;
  pattern?: string;
  include?: string;
  url?: string;
  query?: string;
  prompt?: string;
  agentType?: string;
}

export interface McpTool {
  server: string;
  tool: string;
}

export interface ToolCall {
  /** `other` is a tool that only its own host has. */
  kind: ToolKind | "mcp" | "other";
  id?: string;
  /** The tool's name and arguments as one host spells them. */
  name: string;
  args: Fields;
  input: ToolInput;
  /** The ways in which the name can be read as an MCP server and tool, likeliest first. */
  mcp?: McpTool[];
  /** The single edits, paths or addresses in a call that has several. */
  pieces?: ToolInput[];
}

/**
 * `nonzero` is a shell command that ran and failed; `error` is a tool that could not do its job.
 */
export type Outcome = "success" | "nonzero" | "error";

export interface ToolResult {
  outcome: Outcome;
  text: string;
  exitCode?: number;
  /** The text with what its host adds for the model, where that is more. */
  shown?: string;
  /** An MCP tool's content blocks. */
  blocks?: unknown[];
}

/** MCP tools as a filter names them: SERVER/TOOL, with `*` as a wildcard. */
export const MCP_GLOB = /^(\*|[\w.*-]+\/[\w.*-]+)$/;
