import type { EventFact } from "../adapters/facts.ts";
import { eventFact } from "../adapters/facts.ts";
import type { Protocol, Reply } from "../adapters/protocol.ts";
import type { BridgeCall } from "../adapters/shared/bridge-call.ts";
import { MARGIN_SECONDS, timeoutOfCall } from "../adapters/shared/bridge-call.ts";
import { isFields } from "../formats/values.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Verdict } from "../ir/verdict.ts";
import { twoCheckouts } from "./checkout.ts";
import { milliseconds } from "./command.ts";
import type { LoadedData } from "./data.ts";
import { loadData } from "./data.ts";
import { disk } from "./disk.ts";
import { Dispatch } from "./dispatch.ts";
import { guestOf } from "./guest.ts";
import { type Job, jobOf, rooted } from "./job.ts";
import type { System } from "./system.ts";
import { breakdown } from "./trouble.ts";

/** Seconds before the host's timeout at which the bridge gives up on its hooks, and answers. */
const HEAD_START = 2;

/** Answers one firing of one entry: from the running host's payload to its reply. */
export class Answer {
  protocol: Protocol;
  /** Seconds. A host that imports the bridge sets no limit, and a few events leave no time. */
  readonly deadline?: number;
  private fact: EventFact;
  private loaded?: LoadedData;
  private job?: Job;
  private dispatch?: Dispatch;

  /** `call.data` is an absolute path. `inline` stands in for that file. */
  constructor(
    private readonly call: BridgeCall,
    private readonly system: System,
    private readonly inline?: BridgeData,
  ) {
    this.protocol = system.protocolOf(call.host);
    const fact = eventFact(this.protocol.facts, call.on);
    if (!fact) throw new Error(`${this.protocol.facts.label} has no event ${call.on}`);
    this.fact = fact;
    const timeout = timeoutOfCall(call, fact);
    if (!this.protocol.embed && timeout > MARGIN_SECONDS) this.deadline = timeout - HEAD_START;
  }

  /** Throws if the data cannot be read. */
  load(): Job {
    // A host's own process may serve agents in several folders.
    const cwd = this.system.isResident ? undefined : this.system.cwd;
    this.loaded ??= loadData(this.call.data, cwd, this.inline);
    this.job ??= jobOf(this.call, this.loaded, this.fact, this.system);
    return this.job;
  }

  /** Never rejects. */
  async verdict(readPayload: () => unknown): Promise<Verdict> {
    const { protocol: addressed, deadline } = this;
    let timer: NodeJS.Timeout | undefined;
    try {
      this.load();
      const payload = readPayload();
      if (!isFields(payload))
        throw new Error(`${addressed.facts.label} sent a payload that is not a JSON object`);
      const guest = this.loaded && guestOf(this.loaded.data, addressed, payload, this.system);
      if (guest?.hasOwnEntries) return {};
      if (guest?.speaksForItself) this.admit(guest.protocol);
      const { protocol } = this;
      const hookEvent = protocol.decodeEvent(payload, { ...this.load(), ...disk });
      if (this.isForOtherCheckout(hookEvent)) return {};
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
      const job = { ...rooted(this.load(), hookEvent), payload: isOriginal ? payload : undefined };
      this.dispatch = new Dispatch(job, hookEvent);
      return await Promise.race([this.dispatch.run(), overrun]);
    } catch (error) {
      return this.cutShort(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * A host may import the modules of every folder above a worktree or a submodule, beside its own.
   */
  private isForOtherCheckout({ launchedIn }: HookEvent): boolean {
    const root = this.system.isResident && this.loaded?.root;
    return Boolean(root && launchedIn && twoCheckouts(root, launchedIn));
  }

  /** Another host that runs this entry is read, and answered, in its own protocol. */
  private admit(guest: Protocol): void {
    const fact = guest.facts.events.find(({ event }) => event === this.fact.event);
    if (!fact) return;
    this.job = { ...this.load(), host: guest.facts, fact };
    this.protocol = guest;
    this.fact = fact;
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
