// Runs hooks of any protocol for one firing of an event, and gives their joint verdict.

import type { EventFact } from "../adapters/facts.ts";
import { eventKeyOf, eventOf, runsInTurn } from "../adapters/facts.ts";
import type { Protocol } from "../adapters/protocol.ts";
import { selectsEvent } from "../adapters/shared/filters.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Hook } from "../ir/hook.ts";
import { block, combine, joinTexts, type Verdict } from "../ir/verdict.ts";
import { withContext } from "./context.ts";
import { disk } from "./disk.ts";
import { fit } from "./fit.ts";
import type { Job } from "./job.ts";
import { Memory } from "./memory.ts";
import { perform } from "./perform.ts";
import { withOneRoot } from "./root.ts";
import { selectedCalls } from "./select.ts";
import { sendable } from "./sendable.ts";
import { ToolCallTranslator, type TranslatedCall } from "./tool-call-translator.ts";
import { breakdown } from "./trouble.ts";
import { completed, isEcho, roundsSoFar, withinStopCap } from "./turn.ts";

/** A hook with its protocol, and its event there. */
interface Script {
  hook: Hook;
  protocol: Protocol;
  fact: EventFact;
  /** Names it in the session's memory. */
  label: string;
}

export class Dispatch {
  readonly memory: Memory;
  readonly hookEvent: HookEvent;
  private readonly started = new Set<string>();
  /** Each hook's verdict, as far as it is known. */
  private readonly verdicts: Verdict[];
  private readonly warnings: (string | undefined)[] = [];

  constructor(
    readonly job: Job,
    given: HookEvent,
  ) {
    this.memory = new Memory(given.session, job.system);
    this.hookEvent = completed(withOneRoot(given, job.root), job, this.memory);
    this.verdicts = job.hooks.map(() => ({}));
  }

  readonly attempt = (work: () => unknown): void => {
    try {
      work();
    } catch (error) {
      this.warnings.push(`hookport: ${(error as Error).message}`);
    }
  };

  async run(): Promise<Verdict> {
    const { job, hookEvent, memory } = this;
    const { hooks, host } = job;
    const { call, cwd, result } = hookEvent;
    const present = (): ToolCallTranslator | undefined =>
      call && new ToolCallTranslator(host, call, { ...job, cwd }, result !== undefined);
    const ownOnly = hookEvent.ownOnly || isEcho(job, hookEvent, memory);
    const due = [...hooks.entries()].filter(([, hook]) => !ownOnly || hook.protocol === host.id);
    if (hookEvent.notice && due.length > 0) this.warnings.push(`hookport: ${hookEvent.notice}`);
    const isInTurn = (hook: Hook): boolean =>
      !hook.run.background && runsInTurn(hook.run, job.system.protocolOf(hook.protocol).facts);

    const shared = present();
    const together = due
      .filter(([, hook]) => !isInTurn(hook))
      .map(([index, hook]) => this.settle(hook, index, shared));
    const oneByOne = async (): Promise<Verdict["args"]> => {
      let translator = present();
      let args = undefined as Verdict["args"];
      for (const [index, hook] of due.filter(([, each]) => isInTurn(each))) {
        const { decision } = await this.settle(hook, index, translator);
        if (decision === "block" && call && !hook.run.sequential) break;
        args = translator?.rewritten() ?? args;
        if (args) translator = translator?.withArguments(args);
      }
      return args;
    };
    const [chained] = await Promise.all([oneByOne(), ...together]);
    return this.conclude({ args: chained ?? shared?.rewritten() });
  }

  /** The joint verdict of the hooks that have answered, and of the bridge itself. */
  conclude(own: Verdict): Verdict {
    const { job, hookEvent, memory } = this;
    const joint = {
      ...withinStopCap([...this.verdicts, own], job, hookEvent, memory),
      args: own.args,
    };
    const verdict = withContext(fit(joint, job.fact, job.host.label), this);
    return sendable({
      ...verdict,
      message: joinTexts(verdict.message, ...this.warnings, memory.trouble),
    });
  }

