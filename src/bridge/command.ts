import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  spawn,
  spawnSync,
} from "node:child_process";
import type { Readable } from "node:stream";
import type { Reply } from "../adapters/protocol.ts";
import type { Launch } from "./launch.ts";
import { killTree } from "./platform.ts";
import { shortageIn } from "./trouble.ts";

const MAX_OUTPUT = 64 * 2 ** 20;
/** A longer delay overflows Node's timers, which then fire at once. */
export const milliseconds = (seconds: number): number => Math.min(seconds * 1000, 2 ** 31 - 1);

/** The scripts that have not ended. */
const running = new Map<ChildProcess, Promise<unknown>>();

export function killRunning(): void {
  for (const child of running.keys()) killTree(child, spawnSync);
}

function collect(stream: Readable): { text(): string; isCut(): boolean } {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_OUTPUT) chunks.push(chunk);
  });
  return { text: () => Buffer.concat(chunks).toString(), isCut: () => size > MAX_OUTPUT };
}

export interface Waiting {
  /**
   * Milliseconds to wait for the output of a script's children, once it has ended. Without it,
   * until the timeout.
   */
  outputWaitMs?: number;
  /** Is shown the script's first output, and returns whether it has taken the script over. */
  takeOver?(child: ChildProcessWithoutNullStreams, printed: string): boolean;
}

function replyOf(
  child: ChildProcessWithoutNullStreams,
  timeout: number,
  { outputWaitMs, takeOver }: Waiting,
): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const stdout = collect(child.stdout);
    const stderr = collect(child.stderr);
    const finish = (
      failure = child.signalCode ? `it was ended by ${child.signalCode}` : undefined,
      timedOut = false,
    ): void => {
      clearTimeout(timer);
      running.delete(child);
      const reply = {
        status: child.exitCode ?? 1,
        stdout: stdout.text(),
        stderr: stderr.text(),
        failure,
        timedOut,
      };
      if (stdout.isCut() && /^\s*\{/.test(reply.stdout))
        reject(new Error("a hook's answer is longer than 64 MB"));
      else resolve(reply);
    };
    let timer = setTimeout(() => {
      killTree(child, spawnSync);
      finish(`it timed out after ${timeout} s`, true);
    }, milliseconds(timeout));
    child.stdout.once("data", () => {
      if (!takeOver?.(child, stdout.text())) return;
      clearTimeout(timer);
      running.delete(child);
      resolve({ status: 0, stdout: "", stderr: "" });
    });
    child.on("close", () => finish());
    child.on("exit", () => {
      if (outputWaitMs === undefined || !running.has(child)) return;
      clearTimeout(timer);
      timer = setTimeout(finish, outputWaitMs);
    });
  });
}

/**
 * How many scripts may run at once. Node leaks descriptors at each start that fails for lack of
 * them, so that is not simply tried again.
 */
let room = Number.POSITIVE_INFINITY;

/** Runs a script. A timeout ends its children too. Rejects where the fault is not the script's. */
export async function runCommand(
  launch: Launch,
  input: string,
  timeout: number,
  waiting: Waiting = {},
): Promise<Reply> {
  const { argv, options, cwd, env, isUsersProgram } = launch;
  const [file = "", ...args] = argv;
  if (running.size === 0) room = Number.POSITIVE_INFINITY;
  for (;;) {
    while (running.size >= room) await Promise.race(running.values());
    const child = spawn(file, args, { ...options, cwd, env });
    if (child.pid !== undefined) {
      const reply = replyOf(child, timeout, waiting);
      running.set(child, Promise.allSettled([reply]));
      // A script need not read its input.
      child.stdin.on("error", () => {}).end(input);
      return reply;
    }
    const others = running.size;
    // A child that had no descriptors has no streams.
    if (!child.stdin) room = Math.max(others - 1, 1);
    const error = await new Promise<NodeJS.ErrnoException>((resolve) => child.on("error", resolve));
    if (!child.stdin && others > 0) continue;
    if (shortageIn(error)) throw error;
    const failure = `cannot start ${file} in ${cwd} (${error.code})`;
    if (!isUsersProgram) throw new Error(failure);
    return { status: 1, stdout: "", stderr: "", failure };
  }
}
