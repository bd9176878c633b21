// Runs hooks of any protocol for one occurrence, and gives their joint verdict.
import { causeName, type EventFact, eventFact, type Facts, timeoutOf } from "../adapters/facts.ts";
import type { Reply } from "../adapters/protocol.ts";
import { protocolOf } from "../adapters/protocols.ts";
import { nativeAgent } from "../adapters/shared/calls.ts";
import type { Occurrence } from "../ir/event.ts";
import { type Hook, matches } from "../ir/hook.ts";
import { block, combine, type Verdict } from "../ir/verdict.ts";
import { finishedJobs, startJob } from "./background.ts";
import { runCommand } from "./command.ts";
import { fit } from "./fit.ts";
import { post } from "./http.ts";
import { launchOf, type Place } from "./launch.ts";
import { Memory } from "./memory.ts";
import { Presenter, type View } from "./presenter.ts";

export interface Job extends Place {
  /** Names this set of hooks in the session's memory. */
  id: string;
  hooks: Hook[];
  /** The event, as the running host has it. */
  fact: EventFact;
  /** The host is not waiting, so background hooks need not be detached. */
  background?: boolean;
}

class Dispatch {
  private readonly memory: Memory;
  private readonly presenter?: Presenter;
  private readonly started = new Set<string>();

  constructor(
    private readonly job: Job,
    private readonly occurrence: Occurrence,
  ) {
    this.memory = new Memory(occurrence.session);
    this.presenter = occurrence.call && new Presenter(job.host, occurrence.call, occurrence.cwd, occurrence.result !== undefined);
  }

  async run(): Promise<Verdict> {
    const { hooks, fact, host } = this.job;
    const verdicts = await Promise.all(
      hooks.map((hook, index) => (hook.background ? this.inBackground(hook, index) : this.verdictOf(hook, index))),
    );
    const verdict = combine(this.withinStopCap(verdicts));
    return fit({ ...verdict, args: this.presenter?.rewritten() }, fact, host.label);
  }

  /** A background hook has no say: all that counts is what it tells the model or the user. */
  private async inBackground(hook: Hook, index: number): Promise<Verdict> {
    const { context, message } = await this.verdictOf(hook, index).catch(
      (error: Error): Verdict => ({ message: `hookport: ${error.message}` }),
    );
    return { context, message };
  }

  private viewsFor(hook: Hook, source: Facts, fact: EventFact): { views: (View | undefined)[]; whole: boolean } {
    if (this.presenter) return this.presenter.viewsFor(hook, source);
    const { agent, cause } = this.occurrence;
    const subject = fact.matcher === "agent" ? nativeAgent(source, agent?.type ?? "") : causeName(fact, cause);
    return { views: matches(hook.matcher, [subject]) ? [undefined] : [], whole: true };
  }

  /** One piece after another, as a host without patches would have made the calls. */
  private async verdictOf(hook: Hook, index: number): Promise<Verdict> {
    const protocol = protocolOf(hook.protocol);
    const fact = eventFact(protocol.facts, hook.on);
    if (!fact) throw new Error(`${protocol.facts.label} has no event ${hook.on}`);
    const label = `${this.job.id}.${index}`;
    const detached = hook.background && !this.job.background;
    const late = detached ? finishedJobs(this.memory, label) : [];
    const verdicts = late.map((stdout) => protocol.decodeVerdict({ status: 0, stdout, stderr: "" }, { fact, hook }));

    const { views, whole } = this.viewsFor(hook, protocol.facts, fact);
    let grants = 0;
    for (const view of views) {
      const occurrence = { ...this.occurrence, call: view?.call };
      const payload = protocol.encodeEvent(occurrence, { ...this.job, fact, hook });
      if (!payload || !this.isFirstRun(hook, label, protocol.facts, view)) continue;
      const reply = await this.perform(hook, protocol.facts, `${JSON.stringify(payload)}\n`, detached ? label : undefined);
      const verdict = protocol.decodeVerdict(reply, { fact, hook, occurrence });
      verdicts.push(verdict.args && !hook.background ? this.rewrite(verdict, view, hook) : verdict);
      if (verdict.decision === "allow") grants++;
      if (verdict.decision === "block") break;
    }
    const verdict = combine(verdicts);
    return verdict.decision === "allow" && !(whole && grants === views.length) ? { ...verdict, decision: undefined } : verdict;
  }

  private isFirstRun(hook: Hook, label: string, source: Facts, view?: View): boolean {
    if (source.dedupes) {
      const key = JSON.stringify([hook.protocol, hook.on, hook.action, hook.condition, hook.plugin, hook.background, view?.key]);
      if (this.started.has(key)) return false;
      this.started.add(key);
    }
    if (hook.once && this.memory.has(`${label}-once`)) return false;
    if (hook.once) this.memory.put(`${label}-once`, "");
    return true;
  }

  private perform(hook: Hook, source: Facts, input: string, jobLabel?: string): Promise<Reply> | Reply {
    const { action } = hook;
    const timeout = timeoutOf(hook, source);
    if (action.type === "http") return post(action, input, timeout);
    if (action.type !== "command") throw new Error(`the bridge cannot run a ${action.type} handler`);
    const launch = launchOf(hook, action, source, this.job, this.occurrence.session);
    if (!jobLabel) return runCommand(launch, input, timeout, source.process.linger);
    startJob(this.memory, jobLabel, launch, input, timeout);
    return { status: 0, stdout: "", stderr: "" };
  }

  private rewrite(verdict: Verdict, view: View | undefined, hook: Hook): Verdict {
    try {
      view?.rewrite(verdict.args ?? {});
      return verdict;
    } catch (error) {
      return block(`Hook ${hook.name} changed this call in a way that ${this.job.host.label} cannot apply: ${(error as Error).message}`);
    }
  }

  /** A gate that never opens relies on its own host to give up in the end. */
  private withinStopCap(verdicts: Verdict[]): Verdict[] {
    const { id, hooks, fact, host } = this.job;
    const caps = hooks.map(({ protocol }) => protocolOf(protocol).facts.stopRounds ?? Number.POSITIVE_INFINITY);
    const isStop = fact.event === "stop" || fact.event === "subagent-stop";
    const blocks = verdicts.some(({ decision }) => decision === "block");
    if (!isStop || !blocks || caps.every((cap) => cap >= (host.stopRounds ?? Number.POSITIVE_INFINITY))) return verdicts;

    const { continued, worked, agent } = this.occurrence;
    const name = `${id}-rounds-${agent?.id.replace(/\W/g, "") ?? ""}`;
    const rounds = continued && !worked ? Number(this.memory.take(name)) : 0;
    this.memory.put(name, String(rounds + 1));
    return verdicts.map((verdict, index) => (rounds >= (caps[index] ?? 0) ? { ...verdict, decision: undefined } : verdict));
  }
}

export const dispatch = (job: Job, occurrence: Occurrence): Promise<Verdict> => new Dispatch(job, occurrence).run();
