import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { type Batch, installable, manifestBatch } from "./batches.ts";
import { type ManifestFile, readManifest } from "./manifest/read.ts";
import { Carrier } from "./packaging/carry.ts";
import { addPlugins } from "./packaging/plugins.ts";
import { draftOf, Plan, type PlanOptions } from "./plan.ts";
import { hostsWith, release } from "./remove.ts";
import type { Report } from "./report.ts";
import { readLedger, storeFolders } from "./store.ts";
import { takeOver } from "./takeover.ts";

export interface GenerateOptions extends PlanOptions {
  /** hookport.yaml, or the same in JSON. Its paths start from the project root. */
  manifest: SourceFile;
  /** Only these of its targets. */
  to?: HostId[];
  scope?: Scope;
  owner?: string;
  /** Writes a plugin for each target below this folder, instead of the project's own files. */
  plugin?: string;
}

function generatePlugins({ manifest, at }: ManifestFile, batch: Batch, targets: Adapter[], out: string, plan: Plan): void {
  const { files = [], ...info } = manifest.plugin ?? {};
  const carrier = new Carrier(".", plan.draft, plan.disk, files, (path) => path.startsWith(`${out}/`));
  for (const [index, path] of files.entries()) {
    const source = at(["plugin", "files", index]);
    if (!plan.disk.exists(path)) throw new InputError(`There is no ${path}`, "Give its path from the project root.", source);
    for (const { code, message, help } of carrier.addAll(path)) plan.findings.push({ code, severity: "warning", message, help, source });
  }
  addPlugins(plan, batch, targets, { name: batch.owner, ...info }, carrier, out);
}

function generateEntries(batch: Batch, targets: Adapter[], plan: Plan): void {
  const { owner, site } = batch;
  const { draft, keys } = plan;
  const rows = batch.hooks.map((hook) => plan.addRow(hook));
  const lists = targets.map((target) => batch.hooksFor(target));
  for (const [index, target] of targets.entries()) {
    plan.findings.push(...takeOver(target, { site, owner, keys }, lists[index]?.filter((each) => each !== undefined) ?? [], draft));
  }
  // What `convert` made from a file that is now generated would be a second copy.
  const taken = readLedger(draft.read, storeFolders[site]).filter((file) => file.taken?.some((each) => each.owner === owner));
  for (const { path } of taken)
    for (const target of hostsWith(path, site, draft).filter((host) => targets.includes(host))) release(target, path, site, plan);
  for (const [index, target] of targets.entries()) plan.install(target, { owner, site, hooks: lists[index] ?? [] }, rows);
}

/** Plans every target's files from a manifest. */
export function generate(options: GenerateOptions): Report {
  const { to, plugin } = options;
  const source = readManifest(options.manifest);
  const { manifest } = source;
  const plan = new Plan(options, draftOf(options, [options.manifest]));
  const batch = manifestBatch(source, options, plan);
  const stranger = to?.find((id) => !manifest.targets.includes(id));
  if (stranger) throw new InputError(`${stranger} is not among the targets`, "Add it here.", source.at(["targets"]));
  const targets = [...new Set(to ?? manifest.targets)].map(adapterOf);
  const former = to ? [] : adapters.filter((adapter) => !targets.includes(adapter));

  if (plugin !== undefined) {
    generatePlugins(source, batch, targets, plugin, plan);
    for (const { facts } of former) plan.folders.push({ path: `${plugin}/${facts.id}`, files: {} });
    return plan.report();
  }
  for (const host of hostsWith(batch.owner, batch.site, plan.draft).filter((each) => former.includes(each)))
    release(host, batch.owner, batch.site, plan);
  generateEntries(batch.site === "user" ? installable(batch, plan, manifest.plugin?.files) : batch, targets, plan);
  return plan.report();
}
