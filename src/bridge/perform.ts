import { mkdirSync } from "node:fs";
import { eventKeyOf, timeoutOf } from "../adapters/facts.ts";
import type { Reply } from "../adapters/protocol.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import { adoptJob, followJob, startJob } from "./background.ts";
import type { Waiting } from "./command.ts";
import { outliving } from "./detached.ts";
import { post } from "./http.ts";
import type { Job } from "./job.ts";
import { launchOf, unsetOption } from "./launch.ts";
import type { Memory } from "./memory.ts";
import { findBash, missingShell } from "./platform.ts";

export interface Circumstances {
  job: Job;
  hookEvent: HookEvent;
  memory: Memory;
  /** Does something that the hook can do without, and tells the user if that fails. */
  attempt(work: () => unknown): void;
}

/**
 * Does a hook's work. A background command that the host would wait for is left running, and
 * answers at a later call.
 */
export async function perform(
  hook: Hook,
  payload: Fields,
  { job, hookEvent, memory, attempt }: Circumstances,
): Promise<Reply> {
  const { action } = hook;
  const { facts, callModule, detaches } = job.system.protocolOf(hook.protocol);
  if (action.type === "module" && callModule) {
    return callModule({
      action,
      on: eventKeyOf(hook, facts),
      payload,
      files: job.modules ?? {},
      root: job.root,
      base: action.path.startsWith("~/") ? job.home : job.base,
      bash() {
        const file = findBash(job.system);
        if (file) return file;
        throw missingShell("bash");
      },
    });
  }
  const input = `${JSON.stringify(payload)}\n`;
  const timeout = timeoutOf(hook, facts);
  if (action.type === "http")
    return post(action, input, timeout, {
      ...job.system,
      env: { ...job.system.env, ...hook.run.inheritedEnv, ...hook.run.env },
    });
  if (action.type !== "command") throw new Error(`the bridge cannot run a ${action.type} handler`);
  const failure = unsetOption(hook, job.system.env);
  if (failure) return { status: 1, stdout: "", stderr: "", failure };
  const launch = launchOf(hook, action, facts, job, hookEvent);
  attempt(() => launch.dataFolder && mkdirSync(launch.dataFolder, { recursive: true }));
  if (hook.run.background && !job.background) {
    startJob(memory, hook, launch, input, timeout);
    return { status: 0, stdout: "", stderr: "" };
  }
  const takeOver: Waiting["takeOver"] = (child, printed) => {
    if (hook.run.background || !detaches?.(printed.split("\n", 1).join())) return false;
    attempt(() => (job.system.isResident ? followJob : adoptJob)(memory, hook, child, printed));
    return true;
  };
  const mayOutlive = hook.run.mayDetach && !job.system.isResident;
  const reply = await job.system.run(mayOutlive ? outliving(launch) : launch, input, timeout, {
    outputWaitMs: facts.process.outputWaitMs,
    takeOver,
  });
  return { ...reply, lackOfShell: launch.lackOfShell };
}
