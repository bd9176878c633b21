// Hooks that outlive the bridge. Each leaves its answer in the session's memory, where a later call
// finds it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { eventOf } from "../adapters/facts.ts";
import { tryParseJson } from "../formats/values.ts";
import type { Hook } from "../ir/hook.ts";
import type { Verdict } from "../ir/verdict.ts";
import type { Launch } from "./launch.ts";
import type { Memory } from "./memory.ts";
import type { System } from "./system.ts";

/** `.done` holds the exit status, and appears in one step. */
const RUN = `job=$1 limit=$2; shift 2
exec <"$job.in"; rm "$job.in"
[ -z "$limit" ] || { (trap 'kill $!; exit' TERM; sleep "$limit" & wait; rm "$job".*; kill -9 0) & watchdog=$!; }
"$@" >"$job.out" 2>"$job.err"; echo $? >"$job.status"; mv "$job.status" "$job.done"
[ -z "$limit" ] || kill $watchdog`;

/** Without a job, it only keeps the script's output open. */
const DRAIN = `job=$1; [ -n "$job" ] || exec cat >/dev/null
cat >>"$job.out"; : >"$job.done"`;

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

function detach(
  script: string,
  args: string[],
  { cwd, env }: Partial<Launch>,
  input: Readable | "ignore" = "ignore",
): void {
  spawn("/bin/sh", ["-c", script, "hookport", ...args], {
    cwd,
    env,
    detached: true,
    stdio: [input, "ignore", "ignore"],
  })
    .on("error", () => {})
    .unref();
}

export function startJob(
  memory: Memory,
  hook: Hook,
  launch: Launch,
  input: string,
  timeout: number,
): void {
  const job = newJob(memory, hook, { in: input });
  if (job)
    detach(
      RUN,
      [job, Number.isFinite(timeout) ? String(Math.ceil(timeout)) : "", ...launch.argv],
      launch,
    );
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
  detach(DRAIN, [newJob(memory, hook, { out: printed }) ?? ""], {}, child.stdout);
  detach(DRAIN, [], {}, child.stderr);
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
