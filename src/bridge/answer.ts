import type { EventFact } from "../adapters/facts.ts";
import type { Protocol, Reply } from "../adapters/protocol.ts";
import { isFields } from "../formats/values.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { Fields } from "../ir/json.ts";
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
    public protocol: Protocol,
    private fact: EventFact,
    private readonly system: System,
  ) {}

  /** Never rejects. `data` stands in for the file. */
  async verdict(file: string, readPayload: () => unknown, data?: BridgeData): Promise<Verdict> {
    const addressed = this.protocol;
    let timer: NodeJS.Timeout | undefined;
    try {
      this.job = loadJob(file, this.protocol.facts, this.fact, this.system, data);
      const { deadline } = this.job;
      const payload = readPayload();
      if (!isFields(payload))
        throw new Error(`${this.protocol.facts.label} sent a payload that is not a JSON object`);
      this.admitGuest(this.job, payload);
      const { protocol } = this;
      const hookEvent = protocol.decodeEvent(payload, { ...this.job, ...disk });
      // Most hosts let a call through when a hook overruns, so the bridge answers first.
      const overrun = new Promise<never>((_, reject) => {
        if (deadline)
          timer = setTimeout(
            () => reject(new Error("the hooks ran out of time")),
            milliseconds(deadline),
          );
      });
      // The host's own hooks get its payload untouched, unless that was made by hookport or for
      // another host's file.
      const isOriginal = protocol === addressed && !protocol.embed;
      const job = { ...rooted(this.job, hookEvent), payload: isOriginal ? payload : undefined };
      this.dispatch = new Dispatch(job, hookEvent);
      return await Promise.race([this.dispatch.run(), overrun]);
    } catch (error) {
      return this.cutShort(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Another host that runs this entry is read, and answered, in its own protocol. */
  private admitGuest(job: Job, payload: Fields): void {
    const guest = Object.entries(job.guests ?? {})
      .flatMap(([variable, id]) => (this.system.env[variable] ? this.system.protocolOf(id) : []))
      .find(({ isOwnPayload }) => isOwnPayload?.(payload));
    const fact = guest?.facts.events.find(({ event }) => event === this.fact.event);
    if (!guest || !fact) return;
    this.protocol = guest;
    this.fact = fact;
    this.job = { ...job, host: guest.facts, fact };
  }

  /**
   * The verdict when the hooks cannot be seen to their end. Those that have answered still count.
   */
  cutShort(error: unknown): Verdict {
    const own = breakdown(error, this.fact, this.job?.hooks, this.dispatch?.hookEvent);
    return this.dispatch?.conclude(own) ?? own;
  }

  reply(verdict: Verdict): Reply {
    return this.protocol.encodeVerdict(verdict, {
      fact: this.fact,
      hookEvent: this.dispatch?.hookEvent,
      background: this.job?.background,
    });
  }
}
