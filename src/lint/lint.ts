// Checks hook files, and runs nothing.

import { posix } from "node:path";
import type { Adapter, Fault, FoundHandler } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { asFields, asList } from "../formats/values.ts";
import type { Finding } from "../ir/finding.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { type Batch, batchOf, manifestBatch } from "../translate/batches.ts";
import type { PlanOptions } from "../translate/options.ts";
import { draftOf, Plan } from "../translate/plan.ts";
import { isManifest, readManifest } from "../translate/read/manifest-file.ts";
import { detectHost, readFile } from "../translate/read/sources.ts";
import { unwrap } from "../translate/read/unwrap.ts";
import { finishReport, type Report } from "../translate/report.ts";
import { runtimeFor } from "../translate/store/runtime.ts";
import { reshaped, withFixes } from "./fix.ts";
import type { Problem, Subject } from "./rule.ts";
import { rules } from "./rules/index.ts";
import { subjectsOf, type WrittenHandler } from "./subjects.ts";

export interface LintOptions extends Omit<PlanOptions, "disk"> {
  sources: (SourceFile & { host?: HostId })[];
  /** The hosts to check portability to. By default a manifest's targets, else the sources' hosts. */
  to?: HostId[] | "all";
  /** The project's hookport.yaml, for its targets and the rules that it switches off. */
  manifest?: SourceFile;
  /** Lets rules check that scripts exist and can be run. */
  disk?: Subject["disk"];
  /** Returns the repaired sources in `files`, and the findings that are left. */
  fix?: boolean;
}

/** The rules say these better. */
const coveredByRules = ["dead-matcher", "unknown-event", "hook-disabled", "scope-overrides", "file-not-loaded", "no-terminal"];

class Linter {
  readonly plan: Plan;
  readonly fixes = new Map<string, NonNullable<Problem["fix"]>[]>();
  readonly hostOf = new Map<string, Adapter>();
  private readonly findings: Finding[] = [];
  private readonly found: WrittenHandler[] = [];
  private readonly batches: (Batch & { targets?: string[] })[] = [];

  constructor(private readonly options: LintOptions) {
    this.plan = new Plan({ ...options, disk: undefined }, draftOf(options, options.sources));
  }

  private addManifest(file: SourceFile): void {
    const source = readManifest(file);
    const batch = manifestBatch(source, {}, this.plan);
    this.batches.push({ ...batch, targets: source.manifest.targets });
    for (const { hook, source: place, accept } of batch.hooks) {
      const path = ["hooks", source.manifest.hooks?.findIndex(({ name }) => name === hook.name) ?? 0];
      const handler = { ...source.manifest.hooks?.[path[1] as number], _hookport: { off: accept } };
      const found: FoundHandler = {
        hook: { ...hook, extras: undefined },
        entry: { on: hook.on, handler },
        source: place,
        path,
        at: source.at,
        matcherPath: [...path, "matcher"],
      };
      this.found.push({ adapter: adapterOf(hook.protocol), file: file.path, found, isWritten: true });
    }
  }

  private addFaults(faults: Fault[], { facts }: Adapter): void {
    for (const fault of faults) {
      for (const { code, checkFault } of rules) {
        const problem = checkFault?.(fault, facts);
        if (problem) this.findings.push({ code, host: facts.id, ...problem });
      }
    }
  }

