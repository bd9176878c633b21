import { appendFileSync } from "node:fs";
import { type EventFact, variableFor } from "../adapters/facts.ts";
import type { Reply, Surroundings } from "../adapters/protocol.ts";
import type { BridgeCall } from "../adapters/shared/bridge-call.ts";
import { hooksBehind, partNumbers } from "../adapters/shared/bridge-call.ts";
import { fromStored, unresolvedHook } from "../adapters/shared/host-hook.ts";
import { fingerprint } from "../formats/fingerprint.ts";
import type { Modules } from "../ir/bridge-data.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import type { LoadedData } from "./data.ts";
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

export interface Job extends Place, Pick<Surroundings, "isRooted"> {
  /** Names this set of hooks in the session's memory. */
  id: string;
  hooks: Hook[];
  modules?: Modules;
  /** The host itself runs this entry in the background. */
  background?: boolean;
  /** The event, as the running host has it, and what that host sent. */
  fact: EventFact;
  payload?: Fields;
  watch?(trace: Trace): void;
}

function hooksOf({ data }: LoadedData, call: BridgeCall, { protocolOf }: System): Hook[] {
  const hooks = hooksBehind(data.hooks, call, protocolOf).map((stored) =>
    unresolvedHook(fromStored(stored)),
  );
  if (!call.part) return hooks;
  const [part, count] = call.part;
  const numbers = partNumbers(hooks, protocolOf);
  return hooks.filter((_, index) => (numbers[index] ?? 0) % count === part - 1);
}

export function jobOf(call: BridgeCall, loaded: LoadedData, fact: EventFact, system: System): Job {
  const host = system.protocolOf(call.host).facts;
  const hooks = hooksOf(loaded, call, system);
  const given = loaded.root ?? system.env[variableFor(host, "root") ?? ""];
  const traceFile = system.env.HOOKPORT_TRACE;
  const watch = traceFile
    ? (trace: Trace) => appendFileSync(traceFile, `${JSON.stringify(trace)}\n`, { mode: 0o600 })
    : undefined;
  return {
    id: `${call.on}.${fingerprint(JSON.stringify(call))}`,
    hooks,
    modules: hooks.some(({ action }) => action.type === "module") ? loaded.modules() : undefined,
    background: call.background,
    host,
    fact,
    base: loaded.base,
    root: disk.realPath(disk.nativePath(given || system.cwd)),
    isRooted: Boolean(given),
    home: system.home,
    system,
    watch,
  };
}

/** Where neither the data nor the host's variable gives the project's root, the payload may. */
export const rooted = (job: Job, { root }: HookEvent): Job =>
  root && !job.isRooted ? { ...job, root: disk.realPath(root) } : job;
