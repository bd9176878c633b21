// Hooks that outlive the bridge. Each leaves its answer in the session's memory, where a later call
// finds it.

import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { eventOf } from "../adapters/facts.ts";
import { tryParseJson } from "../formats/values.ts";
import type { Hook } from "../ir/hook.ts";
import type { Verdict } from "../ir/verdict.ts";
import { milliseconds } from "./command.ts";
import { detach, drain, supervise } from "./detached.ts";
import type { Launch } from "./launch.ts";
import type { Memory } from "./memory.ts";
import type { System } from "./system.ts";

const PREFIX = "late.";
let started = 0;

/** Returns the path that the job's files start with, if they can be written. */
function newJob(memory: Memory, hook: Hook, files: Record<string, string>): string | undefined {
  const job = `${PREFIX}${Date.now()}.${process.pid}.${started++}`;
  for (const [ending, text] of Object.entries(files))
    if (!memory.put(`${job}.${ending}`, text)) return undefined;
  const kept: Hook = { ...hook, run: { background: true } };
  return memory.put(`${job}.hook`, JSON.stringify(kept))?.replace(/\.hook$/, "");
}

export function startJob(
  memory: Memory,
  hook: Hook,
  launch: Launch,
  input: string,
  timeout: number,
): void {
  const job = newJob(memory, hook, { in: input });
  const { argv, options } = launch;
  const limit = Number.isFinite(timeout) ? milliseconds(timeout) : undefined;
  if (job) detach(supervise, { argv, options, job, milliseconds: limit }, launch);
}

/**
 * Lets a running script go on without the bridge. It would die at its next write if nobody read its
 * output.
 */
export function adoptJob(
  memory: Memory,
  hook: Hook,
  child: ChildProcessWithoutNullStreams,
  printed: string,
): void {
  const job = newJob(memory, hook, { out: printed });
  detach(drain, { job }, {}, [child.stdout, "ignore", "ignore"]);
  detach(drain, {}, {}, [child.stderr, "ignore", "ignore"]);
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
}

/** The same, from a process that stays. Bun cannot hand a pipe on to another child. */
export function followJob(
  memory: Memory,
  hook: Hook,
  child: ChildProcessWithoutNullStreams,
  printed: string,
): void {
  const chunks: Buffer[] = [Buffer.from(printed)];
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  child.stdout.on("end", () =>
    newJob(memory, hook, { out: Buffer.concat(chunks).toString(), done: "" }),
  );
  child.unref();
}

/** What the jobs that have ended since the last call have to tell. */
export function lateVerdicts(memory: Memory, { protocolOf }: System): Verdict[] {
  const jobs = memory
    .names(PREFIX)
    .flatMap((name) => (name.endsWith(".done") ? name.replace(/done$/, "") : []));
  return jobs.flatMap((job) => {
    const [stored = "", status, stdout = "", stderr = ""] = ["hook", "done", "out", "err"].map(
      (ending) => memory.take(job + ending),
    );
    // Another call may have been quicker.
    const hook = tryParseJson(stored) as Hook | undefined;
    const protocol = hook && protocolOf(hook.protocol);
    const fact = protocol && eventOf(hook, protocol.facts);
    if (!fact) return [];
    const { context, message } = protocol.decodeVerdict(
      { status: Number(status), stdout, stderr },
      { fact, hook },
    );
    return { context, message };
  });
}
