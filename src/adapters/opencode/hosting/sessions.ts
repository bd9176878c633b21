// Turns what either release line tells a plugin into the events that hookport offers.
import type { HookEvent } from "../../../ir/event.ts";
import type { Fields } from "../../../ir/json.ts";
import type { ToolResult } from "../../../ir/tool.ts";
import { joinTexts, type Verdict } from "../../../ir/verdict.ts";
import type { Serve } from "../../protocol.ts";

export interface SessionInfo {
  parentID?: string;
  agent?: string;
  tokens?: { input?: number; output?: number };
}

/** What a release line has to supply. */
export interface Line {
  directory: string;
  /** On Windows its tools take `/c/a` for `C:\a`. */
  takesPosixPaths?: boolean;
  info(session: string): Promise<SessionInfo | undefined>;
  servers(): Promise<string[]> | string[];
  tell(message: string): void;
}

export interface Call {
  id: string;
  tool: string;
  args: Fields;
}

export class Session {
  /** Added to every model request, since a system prompt is not kept. */
  readonly standing = new Set<string>();
  lastText = "";
  /** The turn ended with an error or an interruption, which is no stop. */
  failed = false;
  private pending: string[] = [];
  private started?: Promise<void>;
  private isInTurn = false;
  private continued = false;
  private worked = false;
  private compaction = "auto";
  private info?: Promise<SessionInfo | undefined>;

  constructor(
    readonly id: string,
    private readonly sessions: Sessions,
  ) {}

  private about(): Promise<SessionInfo | undefined> {
    this.info ??= this.sessions.line.info(this.id).catch(() => undefined);
    return this.info;
  }

  private async fire(key: string, details: Partial<HookEvent> & { tool?: Call }): Promise<Verdict> {
    const { line, serve } = this.sessions;
    const { parentID, agent = "" } = (await this.about()) ?? {};
    const servers = details.tool?.tool.includes("_") ? await line.servers() : [];
    const verdict = await serve(key, {
      session: parentID ?? this.id,
      cwd: line.directory,
      agent: parentID && { id: this.id, type: agent },
      servers,
      takesPosixPaths: line.takesPosixPaths,
      ...details,
    });
    if (verdict.message) line.tell(verdict.message);
    return verdict;
  }

  private async start(cause?: string): Promise<void> {
    const { parentID, tokens } = (await this.about()) ?? {};
    const { context } = await this.fire(parentID ? "subagent-start" : "session-start", {
      cause: cause ?? (tokens?.input || tokens?.output ? "resume" : "startup"),
    });
    if (context) this.standing.add(context);
  }

  /** Context that has not reached the model yet. */
  drain(): string | undefined {
    return joinTexts(...this.pending.splice(0));
  }

  /** Throws if a hook refuses the prompt. Without `text`, a plugin has sent the agent back. */
  async prompt(text?: string): Promise<string | undefined> {
    this.started ??= this.start();
    await this.started;
    const verdict = text === undefined ? {} : await this.fire("prompt", { text });
    if (verdict.decision === "block") {
      // The host shows only a generic error.
      this.sessions.line.tell(verdict.reason ?? "");
      throw new Error(verdict.reason);
    }
    this.isInTurn = true;
    this.failed = false;
    this.continued = text === undefined;
    this.worked = false;
    return verdict.context;
  }

  /** Throws if a hook refuses the call. Returns its new arguments, if any. */
  async beforeTool(tool: Call): Promise<Fields | undefined> {
    this.worked = true;
    const { decision, reason, context, args } = await this.fire("before-tool", { tool });
    if (decision === "block") throw new Error(joinTexts(reason, context));
    if (context) this.pending.push(context);
    return args;
  }

  /** Returns what replaces the result, if anything. Feedback waits in `drain`. */
  async afterTool(tool: Call, result: ToolResult): Promise<string | undefined> {
    const { context, output } = await this.fire("after-tool", { tool, result });
    if (context) this.pending.push(context);
    return output;
  }

  /**
   * Returns the reason to go on, if a hook gives one. The hosts may report one idle moment twice.
   */
  async idle(): Promise<string | undefined> {
    if (!this.isInTurn) return undefined;
    this.isInTurn = false;
    const isRoot = !(await this.about())?.parentID;
    const { lastText: text, continued, worked } = this;
    const verdict = this.failed
      ? {}
      : await this.fire(isRoot ? "stop" : "subagent-stop", { text, continued, worked });
    if (isRoot && verdict.decision === "block") return verdict.reason;
    if (isRoot) await this.notify("idle_prompt", "OpenCode is waiting for your input");
    return undefined;
  }

  async notify(cause: string, text: string): Promise<void> {
    await this.fire("notification", { cause, text });
  }

  /**
   * No flag tells the two kinds apart, but only an automatic compaction comes in the middle of a
   * turn.
   */
  async beforeCompact(): Promise<string | undefined> {
    this.compaction = this.isInTurn ? "auto" : "manual";
    return (await this.fire("before-compact", { cause: this.compaction })).context;
  }

  async afterCompact(): Promise<void> {
    await this.fire("after-compact", { cause: this.compaction, text: this.lastText });
    if (!(await this.about())?.parentID) await this.start("compact");
  }

  async end(): Promise<void> {
    if (this.started && !(await this.about())?.parentID)
      await this.fire("session-end", { cause: "other" });
  }
}

export class Sessions {
  private readonly all = new Map<string, Session>();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    readonly serve: Serve,
    public line: Line,
  ) {}

  of(id: string): Session {
    const session = this.all.get(id) ?? new Session(id, this);
    this.all.set(id, session);
    return session;
  }

  /** Work that the host does not wait for. */
  track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: Error) => this.line.tell(`hookport: ${error.message}`))
      .finally(() => this.running.delete(tracked));
    this.running.add(tracked);
  }

  async settle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  async end(id?: string): Promise<void> {
    for (const session of [...this.all.values()].filter((each) => (id ?? each.id) === each.id)) {
      this.all.delete(session.id);
      await session.end();
    }
  }
}
