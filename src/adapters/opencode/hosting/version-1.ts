// hookport's plugin for OpenCode 1: a factory that returns callbacks.
import { asFields, asText } from "../../../formats/values.ts";
import type { Fields } from "../../../ir/json.ts";
import type { ToolResult } from "../../../ir/tool.ts";
import type { Serve } from "../../protocol.ts";
import { textOf } from "../../shared/calls.ts";
import { type Line, type Session, type SessionInfo, Sessions } from "./sessions.ts";

type Part = { type: string; text?: string; synthetic?: boolean } & Fields;
type ToolInput = { tool: string; sessionID: string; callID: string; args: Fields };
type ToolOutput = { output?: string; content?: unknown[]; metadata?: { exit?: number | null } };

interface Client {
  session: {
    get(request: object): Promise<{ data?: SessionInfo }>;
    prompt(request: object): Promise<{ data?: { parts?: Part[] } }>;
  };
  tui: { showToast(request: object): Promise<unknown> };
}

/**
 * `opencode run` exits at the first idle moment. It waits only for `dispose`, so the agent is sent
 * back from there.
 */
const isOneShot = (): boolean =>
  process.argv.some(
    (word, at) =>
      at > 1 && word === "run" && !/^--(agent|prompt)$/.test(process.argv[at - 1] ?? ""),
  );

function resultOf({ output, content, metadata }: ToolOutput): ToolResult {
  const exitCode = metadata?.exit ?? undefined;
  return {
    outcome: exitCode ? "nonzero" : "success",
    exitCode,
    text: output ?? textOf(content),
    blocks: content,
  };
}

class Plugin {
  private readonly sessions: Sessions;
  private readonly owed: [Session, string][] = [];
  /** Calls that passed the guards and have not ended. */
  private readonly running = new Set<string>();
  private readonly settings = new Map<string, Fields>();
  private servers: string[] = [];

  constructor(
    serve: Serve,
    private readonly client: Client,
    directory: string,
  ) {
    const line: Line = {
      directory,
      info: async (id) => (await client.session.get({ path: { id } })).data,
      servers: () => this.servers,
      tell: (message) =>
        isOneShot()
          ? console.error(message)
          : void client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {}),
    };
    this.sessions = new Sessions(serve, line);
  }

  /** With the turn's own agent and model: a plan-mode session must not go on as another agent. */
  private async sendBack({ id }: Session, text: string): Promise<string> {
    const { data } = await this.client.session.prompt({
      path: { id },
      body: { ...this.settings.get(id), parts: [{ type: "text", text, synthetic: true }] },
    });
    return textOf(data?.parts?.filter(({ type }) => type === "text"));
  }

  private async idle(session: Session): Promise<void> {
    const reason = await session.idle();
    if (reason !== undefined && isOneShot()) this.owed.push([session, reason]);
    else if (reason !== undefined) await this.sendBack(session, reason);
  }

  private async event(type: string, { sessionID, part, permission }: Fields): Promise<void> {
    if (typeof sessionID !== "string") return;
    const session = (): Session => this.sessions.of(sessionID);
    if (type === "session.idle") await this.idle(session());
    if (type === "session.error") session().failed = true;
    if (type === "session.compacted") await session().afterCompact();
    if (type === "session.deleted") await this.sessions.end(sessionID);
    if (type === "permission.asked")
      await session().notify(
        "permission_prompt",
        `OpenCode needs your permission to use ${permission}`,
      );
    // A tool that fails never reaches `tool.execute.after`.
    const { tool, callID, state } = asFields(part);
    const { status, input, error } = asFields(state);
    if (status === "error" && this.running.delete(String(callID))) {
      await session().afterTool(
        { id: String(callID), tool: String(tool), args: asFields(input) },
        { outcome: "error", text: asText(error) ?? "" },
      );
    }
  }

  private async dispose(): Promise<void> {
    for (await this.sessions.settle(); this.owed.length > 0; await this.sessions.settle()) {
      for (const [session, reason] of this.owed.splice(0)) {
        const reply = await this.sendBack(session, reason);
        if (!process.argv.some((word) => word.startsWith("--format"))) console.log(reply);
        await this.idle(session);
      }
    }
    await this.sessions.end();
  }

  callbacks(): object {
    const { sessions } = this;
    return {
      config: ({ mcp }: Fields) => {
        this.servers = Object.keys(asFields(mcp));
      },
      "chat.message": async (
        { sessionID }: { sessionID: string },
        { message, parts }: { message: Fields; parts: Part[] },
      ) => {
        const isSynthetic = parts.length > 0 && parts.every(({ synthetic }) => synthetic);
        this.settings.set(sessionID, { agent: message.agent, model: message.model });
        const text = await sessions
          .of(sessionID)
          .prompt(isSynthetic ? undefined : textOf(parts.filter(({ synthetic }) => !synthetic)));
        const id = `${parts.at(-1)?.id ?? "prt_"}${Math.random().toString(36).slice(2, 8)}`;
        if (text)
          parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      },
      "experimental.chat.system.transform": (
        { sessionID }: { sessionID?: string },
        { system }: { system: string[] },
      ) => {
        const session = sessionID ? sessions.of(sessionID) : undefined;
        for (const text of [...(session?.standing ?? []), session?.drain()])
          if (text) system.push(text);
      },
      "tool.execute.before": async (
        { tool, sessionID, callID }: ToolInput,
        { args }: { args: Fields },
      ) => {
        const rewritten = await sessions
          .of(sessionID)
          .beforeTool({ id: callID, tool, args: { ...args } });
        this.running.add(callID);
        if (!rewritten) return;
        // The host keeps its own reference to the arguments.
        for (const name of Object.keys(args)) delete args[name];
        Object.assign(args, JSON.parse(JSON.stringify(rewritten)));
      },
      "tool.execute.after": async (
        { tool, sessionID, callID, args }: ToolInput,
        result: ToolOutput = {},
      ) => {
        this.running.delete(callID);
        const session = sessions.of(sessionID);
        const replacement = await session.afterTool({ id: callID, tool, args }, resultOf(result));
        const feedback = session.drain();
        if (replacement !== undefined)
          Object.assign(
            result,
            result.content
              ? { content: [{ type: "text", text: replacement }] }
              : { output: replacement },
          );
        if (feedback && result.content) result.content.push({ type: "text", text: feedback });
        else if (feedback) result.output += `\n\n${feedback}`;
      },
      "experimental.text.complete": (
        { sessionID }: { sessionID: string },
        { text }: { text: string },
      ) => {
        Object.assign(sessions.of(sessionID), { lastText: text, failed: false });
      },
      "experimental.session.compacting": async (
        { sessionID }: { sessionID: string },
        { context }: { context: string[] },
      ) => {
        const instructions = await sessions.of(sessionID).beforeCompact();
        if (instructions) context.push(instructions);
      },
      event: ({ event }: { event: { type: string; properties?: Fields } }) =>
        sessions.track(this.event(event.type, event.properties ?? {})),
      dispose: () => this.dispose(),
    };
  }
}

/**
 * A prompt from `dispose` makes the host call the factory again, and the turn must go on where it
 * was.
 */
export function version1(serve: Serve): (input: { client: Client; directory: string }) => object {
  const plugins = new Map<string, Plugin>();
  return ({ client, directory }) => {
    const plugin = (isOneShot() && plugins.get(directory)) || new Plugin(serve, client, directory);
    plugins.set(directory, plugin);
    return plugin.callbacks();
  };
}
