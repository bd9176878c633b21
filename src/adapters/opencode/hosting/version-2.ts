// hookport's plugin for OpenCode 2: a setup function that registers hooks.
import { homedir } from "node:os";
import { asFields, asText } from "../../../formats/values.ts";
import type { Fields } from "../../../ir/json.ts";
import type { ToolResult } from "../../../ir/tool.ts";
import type { Serve } from "../../protocol.ts";
import { textOf } from "../../shared/calls.ts";
import { toVersion1, toVersion2, version1Name } from "../lines.ts";
import { type Call, type SessionInfo, Sessions } from "./sessions.ts";

interface CallbackEvent {
  sessionID: string;
  id: string;
  tool: string;
  input: Fields;
  result?: { output?: unknown; content?: unknown; metadata?: { exit?: number } };
  error?: { message?: string };
  prompt: { text: string };
  system: { type: "text"; text: string }[];
}

type Domain = { hook(name: string, callback: (event: CallbackEvent) => unknown): Promise<unknown> };

interface Context {
  location: { directory: string };
  tool?: Domain;
  session: Domain & {
    get(request: object): Promise<SessionInfo>;
    context(request: object): Promise<{ content?: { type: string }[] }[]>;
    synthetic(request: object): Promise<unknown>;
  };
  mcp: { list(): Promise<{ data: { name: string }[] }> };
  event: { subscribe(): AsyncIterable<{ type: string; data?: Fields }> };
}

/** Version 2's file tools expand `~/`, but only after hooks have seen the path. */
function withHome({ tool, args }: Omit<Call, "id">): Omit<Call, "id"> {
  const isFileTool = ["read", "write", "edit"].includes(tool);
  const [name, tilde] = isFileTool
    ? ["filePath", /^~(?=\/)/]
    : ["patchText", /(?<=^[ \t]*\*\*\* (?:\w+ File|Move to): *)~(?=\/)/gm];
  const text = isFileTool || tool === "apply_patch" ? asText(args[name]) : undefined;
  return text === undefined
    ? { tool, args }
    : { tool, args: { ...args, [name]: text.replace(tilde, () => homedir()) } };
}

const callOf = ({ id, tool, input }: CallbackEvent): Call => ({
  id,
  ...withHome(toVersion1({ tool, args: asFields(input) })),
});
const textPart = (text: string): { type: "text"; text: string } => ({ type: "text", text });

function resultOf({ result, error }: CallbackEvent): ToolResult {
  if (!result) return { outcome: "error", text: error?.message ?? "" };
  const exitCode = result.metadata?.exit;
  const printed =
    exitCode === undefined
      ? undefined
      : asText(asFields(result.output).output)?.replace(/^\(no output\)$/, "");
  return {
    outcome: exitCode ? "nonzero" : "success",
    exitCode,
    text: printed ?? textOf(result.content),
  };
}

async function followEvents(context: Context, sessions: Sessions): Promise<void> {
  for await (const { type, data: { sessionID, action } = {} } of context.event.subscribe()) {
    if (typeof sessionID !== "string") continue;
    if (type === "session.compaction.ended") sessions.track(sessions.of(sessionID).afterCompact());
    if (type === "session.deleted") sessions.track(sessions.end(sessionID));
    if (type === "permission.asked")
      sessions.track(
        sessions
          .of(sessionID)
          .notify("permission_prompt", `OpenCode needs your permission to use ${action}`),
      );
  }
}

export const version2 = (serve: Serve) => async (context: Context) => {
  // Version 1 calls this too.
  if (!context.tool) return undefined;
  const sessions = new Sessions(serve, {
    directory: context.location.directory,
    takesPosixPaths: true,
    info: (sessionID) => context.session.get({ sessionID }),
    servers: () =>
      context.mcp.list().then(
        ({ data }) => data.map(({ name }) => name),
        () => [],
      ),
    tell: (message) => console.error(message),
  });
  const passed = new Set<string>();

  // `execute` runs code whose own tool calls each come here again.
  await context.tool.hook("execute.before", async (event) => {
    if (event.tool === "execute") return;
    const args = await sessions.of(event.sessionID).beforeTool(callOf(event));
    passed.add(event.id);
    if (args)
      event.input = JSON.parse(
        JSON.stringify(toVersion2({ tool: version1Name(event.tool), args }).args),
      );
  });
  await context.tool.hook("execute.after", async (event) => {
    if (event.tool === "execute") passed.delete(event.id);
    if (!passed.has(event.id)) return;
    const session = sessions.of(event.sessionID);
    const replacement = await session.afterTool(callOf(event), resultOf(event));
    if (!event.result) return;
    // An MCP result goes to the model's code, not to the model, so its feedback waits for the next
    // request.
    const isMcp = callOf(event).tool.replace("apply_patch", "").includes("_");
    event.result = extended(
      replaced(event.result, replacement),
      isMcp ? undefined : session.drain(),
    );
  });
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await sessions.of(sessionID).prompt(prompt.text);
    if (text) prompt.text += `\n\n${text}`;
  });
  await context.session.hook("context", ({ sessionID, system }) => {
    const session = sessions.of(sessionID);
    for (const text of [...session.standing, session.drain()])
      if (text) system.push(textPart(text));
  });
  await context.session.hook("compaction", async ({ sessionID, system }) => {
    const instructions = await sessions.of(sessionID).beforeCompact();
    if (instructions) system.push(textPart(instructions));
  });
  await context.session.hook("experimental.idle", async ({ sessionID }) => {
    const session = sessions.of(sessionID);
    const messages = await context.session.context({ sessionID });
    session.lastText = textOf(messages.at(-1)?.content?.filter(({ type }) => type === "text"));
    const text = await session.idle();
    if (text === undefined) return;
    await session.prompt();
    await context.session.synthetic({ sessionID, text });
  });
  followEvents(context, sessions).catch(() => {});
  return async () => {
    await sessions.settle();
    await sessions.end();
  };
};

type Result = NonNullable<CallbackEvent["result"]>;

function replaced(result: Result, text?: string): Result {
  if (text === undefined) return result;
  return {
    ...result,
    content: [textPart(text)],
    output: typeof result.output === "string" ? text : result.output,
  };
}

function extended(result: Result, text?: string): Result {
  if (!text) return result;
  return { ...result, content: [...[result.content ?? []].flat(), textPart(text)] };
}
