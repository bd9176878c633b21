import { appendFileSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type EventFact, type Facts, variableFor } from "../adapters/facts.ts";
import type { Reply, Surroundings } from "../adapters/protocol.ts";
import { fromStored, unresolvedHook } from "../adapters/shared/host-hook.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import { disk } from "./disk.ts";
import type { Place } from "./launch.ts";
import type { System } from "./system.ts";

/** One run of one hook. */
export interface Trace {
  hook: string;
  milliseconds: number;
  payload: Fields;
  reply: Reply;
  verdict: Verdict;
}

export interface Job
  extends Place,
    Pick<Surroundings, "isRooted">,
    Pick<BridgeData, "background" | "deadline" | "guests" | "modules"> {
  /** Names this set of hooks in the session's memory. */
  id: string;
  hooks: Hook[];
  /** The event, as the running host has it, and what that host sent. */
  fact: EventFact;
  payload?: Fields;
  watch?(trace: Trace): void;
}

function readData(file: string): BridgeData {
  try {
    const data = JSON.parse(readFileSync(file, "utf8").trim());
    if (data.version !== 1 || !Array.isArray(data.hooks))
      throw new Error("it is not in a format that this bridge knows");
    return data;
  } catch (error) {
    throw new Error(
      `cannot read ${file} (${(error as Error).message}). Restore it from version control, or run hookport again with --force`,
    );
  }
}

export function loadJob(
  file: string,
  host: Facts,
  fact: EventFact,
  system: System,
  data = readData(file),
): Job {
  const base = resolve(dirname(file), "..", data.root ?? "..");
  const given = data.root ? base : system.env[variableFor(host, "root") ?? ""];
  const traceFile = system.env.HOOKPORT_TRACE;
  const watch = traceFile
    ? (trace: Trace) => appendFileSync(traceFile, `${JSON.stringify(trace)}\n`, { mode: 0o600 })
    : undefined;
  return {
    ...data,
    hooks: data.hooks.map((stored) => unresolvedHook(fromStored(stored))),
    id: basename(file, ".json"),
    host,
    fact,
    base,
    root: disk.realPath(given || system.cwd),
    isRooted: Boolean(given),
    home: system.home,
    system,
    watch,
  };
}

/** Where neither the data nor the host's variable gives the project's root, the payload may. */
export const rooted = (job: Job, { root }: HookEvent): Job =>
  root && !job.isRooted ? { ...job, root: disk.realPath(root) } : job;
