import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { mainFile } from "../adapters/shared/files.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { readBatches } from "./batches.ts";
import type { PlanOptions, SourceOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import type { Report } from "./report.ts";
import { runtimeFor } from "./store/runtime.ts";

export interface ConvertOptions extends PlanOptions, SourceOptions {
  /** `all` is every host but a source's own. */
  to: HostId[] | "all";
  /** With `false`, writes plain entries for scripts that will be ported by hand. */
  bridge?: boolean;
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
  for (const { owner, destination, hosts, hooks, hooksFor } of readBatches(options, named, plan)) {
    const rows = hooks.map((hook) => plan.addRow(hook));
    for (const target of to === "all" ? adapters.filter((adapter) => !hosts.includes(adapter)) : named) {
      plan.install(target, { owner, destination, bridge, hooks: hooksFor(target) }, rows);
    }
  }
  const report = plan.report();
  if (report.hooks.length === 0 && report.files.length === 0 && !report.withheld) throw noHooks(sources);
  return report;
}

/** One target's file, as if it had none yet and with no files beside it: plain entries, or a module with the bridge inline. */
export function convertToText(options: Omit<ConvertOptions, "to" | "bridge" | "scope"> & { to: HostId }): Report & { text: string } {
  const target = adapterOf(options.to);
  const { modules, blank } = target;
  const plan = new Plan(options, draftOf(options, options.sources));
  const batches = readBatches({ ...options, scope: "project" }, [target], plan);
  const rows = batches.flatMap(({ hooks }) => hooks.map((hook) => plan.addRow(hook)));
  if (rows.length === 0) throw noHooks(options.sources);

  const [path, draft] = [mainFile(target, "project") ?? "", draftOf({})];
  const hooks = batches.flatMap(({ hooksFor }) => hooksFor(target));
  const { planned } = plan.install(
    target,
    { owner: "stdout", destination: "project", hooks, bridge: Boolean(modules), sources: plan.draft.read },
    rows,
    draft,
  );
  const inline = modules?.standalone(
    planned.map(({ entry, data }) => ({ on: entry.on, data: JSON.parse(data ?? "") })),
    runtimeFor([options.to, ...planned.flatMap(({ record }) => record?.uses ?? [])]),
  );
  return { ...plan.report(), text: inline ?? draft.read(path) ?? blank?.(path) ?? "{}\n" };
}
