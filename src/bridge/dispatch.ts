// Runs hooks of any protocol for one occurrence, and gives their joint verdict.
import { causeName, type EventFact, eventFact, type Facts } from "../adapters/facts.ts";
import { nativeAgent } from "../adapters/shared/calls.ts";
import type { Occurrence } from "../ir/event.ts";
import { type Hook, matches } from "../ir/hook.ts";
import { block, combine, joinTexts, type Verdict } from "../ir/verdict.ts";
import { finishedJobs } from "./background.ts";
import { disk } from "./disk.ts";
import { fit } from "./fit.ts";
import type { Job } from "./job.ts";
import { Memory } from "./memory.ts";
import { perform } from "./perform.ts";
import { Presenter, type View, type Views } from "./presenter.ts";
import { completed, isEcho, roundsSoFar, withDeferredContext, withinStopCap } from "./turn.ts";

class Dispatch {
  private readonly memory: Memory;
  private readonly occurrence: Occurrence;
  private readonly started = new Set<string>();

  constructor(
    private readonly job: Job,
    given: Occurrence,
  ) {
    this.memory = new Memory(given.session, job.system.temp);
    this.occurrence = completed(given, job, this.memory);
  }

  async run(): Promise<Verdict> {
    const { job, occurrence, memory } = this;
    const { hooks, fact, host } = job;
    const { call, cwd, result } = occurrence;
    const present = (): Presenter | undefined => call && new Presenter(host, call, cwd, result !== undefined);
    const ownOnly = occurrence.ownOnly || isEcho(job, occurrence, memory);
    const verdicts = hooks.map((): Verdict => ({}));
    const due = [...hooks.entries()].filter(([, hook]) => !ownOnly || hook.protocol === host.id);
    const inTurn = (hook: Hook): boolean =>
      !hook.background && Boolean(hook.sequential || job.system.protocolOf(hook.protocol).facts.sequential);

    const shared = present();
    const together = due.map(async ([index, hook]) => {
      if (!inTurn(hook))
        verdicts[index] = await (hook.background ? this.inBackground(hook, index, shared) : this.verdictOf(hook, index, shared));
    });
    const oneByOne = async (): Promise<Verdict["args"]> => {
      let [presenter, args] = [present(), undefined as Verdict["args"]];
      for (const [index, hook] of due.filter(([, each]) => inTurn(each))) {
        verdicts[index] = await this.verdictOf(hook, index, presenter);
        if (verdicts[index].decision === "block" && call && !hook.sequential) break;
        args = presenter?.rewritten() ?? args;
        if (args) presenter = presenter?.withArguments(args);
      }
      return args;
    };
    const [chained] = await Promise.all([oneByOne(), ...together]);
    const verdict = { ...withinStopCap(verdicts, job, occurrence, memory), args: chained ?? shared?.rewritten() };
    if (occurrence.notice && due.length > 0) verdict.message = joinTexts(verdict.message, `hookport: ${occurrence.notice}`);
    return withDeferredContext(fit(verdict, fact, host.label), job, memory);
  }

  /** A background hook has no say: all that counts is what it tells the model or the user. */
  private async inBackground(hook: Hook, index: number, presenter?: Presenter): Promise<Verdict> {
    const { context, message } = await this.verdictOf(hook, index, presenter).catch(
      (error: Error): Verdict => ({ message: `hookport: ${error.message}` }),
    );
    return { context, message };
  }

  private viewsOfEvent(hook: Hook, source: Facts, fact: EventFact): Views<undefined> {
    const { agent, cause } = this.occurrence;
    const subject = fact.matcher === "agent" ? nativeAgent(source, agent?.type ?? "") : causeName(fact, cause);
    return { views: matches(hook.matcher, [subject]) ? [undefined] : [], whole: true };
  }

  /** One piece after another, as a host without patches would have made the calls. */
  private async verdictOf(hook: Hook, index: number, presenter?: Presenter): Promise<Verdict> {
    const { job, memory } = this;
    const protocol = job.system.protocolOf(hook.protocol);
    const fact = eventFact(protocol.facts, hook.on);
    if (!fact) throw new Error(`${protocol.facts.label} has no event ${hook.on}`);
    const label = `${job.id}.${index}`;
    const detached = hook.background && !job.background;
    const late = detached ? finishedJobs(memory, label) : [];
    const verdicts = late.map((stdout) => protocol.decodeVerdict({ status: 0, stdout, stderr: "" }, { fact, hook }));

    const { views, whole } = presenter?.viewsFor(hook, protocol.facts) ?? this.viewsOfEvent(hook, protocol.facts, fact);
    const rounds = roundsSoFar(job, this.occurrence, memory).total || Number(this.occurrence.continued ?? false);
    let grants = 0;
    for (const view of views) {
      const occurrence = { ...this.occurrence, call: view?.call, rounds };
      const encoded = protocol.encodeEvent(occurrence, { ...job, ...disk, fact, hook });
      if (!encoded || !this.isFirstRun(hook, label, protocol.facts, view)) continue;
      const isUntouched = fact === job.fact && view?.call.args === this.occurrence.call?.args;
      const payload = (isUntouched && job.payload) || encoded;
      const started = Date.now();
      const reply = await perform(hook, payload, job, occurrence.session, detached ? { memory, label } : undefined);
      const verdict = protocol.decodeVerdict(reply, { fact, hook, occurrence });
      job.watch?.({ hook: hook.name, milliseconds: Date.now() - started, payload, reply, verdict });
      verdicts.push(verdict.args && !hook.background ? this.rewrite(verdict, view, hook) : verdict);
      if (verdict.decision === "allow") grants++;
      if (verdict.decision === "block") break;
    }
    const verdict = combine(verdicts);
    return verdict.decision === "allow" && !(whole && grants === views.length) ? { ...verdict, decision: undefined } : verdict;
  }

  private isFirstRun(hook: Hook, label: string, source: Facts, view?: View): boolean {
    if (source.dedupes) {
      const key = JSON.stringify([
        hook.protocol,
        hook.on,
        hook.action,
        hook.condition,
        hook.plugin,
        hook.cwd,
        hook.env,
        hook.background,
        view?.key,
      ]);
      if (this.started.has(key)) return false;
      this.started.add(key);
    }
    if (hook.once && this.memory.has(`${label}-once`)) return false;
    if (hook.once) this.memory.put(`${label}-once`, "");
    return true;
  }

  private rewrite(verdict: Verdict, view: View | undefined, hook: Hook): Verdict {
    try {
      view?.rewrite(verdict.args ?? {});
      return verdict;
    } catch (error) {
      return block(`Hook ${hook.name} changed this call in a way that ${this.job.host.label} cannot apply: ${(error as Error).message}`);
    }
  }
}

export const dispatch = (job: Job, occurrence: Occurrence): Promise<Verdict> => new Dispatch(job, occurrence).run();
