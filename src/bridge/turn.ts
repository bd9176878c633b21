// What one call of the bridge leaves for a later one in the same turn.

import { roundsOf } from "../adapters/facts.ts";
import type { EntryMemory } from "../adapters/protocol.ts";
import { fingerprint } from "../formats/fingerprint.ts";
import { type HookEvent, isStop } from "../ir/event.ts";
import { combine, type Verdict } from "../ir/verdict.ts";
import type { Job } from "./job.ts";
import type { Memory } from "./memory.ts";

const entryMemory = ({ id }: Job, memory: Memory): EntryMemory => ({
  put: (name, text) => memory.put(`${id}-${name}`, text),
  take: (name) => memory.take(`${id}-${name}`),
});

/** Fills in what the host leaves out and hooks from other hosts rely on. */
export function completed(hookEvent: HookEvent, job: Job, memory: Memory): HookEvent {
  const { call } = hookEvent;
  // Scripts pair a call's start and end by its id.
  if (call && !call.id)
    return {
      ...hookEvent,
      call: {
        ...call,
        id: `call_${fingerprint(call.name + JSON.stringify(call.args).slice(0, 4000))}`,
      },
    };
  const { completeEvent } = job.system.protocolOf(job.host.id);
  return completeEvent?.(hookEvent, job.fact, entryMemory(job, memory)) ?? hookEvent;
}

const roundsFile = ({ id }: Job, { agent }: HookEvent): string =>
  `${id}-rounds-${agent?.id.replace(/\W/g, "") ?? ""}`;

/** How often the agent has been sent back in this turn: in all, and since it last used a tool. */
export function roundsSoFar(
  job: Job,
  hookEvent: HookEvent,
  memory: Memory,
): { total: number; inARow: number } {
  const [total = 0, inARow = 0] =
    hookEvent.continued && isStop(job.fact.event)
      ? memory.get(roundsFile(job, hookEvent)).split(" ").map(Number)
      : [];
  return { total, inARow: hookEvent.worked ? 0 : inARow };
}

/** The joint verdict. A gate that never opens relies on its own host to give up in the end. */
export function withinStopCap(
  verdicts: Verdict[],
  job: Job,
  hookEvent: HookEvent,
  memory: Memory,
): Verdict {
  const { hooks, fact, host } = job;
  if (!isStop(fact.event) || !verdicts.some(({ decision }) => decision === "block"))
    return combine(verdicts);
  const { total, inARow } = roundsSoFar(job, hookEvent, memory);
  memory.put(roundsFile(job, hookEvent), `${total + 1} ${inARow + 1}`);
  const verdict = combine(
    verdicts.map((each, index) => {
      const hook = hooks[index];
      const source = hook && job.system.protocolOf(hook.protocol).facts;
      if (
        !hook ||
        !source ||
        (source === host && hook.run.rounds === undefined && !host.fields.includes("rounds"))
      )
        return each;
      return (source.stopRounds?.counted === "in a row" ? inARow : total) >=
        roundsOf(hook.run, source)
        ? { ...each, decision: undefined }
        : each;
    }),
  );
  if (verdict.decision !== "block") return verdict;
  job.system.protocolOf(host.id).noteRefusedStop?.(entryMemory(job, memory));
  if (host.stopEchoes) memory.put("echo", verdict.reason ?? "");
  return verdict;
}

/** Whether this prompt is only a stop hook's reason coming back. */
export function isEcho({ host, fact }: Job, { text = "" }: HookEvent, memory: Memory): boolean {
  return (
    Boolean(host.stopEchoes) &&
    fact.event === "prompt" &&
    text.trim() !== "" &&
    memory.get("echo").trim() === text.trim()
  );
}
