import * as z from "zod/mini";
import { compact, omit } from "../../formats/values.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert } from "../../ir/finding.ts";
import type { Action, HostHook } from "../../ir/hook.ts";
import type { Adapter } from "../adapter.ts";
import { parseCondition } from "../shared/filters.ts";
import { type Dialect, mapEntry } from "../shared/hook-map.ts";
import { patternMatcher } from "../shared/matchers.ts";

import { facts } from "./facts.ts";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const common = {
  timeout: z.optional(z.number().check(z.positive())),
  if: text,
  statusMessage: text,
  once: flag,
};
const onFailure = z.optional(z.enum(["continue", "block"]));

const handlers = {
  command: z.object({
    ...common,
    command: z.string(),
    args: z.optional(z.array(z.string())),
    shell: z.optional(z.enum(["bash", "powershell"])),
    async: flag,
    asyncRewake: flag,
    onFailure,
  }),
  http: z.object({
    ...common,
    url: z.string().check(z.refine((url) => URL.canParse(url), "a URL")),
    headers: z.optional(z.record(z.string(), z.string())),
    allowedEnvVars: z.optional(z.array(z.string())),
    onFailure,
  }),
  mcp_tool: z.object({
    ...common,
    server: z.string(),
    tool: z.string(),
    input: z.optional(z.record(z.string(), z.unknown())),
    onFailure,
  }),
  prompt: z.object({ ...common, prompt: z.string(), model: text, continueOnBlock: flag }),
  agent: z.object({ ...common, prompt: z.string(), model: text }),
};

const actionFields: Record<string, string[]> = {
  command: ["command", "args"],
  http: ["url", "headers", "allowedEnvVars"],
  mcp_tool: ["server", "tool", "input"],
  prompt: ["prompt"],
  agent: ["prompt"],
};

const findings = {
  rewake: {
    severity: "warning",
    code: "background-differs",
    message:
      "No other host can wake the agent from the background, so with asyncRewake the agent waits for the hook",
    help: 'Use "async" if the agent need not hear of a failure.',
  },
  ifWithoutEffect: inert(
    "dead-matcher",
    'In "if", Claude Code matches nothing in brackets after WebFetch, WebSearch or Agent, so this hook never runs',
    "Name only the tool, and make the test in the script.",
  ),
  ifWithoutTool: inert(
    "dead-matcher",
    'Claude Code never runs a hook with "if" on an event that has no tool',
    'Remove "if".',
  ),
} satisfies Record<string, Finding>;

export const systemFields: NonNullable<Adapter["systemFields"]> = (action, { handler = {} }) => {
  const { shell } = handler;
  if (action.type !== "command" || action.args || (shell !== "bash" && shell !== "powershell"))
    return undefined;
  return { shell, extras: { handler: omit(handler, ["shell"]) } };
};

export const dialect: Dialect = {
  facts,
  handlers,
  voidsFile: (key) => key === "PreToolUse" || key === "PermissionRequest",

  readMatcher: (source) => ({
    matcher: /^[\w\-,| ]+$/.test(source)
      ? { text: source, names: source.split(/[|,]/).flatMap((name) => name.trim() || []) }
      : patternMatcher(source),
  }),

  readHandler(raw, fact) {
    const handler = raw as z.infer<typeof handlers.command> & { type: Action["type"] };
    const own = ["type", ...(actionFields[handler.type] ?? [])];
    const isCommand = handler.type === "command";
    const skipped: Finding | false =
      (fact?.skips?.includes(handler.type) ?? false) &&
      inert(
        "handler-missing",
        `Claude Code does not run ${handler.type} handlers on ${fact?.key}`,
        "Use a command.",
      );
    const background = isCommand && handler.async && !handler.asyncRewake;
    const modelled = [
      ...own,
      "timeout",
      "if",
      "statusMessage",
      "onFailure",
      ...(handler.asyncRewake ? [] : ["async"]),
    ];
    const action = compact(Object.fromEntries(own.map((field) => [field, raw[field]]))) as Action;
    const extras = { handler: omit(raw, modelled) };
    return {
      action,
      condition: handler.if ? parseCondition(handler.if) : undefined,
      timeout: handler.timeout,
      background: background || undefined,
      // On Windows without Git Bash, "continue" is not the default.
      failClosed: handler.onFailure && handler.onFailure === "block",
      statusMessage: handler.statusMessage,
      findings: [
        isCommand && handler.asyncRewake && findings.rewake,
        Boolean(handler.if) && fact?.matcher !== "tool" && findings.ifWithoutTool,
        /^(WebFetch|WebSearch|Agent)\((?!\*?\))/.test(handler.if ?? "") && findings.ifWithoutEffect,
        skipped,
      ].filter((finding) => typeof finding === "object"),
      extras,
      ...systemFields(action, extras),
    };
  },
};

export function entryFor(hook: HostHook): Entry {
  const { action, shell, condition, timeout, background, failClosed, statusMessage } = hook;
  return mapEntry(hook, {
    ...action,
    shell,
    if: condition?.rule,
    timeout,
    async: background,
    onFailure: failClosed === undefined ? undefined : failClosed ? "block" : "continue",
    statusMessage,
  });
}
