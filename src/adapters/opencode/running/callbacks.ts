// The arguments that OpenCode gives each callback, and what the callback's changes to them mean.

import { asFields, asList, asText, tryParseJson } from "../../../formats/values.ts";
import type { HookEvent } from "../../../ir/event.ts";
import type { Fields } from "../../../ir/json.ts";
import type { ToolCall } from "../../../ir/tool.ts";
import { block, joinTexts, type Verdict } from "../../../ir/verdict.ts";
import type { Protocol } from "../../protocol.ts";
import { textOf } from "../../shared/calls.ts";
import { toVersion1, toVersion2 } from "../lines.ts";
import type { CallbackResult } from "./runner.ts";

function eventProperties(type: string, { session: sessionID, call, cwd, text }: HookEvent): Fields {
  const own: Record<string, Fields> = {
    "session.created": { info: { id: sessionID, directory: cwd } },
    "session.deleted": { info: { id: sessionID, directory: cwd } },
    "session.status": { status: { type: "idle" } },
    "permission.asked": { permission: "", patterns: [], metadata: { message: text } },
  };
  return type === "file.edited" ? { file: call?.input.path } : { sessionID, ...own[type] };
}

function parametersOf(key: string, hookEvent: HookEvent, root: string): Fields[] {
  const { session: sessionID, call, result, text = "" } = hookEvent;
  const [, isVersion2, type] = /^(ctx\.)?event:(.*)/.exec(key) ?? [];
  if (type)
    return [
      isVersion2
        ? { type, data: { sessionID } }
        : { event: { type, properties: eventProperties(type, hookEvent) } },
    ];

  const tool = call?.name ?? "";
  const args = {
    ...call?.args,
    ...(call?.kind === "shell" && hookEvent.cwd !== root && { workdir: hookEvent.cwd }),
  };
  const id = call?.id ?? "";
  const renamed = toVersion2({ tool, args });
  const event = {
    tool: renamed.tool,
    input: renamed.args,
    sessionID,
    id,
    agent: "build",
    messageID: "",
  };
  const content = [{ type: "text", text: result?.text }];
  const metadata = { exit: result?.exitCode };
  const ending =
    result?.outcome === "error"
      ? { status: "error", error: { message: result.text } }
      : { status: "completed", result: { content, metadata } };
  const parameters: Record<string, Fields[]> = {
    "tool.execute.before": [{ tool, sessionID, callID: id }, { args }],
    "tool.execute.after": [
      { tool, sessionID, callID: id, args },
      call?.kind === "mcp" ? { content } : { title: "", output: result?.text, metadata },
    ],
    "chat.message": [
      { sessionID },
      {
        message: { id: "msg_0", role: "user", sessionID },
        parts: [{ id: "prt_0", sessionID, messageID: "msg_0", type: "text", text }],
      },
    ],
    "experimental.chat.system.transform": [
      { sessionID, model: { id: hookEvent.model } },
      { system: [] },
    ],
    "experimental.session.compacting": [{ sessionID }, { context: [] }],
    "ctx.tool.execute.before": [event],
    "ctx.tool.execute.after": [{ ...event, ...ending }],
    "ctx.session.prompt": [{ sessionID, messageID: "", prompt: { text, files: [] } }],
    "ctx.session.context": [{ sessionID, system: [] }],
    "ctx.session.experimental.idle": [{ sessionID, background: [] }],
  };
  return parameters[key] ?? [];
}

export const encodeEvent: Protocol["encodeEvent"] = (hookEvent, { fact, root }) => {
  const { result, cause } = hookEvent;
  if (
    (result && !fact.outcomes?.includes(result.outcome)) ||
    (fact.key === "event:session.created" && cause !== "startup")
  )
    return undefined;
  return { parameters: parametersOf(fact.key, hookEvent, root) };
};

/** What was added around a text, or nothing if the text itself was changed. */
const addedTo = (original: string, now: string): string | undefined =>
  now.includes(original) ? now.replace(original, () => "\n").trim() : undefined;

function changedArguments(args: Fields, cwd: string, call?: ToolCall): Verdict {
  // The callback was given this folder, which the call itself does not name.
  if (args.workdir === cwd && !call?.args.workdir) delete args.workdir;
  return JSON.stringify(args) === JSON.stringify(call?.args) ? {} : { args };
}

function changedResult(original: string, now: string): Verdict {
  const context = addedTo(original, now);
  return context === undefined ? { output: now } : { context };
}

function changedPrompt(original: string, now: string, system?: string): Verdict {
  const context = addedTo(original, now);
  return context === undefined
    ? block("A plugin rewrote this prompt, which only OpenCode can apply")
    : { context: joinTexts(context, system) };
}

function changes(
  key: string,
  event: string | undefined,
  { after: [first = {}, second = {}], synthetic }: CallbackResult,
  { call, result, cwd, text = "" }: HookEvent,
): Verdict {
  const isVersion2 = key.startsWith("ctx.");
  if (event === "before-tool") {
    const args = isVersion2
      ? toVersion1({ tool: String(first.tool), args: asFields(first.input) }).args
      : asFields(second.args);
    return changedArguments(args, cwd, call);
  }
  if (event === "after-tool") {
    const now = isVersion2
      ? (asFields(first.result).content ?? result?.text)
      : (second.output ?? second.content);
    return changedResult(result?.text ?? "", textOf(now));
  }
  if (event === "prompt") {
    const now = isVersion2 ? String(asFields(first.prompt).text) : textOf(second.parts);
    return changedPrompt(text, now, asText(asFields(second.message).system));
  }
  if (synthetic) return block(synthetic);
  return {
    context: joinTexts(
      textOf(first.system),
      ...[...asList(second.system), ...asList(second.context), second.prompt].map(asText),
    ),
  };
}

export const decodeVerdict: Protocol["decodeVerdict"] = (
  { stdout },
  { fact: { key, event, can }, hook, hookEvent },
) => {
  const outcome = tryParseJson(stdout) as CallbackResult;
  const { thrown } = outcome;
  const message = joinTexts(...outcome.toasts);
  if (thrown === undefined)
    return { ...(can.length > 0 && hookEvent && changes(key, event, outcome, hookEvent)), message };
  if (event === "before-tool" || event === "prompt")
    return { ...block(thrown || `Blocked by ${hook.name}`), message };
  return can.includes("replace")
    ? { output: thrown, message }
    : { message: joinTexts(message, `Hook ${hook.name} failed: ${thrown}`) };
};
