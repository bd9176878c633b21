import * as z from "zod/mini";
import { asText, compact, omit } from "../../formats/values.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert, unportable } from "../../ir/finding.ts";
import type { Action, HostHook } from "../../ir/hook.ts";
import type { Adapter } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { type Dialect, mapEntry } from "../shared/hook-map.ts";
import { needsBacktracking, patternMatcher } from "../shared/matchers.ts";
import { alwaysWaits, facts } from "./facts.ts";

const common = {
  timeout: z.nullish(z.int().check(z.minimum(0))),
  statusMessage: z.nullish(z.string()),
  onFailure: z.nullish(z.enum(["continue", "block"])),
};

const handlers = {
  command: z.object({ ...common, command: z.string(), async: z.optional(z.boolean()) }),
  mcp_tool: z.object({
    ...common,
    server: z.string(),
    tool: z.string(),
    input: z.optional(z.record(z.string(), z.unknown())),
  }),
  prompt: z.object({}),
  agent: z.object({}),
};

const skipped = (what: string, help: string): Finding =>
  inert("handler-missing", `Codex skips ${what}`, help);

const rustOnly: Finding = unportable(
  "filter-not-carried",
  "The matcher uses regex syntax that JavaScript reads differently",
  "Write it without inline flags, \\p{…}, [[:…:]] or nested classes.",
);

export const systemFields: NonNullable<Adapter["systemFields"]> = (
  _,
  { handler = {}, spelling },
) => {
  const key = ["commandWindows", "command_windows"].find((name) => asText(handler[name]));
  if (!key) return undefined;
  return {
    windows: asText(handler[key]),
    extras: {
      handler: omit(handler, [key]),
      spelling: key === "commandWindows" ? spelling : { commandWindows: key },
    },
  };
};

export const dialect: Dialect = {
  facts,
  handlers,
  nullable: true,
  voidsFile: () => true,

  readMatcher(text) {
    if (/^[\w|]+$/.test(text)) return { matcher: { text, names: text.split("|").filter(Boolean) } };
    // Rust's engine has no lookaround or backreference, and Codex skips a group that it cannot
    // compile.
    if (needsBacktracking(text)) return { matcher: { text, names: [] } };
    const pattern = text
      .replace(/^\(\?i\)/, "")
      .replace(
        /\\[Az\\]|\(\?P</g,
        (part) => ({ "\\A": "^", "\\z": "$", "(?P<": "(?<" })[part] ?? part,
      );
    const matcher = patternMatcher(text, pattern, text.startsWith("(?i)") ? "i" : undefined);
    return {
      matcher,
      finding: /\(\?[a-zA-Z-]+[:)]|\\[pP]|\[[^\]]*(\[|&&)/.test(pattern) ? rustOnly : undefined,
    };
  },

  readHandler(raw, fact) {
    const handler = raw as z.infer<typeof handlers.command> & { type: Action["type"] };
    const own =
      handler.type === "command"
        ? ["command"]
        : handler.type === "mcp_tool"
          ? ["server", "tool", "input"]
          : ["prompt"];
    const failClosed = handler.onFailure === "block" || undefined;
    const action = compact(
      Object.fromEntries(["type", ...own].map((field) => [field, raw[field]])),
    ) as Action;
    const extras = {
      handler: omit(raw, ["type", ...own, "timeout", "async", "onFailure", "statusMessage"]),
    };
    return {
      action,
      timeout: typeof handler.timeout === "number" ? Math.max(handler.timeout, 1) : undefined,
      background: (handler.async === true && !alwaysWaits(fact)) || undefined,
      failClosed,
      statusMessage: handler.statusMessage ?? undefined,
      findings: [
        (!facts.handlers.includes(handler.type) || fact?.skips?.includes(handler.type)) &&
          skipped(`${handler.type} handlers here`, "Use a command."),
        failClosed &&
          (handler.async || alwaysWaits(fact)) &&
          skipped("a hook with onFailure that cannot block", 'Remove "onFailure".'),
      ].filter((finding) => typeof finding === "object"),
      extras,
      ...systemFields(action, extras),
    };
  },
};

export function entryFor(hook: HostHook, carries?: number): Entry {
  const { action, windows, timeout, background, failClosed, statusMessage } = hook;
  const fact = eventFact(facts, hook.on);
  return mapEntry(hook, {
    ...action,
    commandWindows: windows,
    timeout: timeout && Math.min(Math.ceil(timeout), fact?.maxTimeout ?? Number.POSITIVE_INFINITY),
    async: background,
    onFailure: failClosed ? "block" : undefined,
    statusMessage,
    // Codex would move context past 2,500 tokens to a file, though each hook's own host took it. 0
    // is no limit.
    additionalContextLimit: carries !== undefined && fact?.can.includes("context") ? 0 : undefined,
  });
}
