// The bridge inside a host's own process.
import { eventFact } from "../adapters/facts.ts";
import { protocolOf } from "../adapters/protocols.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import { combine, type Verdict } from "../ir/verdict.ts";
import { disk } from "./disk.ts";
import { dispatch } from "./dispatch.ts";
import { breakdown, type Job, loadJob, rooted } from "./job.ts";

/** `data` stands in for the file, in a module that carries everything inline. */
type EmbeddedEntry = { on: string; file: string; data?: BridgeData };

export function embed(host: string, entries: EmbeddedEntry[]): object | undefined {
  const protocol = protocolOf(host);
  return protocol.embed?.(async (key, payload) => {
    const fact = eventFact(protocol.facts, key);
    const serve = async ({ on, file, data }: EmbeddedEntry): Promise<Verdict> => {
      if (on !== key || !fact) return {};
      let job: Job | undefined;
      try {
        job = loadJob(file, protocol.facts, fact, data);
        const occurrence = protocol.decodeEvent(payload, { ...job, ...disk });
        return await dispatch(rooted(job, occurrence), occurrence);
      } catch (error) {
        return breakdown(error, fact, job);
      }
    };
    const verdicts = await Promise.all(entries.map(serve));
    return { ...combine(verdicts), args: verdicts.findLast(({ args }) => args)?.args };
  });
}
