// What runs on after the bridge has answered, each in a Node of its own. A task is passed as its
// text, so it may use nothing but its parameters.

import { type StdioOptions, spawn } from "node:child_process";
import type { Launch } from "./launch.ts";
import { type Command, killTree } from "./platform.ts";

interface Tools {
  fs: typeof import("node:fs");
  processes: typeof import("node:child_process");
  killTree: typeof killTree;
}

type Task<Order> = (order: Order, tools: Tools) => void;

/** With these, a host's own binary acts as the runtime that it is built on. */
const AS_RUNTIME = { BUN_BE_BUN: "1", ELECTRON_RUN_AS_NODE: "1" };

function commandFor<Order>(task: Task<Order>, order: Order): Command {
  const tools = `{fs:require("node:fs"),processes:require("node:child_process"),killTree:${killTree}}`;
  const script = `for(const name in ${JSON.stringify(AS_RUNTIME)})delete process.env[name];(${task})(${JSON.stringify(order)},${tools})`;
  return { argv: [process.execPath, "-e", script], options: { detached: true, windowsHide: true } };
}

export function detach<Order>(
  task: Task<Order>,
  order: Order,
  { cwd, env = process.env }: Partial<Launch>,
  stdio: StdioOptions = "ignore",
): void {
  const { argv, options } = commandFor(task, order);
  spawn(process.execPath, argv.slice(1), { ...options, cwd, env: { ...env, ...AS_RUNTIME }, stdio })
    .on("error", () => {})
    .unref();
}

/** Runs a script on the job's input. `.done` holds its status, and appears in one step. */
export const supervise: Task<Command & { job: string; milliseconds?: number }> = (
  { argv: [file = "", ...args], options, job, milliseconds },
  { fs, processes, killTree: kill },
) => {
  const open = (ending: string, flags: string): number => fs.openSync(job + ending, flags);
  const remove = (...endings: string[]): void => {
    for (const ending of endings) fs.rmSync(job + ending, { force: true });
  };
  const files = [open(".in", "r"), open(".out", "w"), open(".err", "w")] as const;
  remove(".in");
  // Files can be opened again as /dev/stdin. But a hidden console is given only with pipes.
  const stdio = options.windowsHide ? "pipe" : [...files];
  const child = processes.spawn(file, args, { ...options, stdio });
  child.stdin?.on("error", () => {}).end(fs.readFileSync(files[0]));
  child.stdout?.on("data", (chunk) => fs.writeSync(files[1], chunk));
  child.stderr?.on("data", (chunk) => fs.writeSync(files[2], chunk));
  const finish = (): void => {
    fs.writeFileSync(`${job}.status`, String(child.exitCode ?? 1));
    fs.renameSync(`${job}.status`, `${job}.done`);
  };
  const expire = (): void => {
    kill(child, processes.spawnSync);
    remove(".hook", ".out", ".err");
    process.exit();
  };
  child.on("close", finish).on("error", () => {});
  if (milliseconds) setTimeout(expire, milliseconds).unref();
};

/** Reads a running script's output to its end. Without a job, it only keeps that open. */
export const drain: Task<{ job?: string }> = ({ job }, { fs }) => {
  process.on("uncaughtException", () => {});
  process.stdin
    .on("data", (chunk) => job && fs.appendFileSync(`${job}.out`, chunk))
    .on("end", () => job && fs.writeFileSync(`${job}.done`, ""));
};

const pass: Task<Command> = ({ argv: [file = "", ...args], options }, { processes }) => {
  const child = processes.spawn(file, args, options);
  process.stdin.pipe(child.stdin.on("error", () => {}));
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stderr);
  child.on("exit", (status) => {
    process.exitCode = status ?? 1;
  });
};

/** A child that is not detached ends with the bridge, so it gets a parent that is. */
export const outliving = (launch: Launch): Launch =>
  launch.options.detached
    ? launch
    : { ...launch, ...commandFor(pass, { argv: launch.argv, options: launch.options }) };
