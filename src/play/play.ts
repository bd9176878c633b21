// Plays one event against one host's installed hooks, by that host's own rules. It runs the hooks,
// never the call.

import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapters/adapter.ts";
import type { EventFact } from "../adapters/facts.ts";
import { eventOf } from "../adapters/facts.ts";
import { adapters, protocolOf } from "../adapters/index.ts";
import { loadData } from "../bridge/data.ts";
import { disk } from "../bridge/disk.ts";
import { Dispatch } from "../bridge/dispatch.ts";
import type { Job, Trace } from "../bridge/job.ts";
import { jobOf } from "../bridge/job.ts";
import { Memory } from "../bridge/memory.ts";
import { systemWith } from "../bridge/system.ts";
import { ToolCallTranslator } from "../bridge/tool-call-translator.ts";
import { breakdown } from "../bridge/trouble.ts";
import type { EventName, HookEvent } from "../ir/event.ts";
import { isScript } from "../ir/hook.ts";
import type { ToolCall } from "../ir/tool.ts";
import { block, combine, type Verdict } from "../ir/verdict.ts";
import { bridgeFor } from "../translate/store/runtime.ts";
import type { InstalledHook } from "./installed.ts";
import { callsFor, eventOfMove, type Move } from "./moves.ts";

export interface Result {
  host: string;
  /** The tool that the host was taken to use. */
  tool?: string;
  /** `ask` stops the call until the user answers. */
  verdict: "block" | "ask" | "allow";
  reason?: string;
  rewritten?: unknown;
  context?: string;
  milliseconds: number;
  /** Each run of a hook. Those behind the bridge follow its own. */
  runs: Trace[];
  notes: string[];
}

export interface ProjectFolder {
  root: string;
  /** The place on disk of a path in the project or in `~`. */
  locate(path: string): string;
}

/** The test may itself be running inside one of the hosts. */
function forgetHosts(): void {
  for (const { facts } of adapters)
    for (const name of Object.keys(facts.process.variables)) delete process.env[name];
}

/** A host refuses a rewrite that leaves its tool without its main argument. */
function checked(verdict: Verdict, job: Job, call?: ToolCall): Verdict {
  try {
    if (verdict.args && call)
      new ToolCallTranslator(
        job.host,
        call,
        { cwd: job.root, root: job.root },
        false,
      ).withArguments(verdict.args);
    return verdict;
  } catch (error) {
    return block(`A hook's rewrite is not valid: ${(error as Error).message}`);
  }
}

async function verdictOf(
  { facts, modules }: Adapter,
  due: InstalledHook[],
  event: EventName,
  hookEvent: HookEvent,
  { root, locate }: ProjectFolder,
  runs: Trace[],
): Promise<Verdict> {
  const watch = (trace: Trace): void => void runs.push(trace);
  // Each hook's protocol has already limited its verdict to what the host does.
  const fact: EventFact = {
    key: event,
    event,
    can: ["block", "ask", "allow", "rewrite", "context", "halt"],
  };
  const embedded = due.flatMap(({ hook, data }) => (modules && data ? { hook, data } : []));
  const hooks = due.filter(({ data }) => !(modules && data)).map(({ hook }) => hook);
  const compiled = hooks.map(
    ({ action }) =>
      action.type === "module" &&
      modules?.compile(action.path, (path) =>
        existsSync(locate(path)) ? disk.read(locate(path)) : undefined,
      ),
  );
  const system = systemWith(protocolOf);
  const job: Job = {
    id: "test",
    playsHost: true,
    host: facts,
    fact,
    hooks,
    root,
    base: root,
    home: system.home,
    system,
    modules: Object.assign({}, ...compiled.filter(Boolean)),
    watch,
  };
  const attempt = (served: EventFact, run: () => Promise<Verdict>): Promise<Verdict> =>
    run().catch((error) => breakdown(error, served));
  const verdicts = await Promise.all([
    attempt(fact, () => new Dispatch(job, hookEvent).run()),
    ...embedded.map(({ hook, data }) => {
      const offered = eventOf(hook, facts) ?? fact;
      return attempt(offered, async () => {
        if (!existsSync(locate(bridgeFor(data.path))))
          throw new Error(".hookport/bridge.cjs is missing");
        const call = { host: facts.id, on: offered.key, data: locate(data.path) };
        const loaded = loadData(call.data, undefined, data.content);
        return new Dispatch(
          { ...jobOf(call, loaded, offered, system), root, watch },
          hookEvent,
        ).run();
      });
    }),
  ]);
  return checked(
    { ...combine(verdicts), args: verdicts.findLast(({ args }) => args)?.args },
    job,
    hookEvent.call,
  );
}

export async function play(
  adapter: Adapter,
  installed: InstalledHook[],
  move: Move,
  folders: ProjectFolder,
): Promise<Result[]> {
  const { facts } = adapter;
  const event = eventOfMove(move);
  const onEvent = installed.filter(({ hook }) => eventOf(hook, facts)?.event === event);
  const due = onEvent.filter(({ hook }) => isScript(hook.action) && !hook.run.background);
  const notes = onEvent
    .filter((each) => !due.includes(each))
    .map(
      ({ hook }) =>
        `${hook.name} was not run: it ${hook.run.background ? "is a background hook" : "needs the host's model or MCP server"}`,
    );
  const calls = event === "before-tool" ? callsFor(facts, move, folders.root) : [undefined];
  forgetHosts();

  const results: Result[] = [];
  for (const call of calls) {
    const folder = mkdtempSync(join(tmpdir(), "hookport-trace-"));
    const session = randomUUID();
    const runs = [] as Trace[];
    const start = Date.now();
    process.env.HOOKPORT_TRACE = join(folder, "trace");
    try {
      const hookEvent = { session, cwd: folders.root, call, text: move.prompt, cause: "startup" };
      const { decision, reason, halt, args, context } = await verdictOf(
        adapter,
        due,
        event,
        hookEvent,
        folders,
        runs,
      );
      const inner = disk
        .read(join(folder, "trace"))
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line) as Trace);
      const isHalted = halt !== undefined && event === "prompt";
      const verdict =
        decision === "block" || isHalted ? "block" : decision === "ask" ? "ask" : "allow";
      results.push({
        host: facts.id,
        tool: call?.name,
        verdict,
        reason: reason ?? halt,
        rewritten: args,
        context,
        milliseconds: Date.now() - start,
        runs: [...runs, ...inner],
        notes,
      });
    } finally {
      rmSync(folder, { recursive: true, force: true });
      new Memory(session, systemWith(protocolOf)).forget();
    }
  }
  return results;
}
