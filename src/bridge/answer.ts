import type { EventFact } from "../adapters/facts.ts";
import type { Protocol, Reply } from "../adapters/protocol.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import { isFields } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import { milliseconds } from "./command.ts";
import { disk } from "./disk.ts";
import { Dispatch } from "./dispatch.ts";
import { type Job, loadJob, rooted } from "./job.ts";
import type { System } from "./system.ts";
import { breakdown } from "./trouble.ts";

/** Answers one firing of one entry: from the running host's payload to its reply. */
export class Answer {
  private job?: Job;
  private dispatch?: Dispatch;

  constructor(
    private readonly protocol: Protocol,
    private readonly fact: EventFact,
    private readonly system: System,
  ) {}

  /** Never rejects. `data` stands in for the file. */
  async verdict(file: string, readPayload: () => unknown, data?: BridgeData): Promise<Verdict> {
    const { protocol, fact, system } = this;
    let timer: NodeJS.Timeout | undefined;
    try {
      this.job = loadJob(file, protocol.facts, fact, system, data);
      const { deadline } = this.job;
      const payload = readPayload();
      if (!isFields(payload)) throw new Error(`${protocol.facts.label} sent a payload that is not a JSON object`);
      const occurrence = protocol.decodeEvent(payload, { ...this.job, ...disk });
      // Most hosts let a call through when a hook overruns, so the bridge answers first.
      const overrun = new Promise<never>((_, reject) => {
        if (deadline) timer = setTimeout(() => reject(new Error("the hooks ran out of time")), milliseconds(deadline));
      });
      const job = { ...rooted(this.job, occurrence), payload: protocol.embed ? undefined : payload };
      this.dispatch = new Dispatch(job, occurrence);
      return await Promise.race([this.dispatch.run(), overrun]);
    } catch (error) {
      return this.cutShort(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The verdict when the hooks cannot be seen to their end. Those that have answered still count. */
  cutShort(error: unknown): Verdict {
    const own = breakdown(error, this.fact, this.job?.hooks, this.dispatch?.occurrence);
    return this.dispatch?.conclude(own) ?? own;
  }

  reply(verdict: Verdict): Reply {
    return this.protocol.encodeVerdict(verdict, { fact: this.fact, occurrence: this.dispatch?.occurrence });
  }
}