  /**
   * One hook's trouble is its own, and leaves the others' verdicts standing. A background hook only
   * tells the model or the user.
   */
  private async settle(
    hook: Hook,
    index: number,
    translator?: ToolCallTranslator,
  ): Promise<Verdict> {
    const verdict = await this.verdictOf(hook, index, translator).catch((error) =>
      breakdown(error, this.job.fact, [hook], this.hookEvent),
    );
    this.verdicts[index] = hook.run.background
      ? { context: verdict.context, message: verdict.message }
      : verdict;
    return verdict;
  }

  /** One piece after another, as a host without patches would have made the calls. */
  private async verdictOf(
    hook: Hook,
    index: number,
    translator?: ToolCallTranslator,
  ): Promise<Verdict> {
    const { job, hookEvent } = this;
    const protocol = job.system.protocolOf(hook.protocol);
    const { facts } = protocol;
    const fact = eventOf(hook, facts);
    if (!fact) throw new Error(`${facts.label} has no event ${eventKeyOf(hook, facts)}`);
    const script = { hook, protocol, fact, label: `${job.id}.${index}` };
    if (!translator)
      return selectsEvent(hook.filter, facts, fact, hookEvent) ? this.ask(script) : {};

    const { calls, whole } = selectedCalls(hook, translator, job);
    const verdicts: Verdict[] = [];
    for (const translated of calls) {
      verdicts.push(await this.ask(script, translated));
      if (verdicts.at(-1)?.decision === "block") break;
    }
    const verdict = combine(verdicts);
    const isGranted = whole && verdicts.every(({ decision }) => decision === "allow");
    return verdict.decision === "allow" && !isGranted
      ? { ...verdict, decision: undefined }
      : verdict;
  }

  /** Runs a script once, unless its own host would not. */
  private async ask(
    { hook, protocol, fact, label }: Script,
    translated?: TranslatedCall,
  ): Promise<Verdict> {
    const { job, memory } = this;
    const rounds =
      roundsSoFar(job, this.hookEvent, memory).total || Number(this.hookEvent.continued ?? false);
    const hookEvent = { ...this.hookEvent, call: translated?.call, rounds };
    const encoded = protocol.encodeEvent(hookEvent, { ...job, ...disk, fact, hook });
    if (!encoded || !this.isFirstRun(hook, label, protocol, translated)) return {};
    const isUntouched = fact === job.fact && translated?.call.args === this.hookEvent.call?.args;
    const payload = (isUntouched && job.payload) || encoded;
    const started = Date.now();
    const reply = await perform(hook, payload, this);
    const verdict = protocol.decodeVerdict(reply, { fact, hook, hookEvent });
    this.attempt(() =>
      job.watch?.({ hook: hook.name, milliseconds: Date.now() - started, payload, reply, verdict }),
    );
    return verdict.args && !hook.run.background ? this.rewrite(verdict, translated, hook) : verdict;
  }

  private isFirstRun(
    hook: Hook,
    label: string,
    { duplicateKey }: Protocol,
    translated?: TranslatedCall,
  ): boolean {
    if (duplicateKey) {
      const key = JSON.stringify([hook.protocol, duplicateKey(hook), translated?.key]);
      if (this.started.has(key)) return false;
      this.started.add(key);
    }
    if (hook.run.once && this.memory.get(`${label}-once`)) return false;
    if (hook.run.once) this.memory.put(`${label}-once`, "ran");
    return true;
  }

  private rewrite(verdict: Verdict, translated: TranslatedCall | undefined, hook: Hook): Verdict {
    try {
      translated?.rewrite(verdict.args ?? {});
      return verdict;
    } catch (error) {
      return block(
        `Hook ${hook.name} changed this call in a way that ${this.job.host.label} cannot apply: ${(error as Error).message}`,
      );
    }
  }
}
