// Background hooks in an entry that the host waits for: they outlive the bridge, and a later call collects their answers.
import { spawn } from "node:child_process";
import type { Launch } from "./launch.ts";
import type { Memory } from "./memory.ts";

const JOB = `job=$1 limit=$2; shift 2
exec <"$job.in"; rm "$job.in"
[ -z "$limit" ] || { (trap 'kill $!; exit' TERM; sleep "$limit" & wait; rm "$job.out"; kill -9 0) & watchdog=$!; }
if "$@" >"$job.out" && [ -s "$job.out" ]; then mv "$job.out" "$job.done"; else rm "$job.out"; fi
[ -z "$limit" ] || kill $watchdog`;

let started = 0;

export function startJob(memory: Memory, label: string, { argv, cwd, env }: Launch, input: string, timeout: number): void {
  const job = memory.put(`${label}.${Date.now()}.${process.pid}.${started++}.in`, input)?.replace(/\.in$/, "");
  if (!job) return;
  const limit = Number.isFinite(timeout) ? String(Math.ceil(timeout)) : "";
  spawn("/bin/sh", ["-c", JOB, "hookport", job, limit, ...argv], { cwd, env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

/** The output of the jobs that have finished since the last call. */
export function finishedJobs(memory: Memory, label: string): string[] {
  return memory
    .names(`${label}.`)
    .filter((name) => name.endsWith(".done"))
    .map((name) => memory.take(name));
}
