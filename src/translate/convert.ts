import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import type { Scope, SourceHook } from "../ir/hook.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { draftOf, Plan, type PlanOptions } from "./plan.ts";
import type { Report } from "./report.ts";
import { mainFile, scopeOf } from "./sites.ts";
import { detectHost, readSource } from "./sources.ts";
import { BRIDGE } from "./store.ts";

export interface ConvertOptions extends PlanOptions {
  sources: SourceFile[];
  /** Detected for each source when absent. */
  from?: HostId;
  /** `all` is every host but a source's own. */
  to: HostId[] | "all";
  /** Where to write. A local or user source keeps its scope unless this is `project`. */
  scope?: Scope;
  /** Whose entries these are. By default, each source file owns its own. */
  owner?: string;
  /** With `false`, writes plain entries for scripts that will be ported by hand. */
  bridge?: boolean;
}

export interface Batch {
  owner: string;
  site: Scope;
  hosts: Set<Adapter>;
  hooks: SourceHook[];
}

/** The sources' hooks, by owner and scope. */
export function readBatches(options: Omit<ConvertOptions, "to">, targets: Adapter[], plan: Plan): Batch[] {
  const { sources, from, scope, map = {} } = options;
  const batches = new Map<string, Batch>();
  for (const file of new Map(sources.map((source) => [source.path, source])).values()) {
    const host = from ? adapterOf(from) : detectHost(file, targets, plan.draft.original);
    const { hooks, findings } = readSource(host, file, plan.draft.original, map);
    const own = scopeOf(host, file.path);
    const site = own === "project" || scope === "project" ? (scope ?? own) : own;
    const owner = options.owner ?? file.path;
    const batch = batches.get(`${site} ${owner}`) ?? { owner, site, hosts: new Set(), hooks: [] };
    batches.set(`${site} ${owner}`, { ...batch, hosts: batch.hosts.add(host), hooks: batch.hooks.concat(hooks) });
    for (const finding of findings) plan.findings.push(finding);
  }
  return [...batches.values()];
}

export const noHooks = (sources: SourceFile[]): InputError =>
  new InputError(
    `There are no hooks in ${sources.map(({ path }) => path).join(", ") || "the project"}`,
    "Check the file, and the host given with --from.",
  );

/** Plans a conversion. It touches no file and runs nothing: the caller writes `files`. */
export function convert(options: ConvertOptions): Report {
  const { sources, to, bridge = true } = options;
  const named = to === "all" ? [] : [...new Set(to)].map(adapterOf);
  const plan = new Plan(options, draftOf(options, sources));
  for (const { hosts, ...batch } of readBatches(options, named, plan)) {
    const rows = batch.hooks.map((hook) => plan.addRow(hook));
    for (const target of to === "all" ? adapters.filter((adapter) => !hosts.has(adapter)) : named)
      plan.install(target, { ...batch, bridge }, rows);
  }
  const report = plan.report();
  if (report.hooks.length === 0 && report.files.length === 0 && !report.withheld) throw noHooks(sources);
  return report;
}

/** One target's file, as if it had none yet and with no files beside it: plain entries, or a module with the bridge inline. */
export function print(target: Adapter, options: PlanOptions, hooksFor: (plan: Plan) => SourceHook[]): Report & { text: string } {
  const plan = new Plan(options, draftOf(options));
  const hooks = hooksFor(plan);
  const { modules, blank } = target;
  const [path, draft] = [mainFile(target, "project") ?? "", draftOf({})];
  const installation = { owner: "stdout", site: "project", hooks, bridge: Boolean(modules), sources: plan.draft.read } as const;
  const { planned } = plan.install(
    target,
    installation,
    hooks.map((hook) => plan.addRow(hook)),
    draft,
  );
  const inline = modules?.standalone(
    planned.map(({ entry, data }) => ({ on: entry.on, data })),
    BRIDGE,
  );
  return { ...plan.report(), text: inline ?? draft.read(path) ?? blank?.(path) ?? "{}\n" };
}