  add(file: SourceFile & { host?: HostId }): void {
    const { original } = this.plan.draft;
    if (!file.host && isManifest(file)) {
      this.addManifest(file);
      return;
    }
    const adapter = file.host ? adapterOf(file.host) : detectHost(file, [], original);
    this.hostOf.set(file.path, adapter);
    try {
      const { handlers, faults, switchedOff } = readFile(adapter, file, original, this.plan.keys);
      this.addFaults(faults, adapter);
      const entries = unwrap(handlers, file.path, original).map((each) => ({ ...each }));
      const own = entries.filter(({ owner, data }) => !owner && !data);
      for (const { found } of own) this.found.push({ adapter, file: file.path, found });
      const broken = entries
        .flatMap(({ hooks }) => hooks)
        .flatMap(
          ({ hook, source }) =>
            hook.caveats?.filter(({ code }) => code === "bridge-data-missing").map((caveat) => ({ ...caveat, source })) ?? [],
        );
      const unserved = entries.find(
        ({ data, hooks }) =>
          data &&
          Object.keys(runtimeFor([adapter.facts.id, ...hooks.map(({ hook }) => hook.protocol)])).some(
            (name) => original(posix.join(data, "../..", name)) === undefined,
          ),
      )?.found.source;
      const noBridge = unserved && {
        message: "This entry calls hookport's bridge, but some of its files are missing",
        help: "Restore .hookport/, or run hookport again.",
        source: unserved,
      };
      this.addFaults(broken.length === 0 && noBridge ? [noBridge] : broken, adapter);
      const live = switchedOff
        ? []
        : own.flatMap(({ hooks }) => hooks).filter(({ hook }) => !hook.caveats?.some(({ effect }) => effect === "inert"));
      if (own.length > 0) this.batches.push(batchOf(file.path, "project", live, [adapter]));
    } catch (error) {
      if (!(error instanceof InputError && error.source)) throw error;
      this.addFaults([{ message: error.message, help: error.help ?? "", source: error.source, voidsFile: true }], adapter);
    }
  }

  private checkHooks(): void {
    for (const subject of subjectsOf(this.found, this.plan.draft.original, this.options.disk)) {
      const { hook, entry, facts, source, file } = subject;
      const off = asList(asFields(entry.handler._hookport).off);
      for (const { code, checkHook } of rules.filter(({ code }) => !off.includes(code) && !this.plan.accept.includes(code))) {
        for (const { fix, ...problem } of [checkHook?.(subject) || []].flat()) {
          this.findings.push({ code, host: facts.id, hook: hook.name, ...problem, source: problem.source ?? source });
          if (fix && this.hostOf.has(file) && !this.fixes.get(file)?.push(fix)) this.fixes.set(file, [fix]);
        }
      }
    }
  }

  /** The converter's own findings, from a conversion into an empty project. */
  private checkPortability(fallback?: string[]): void {
    const {
      plan,
      options: { to },
    } = this;
    const present = [...new Set(this.hostOf.values())].map(({ facts }) => facts.id);
    for (const { owner, hosts, hooks, hooksFor, targets } of this.batches) {
      const rows = hooks.map((hook) => plan.addRow(hook));
      const ids = to === "all" ? adapters.map(({ facts }) => facts.id) : (to ?? targets ?? fallback ?? present);
      for (const target of ids.map(adapterOf).filter((adapter) => !hosts.includes(adapter))) {
        plan.install(target, { owner, destination: "project", hooks: hooksFor(target), sources: plan.draft.original }, rows, draftOf({}));
      }
    }
  }

  report(): Report {
    const { plan, options } = this;
    const manifest = options.manifest && readManifest(options.manifest).manifest;
    if (manifest) plan.adopt(manifest);
    for (const file of options.sources) this.add(file);
    this.checkHooks();
    this.checkPortability(manifest?.targets);
    const ported = plan.findings.filter(({ severity, code }) => severity !== "info" && !coveredByRules.includes(code));
    // Handlers in one group share its faults.
    const distinct = new Map(
      [...this.findings, ...ported].map((finding) => [JSON.stringify([finding.code, finding.message, finding.source]), finding]),
    );
    const report = finishReport(plan.rows, [...distinct.values()], [], plan.accept);
    return { ...report, findings: report.findings.filter(({ accepted }) => !accepted) };
  }
}

export function lint(options: LintOptions): Report {
  const first = new Linter(options);
  const report = first.report();
  if (!options.fix) return report;

  const { draft } = first.plan;
  const rewrite = (sources: LintOptions["sources"], change: (file: SourceFile, host: Adapter) => string): LintOptions["sources"] =>
    sources.map((file) => {
      const host = first.hostOf.get(file.path);
      return host ? { path: file.path, text: change(file, host), host: host.facts.id as HostId } : file;
    });
  const shaped = rewrite(options.sources, (file, host) => reshaped(host, file, draft.original));
  const second = new Linter({ ...options, sources: shaped });
  second.report();
  const sources = rewrite(shaped, (file) => withFixes(file, second.fixes.get(file.path) ?? []));
  for (const { path, text } of sources) draft.put("host", path, text);
  return { ...new Linter({ ...options, sources }).report(), files: draft.edits().filter(({ change }) => change !== "unchanged") };
}
