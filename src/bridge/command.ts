import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import type { Reply } from "../adapters/protocol.ts";
import type { Launch } from "./launch.ts";

const MAX_OUTPUT = 64 * 2 ** 20;
/** A longer delay overflows Node's timers, which then fire at once. */
export const milliseconds = (seconds: number): number => Math.min(seconds * 1000, 2 ** 31 - 1);

const running = new Set<number>();

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

export function killRunning(): void {
  for (const pid of running) killGroup(pid);
}

function collect(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_OUTPUT) chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

/** Runs a script in a process group of its own, so that a timeout ends its children too. */
export function runCommand(
  { argv: [file = "", ...args], cwd, env }: Launch,
  input: string,
  timeout: number,
  linger?: number,
): Promise<Reply> {
  return new Promise((resolve) => {
    const child = spawn(file, args, { cwd, env, detached: true });
    const { pid } = child;
    if (pid === undefined) {
      child.on("error", ({ message }) => resolve({ status: 1, stdout: "", stderr: "", failure: `${message}, in ${cwd}` }));
      return;
    }
    running.add(pid);
    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
    const finish = (failure = child.signalCode ? `it was ended by ${child.signalCode}` : undefined, timedOut = false): void => {
      clearTimeout(timer);
      running.delete(pid);
      resolve({ status: child.exitCode ?? 1, stdout: stdout(), stderr: stderr(), failure, timedOut });
    };
    let timer = setTimeout(() => {
      killGroup(pid);
      finish(`it timed out after ${timeout} s`, true);
    }, milliseconds(timeout));
    child.on("close", () => finish());
    child.on("exit", () => {
      if (linger === undefined || !running.has(pid)) return;
      clearTimeout(timer);
      timer = setTimeout(finish, linger);
    });
    // A script need not read its input.
    child.stdin.on("error", () => {}).end(input);
  });
}
