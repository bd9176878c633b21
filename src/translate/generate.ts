import { posix } from "node:path";
import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { mainFile } from "../adapters/shared/files.ts";
import { looksFirst, pathWords } from "../formats/shell/path-words.ts";
import { commandLine, shellWord } from "../formats/shell/quoting.ts";
import type { Finding } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { type Batch, installable, manifestBatch } from "./batches.ts";
import type { Folders, PlanOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import { type ManifestFile, manifestNames, readManifest } from "./read/manifest-file.ts";
import { ScriptCollector } from "./read/scripts/collector.ts";
import type { Report } from "./report.ts";
import { identityOf } from "./store/identity.ts";
import { parseData, readLedger, storeFolders } from "./store/ledger.ts";
import { HostFile } from "./write/host-file.ts";
import { hostsWith, release } from "./write/owners.ts";
import { addPlugins, otherPluginIn } from "./write/plugin.ts";
import { type Taken, takeOver } from "./write/takeover.ts";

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
  const collector = new ScriptCollector(".", plan.draft, plan.disk, {
    wanted: files,
    ships: true,
    isLeftOut: (path) => path.startsWith(`${out}/`),
  });
  for (const [index, path] of files.entries()) {
    const source = at(["plugin", "files", index]);
    if (!plan.disk.exists(path)) throw new InputError(`There is no ${path}`, "Give its path from the project root.", source);
    for (const { code, message, help } of collector.addAll(path)) plan.findings.push({ code, severity: "warning", message, help, source });
  }
  addPlugins(plan, batch, targets, { name: batch.owner, ...info }, collector, ({ facts }) => posix.join(out, facts.id));
}

/** What `convert` made from a hook that is now generated would be a second copy. */
function dropCopies({ path: owner, identities }: Taken, destination: Scope, targets: Adapter[], plan: Plan): void {
  for (const target of hostsWith(owner, destination, plan.draft).filter((host) => targets.includes(host))) {
    const copies = new HostFile(
      target,
      mainFile(target, destination) ?? "",
      { destination, owner, keys: plan.keys },
      plan.draft,
    ).ownHooks();
    const hooks = copies.filter(({ hook }) => !identities.has(identityOf(hook)));
    plan.install(target, { owner, destination, hooks, accept: ["scope-widened", "stale-copy"], isQuiet: true }, []);
  }
}

/** A misspelt script would be graded as if it ran. */
function missingScripts({ hooks }: Batch, disk: Folders): Finding[] {
  return hooks.flatMap(({ hook: { name, action, cwd = ".", plugin }, source, accept }) => {
    const words = action.type === "command" && !plugin && !looksFirst(action.command) ? pathWords(commandLine(action)) : [];
    const paths = words.flatMap(({ role, from, path }) =>
      role === "argument" ? [] : from === "cwd" ? posix.join(cwd, path) : from === "project" ? path : [],
    );
    return paths
      .filter((path) => !disk.exists(path) && !disk.exists(`${path}.js`) && !accept?.includes("missing-script"))
      .map(
        (path): Finding => ({
          code: "missing-script",
          severity: "warning",
          hook: name,
          message: `There is no ${path}`,
          help: "Mend the path, or add the script.",
          source,
        }),
      );
  });
}

/** After a change of `name`, the old entries are another owner's. */
function formerOwners(file: string, { owner, destination }: Batch, plan: Plan): Finding[] {
  const { read } = plan.draft;
  const records = readLedger(read, storeFolders[destination]).flatMap(({ entries }) => entries.filter((each) => each.owner !== owner));
  const origins = records.map(({ original, data = "" }) => original?.origin ?? (data && parseData(read(data))?.hooks[0]?.origin));
  return [...new Set(records.flatMap((each, index) => (origins[index] === `${file}#${each.owner}` ? each.owner : [])))].map((name) => {
    const message = `Entries from ${file} also stand under the name "${name}", and run as they were`;
    return {
      code: "other-owner",
      severity: "warning",
      message,
      help: `If it has been renamed, run hookport remove --owner ${shellWord(name)}, then generate again.`,
    };
  });
}

function generateEntries(batch: Batch, targets: Adapter[], hasClaims: boolean, plan: Plan): void {
  const { owner, destination } = batch;
  const { draft, keys } = plan;
  const rows = batch.hooks.map((hook) => plan.addRow(hook));
  const lists = targets.map((target) => batch.hooksFor(target));
  const taken = targets.flatMap((target, index) =>
    takeOver(target, { destination, owner, keys, hasClaims }, lists[index]?.filter((each) => each !== undefined) ?? [], draft),
  );
  for (const each of taken) {
    plan.findings.push(each.finding);
    dropCopies(each, destination, targets, plan);
  }
  for (const [index, target] of targets.entries()) plan.install(target, { owner, destination, hooks: lists[index] ?? [] }, rows);
}

/** Plans every target's files from a manifest. */
export function generate(options: GenerateOptions): Report {
  const { to, plugin } = options;
  const source = readManifest(options.manifest);
  const { manifest } = source;
  const plan = new Plan(options, draftOf(options, [options.manifest]));
  const batch = manifestBatch(source, options, plan);
  if (options.disk) plan.findings.push(...missingScripts(batch, options.disk));
  const stranger = to?.find((id) => !manifest.targets.includes(id));
  if (stranger) throw new InputError(`${stranger} is not among the targets`, "Add it here.", source.at(["targets"]));
  const targets = [...new Set(to ?? manifest.targets)].map(adapterOf);
  const former = to ? [] : adapters.filter((adapter) => !targets.includes(adapter));

  if (plugin !== undefined) {
    const holderOf = (host: Adapter): string | undefined =>
      otherPluginIn(posix.join(plugin, host.facts.id), host, batch.owner, plan.draft.original);
    const other = options.force ? undefined : targets.map(holderOf).find(Boolean);
    if (other) throw new InputError(`${plugin} holds the plugin "${other}"`, "Choose another folder, or pass --force to replace it.");
    generatePlugins(source, batch, targets, plugin, plan);
    for (const { facts } of former.filter((host) => !holderOf(host))) plan.folders.push({ path: `${plugin}/${facts.id}`, files: {} });
    return plan.report();
  }
  for (const host of hostsWith(batch.owner, batch.destination, plan.draft).filter((each) => former.includes(each)))
    release(host, batch.owner, batch.destination, plan);
  const { path } = options.manifest;
  if (batch.destination !== "user" && options.owner === undefined) plan.findings.push(...formerOwners(path, batch, plan));
  const placed = batch.destination === "user" ? installable(batch, plan, manifest.plugin?.files) : batch;
  // The targets that are not written now keep their scripts.
  for (const id of to ? manifest.targets : []) placed.hooksFor(adapterOf(id));
  generateEntries(placed, targets, manifestNames.includes(path), plan);
  return plan.report();
}
