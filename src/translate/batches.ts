// The hooks that one owner has in one scope.

import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf } from "../adapters/index.ts";
import { mainFile, scopeOf } from "../adapters/shared/files.ts";
import { memo } from "../formats/collections.ts";
import { listed, slug } from "../formats/words.ts";
import type { Finding } from "../ir/finding.ts";
import { followsSettings, type Scope, type SourceHook } from "../ir/hook.ts";
import type { SourceOptions } from "./options.ts";
import type { Plan } from "./plan.ts";
import { sharedPartOf } from "./read/environment.ts";
import { hooksOf } from "./read/manifest.ts";
import { isManifest, type ManifestFile, readManifest } from "./read/manifest-file.ts";
import { ScriptCollector } from "./read/scripts/collector.ts";
import { detectHost, readFile, readSource } from "./read/sources.ts";
import { digestText } from "./store/identity.ts";
import { storeFolders } from "./store/ledger.ts";

export interface Batch {
  owner: string;
  destination: Scope;
  /** The hosts that they were read from. */
  hosts: Adapter[];
  hooks: SourceHook[];
  /** In step with `hooks`, with a gap for each that the target does not get. */
  hooksFor(target: Adapter): (SourceHook | undefined)[];
}

export const batchOf = (owner: string, destination: Scope, hooks: SourceHook[], hosts: Adapter[] = []): Batch => ({
  owner,
  destination,
  hosts,
  hooks,
  hooksFor: () => hooks,
});

/** Hooks that are switched on, yet go to no host. */
function strandedHooks({ manifest: { hooks, targets, defaults }, at }: ManifestFile): Finding[] {
  return (hooks ?? []).flatMap(({ name, only, enabled = defaults?.enabled, accept = defaults?.accept }, index): Finding[] => {
    if (enabled === false || targets.some((target) => only?.includes(target) ?? true)) return [];
    const cause =
      only?.length === 0
        ? '"only" is empty'
        : only
          ? `${listed(only)} ${only.length > 1 ? "are" : "is"} not among the targets`
          : "there are no targets";
    return [
      {
        code: "no-target",
        severity: "warning",
        hook: name,
        message: `This hook is generated for no host, since ${cause}`,
        help: 'Add a host to "only" and to "targets", or write "enabled: false".',
        source: at(only ? ["hooks", index, "only"] : ["targets"]),
        accepted: accept?.includes("no-target") || undefined,
      },
    ];
  });
}

/** Gives hooks with `settingsEnv` the variables of today's settings, but not on the host `atHome`, which does that itself. */
function withSettings(hooks: (SourceHook | undefined)[], plan: Plan, atHome?: Adapter): (SourceHook | undefined)[] {
  const { original } = plan.draft;
  const envOn = memo((host: Adapter) => {
    const path = mainFile(host, "project") ?? "";
    const text = host === atHome ? undefined : original(path);
    return sharedPartOf((text?.trim() && readFile(host, { path, text }, original).env) || {}, () => plan.isPrivate(host, path));
  });
  return hooks.map((each) => {
    if (!each || !followsSettings(each.hook)) return each;
    const { kept, omissions } = envOn(adapterOf(each.hook.protocol));
    return { ...each, hook: { ...each.hook, inheritedEnv: kept }, omissions };
  });
}

export function manifestBatch(
  source: ManifestFile,
  { owner = source.manifest.name, scope = "project", plugin }: Omit<SourceOptions, "sources"> & { plugin?: string },
  plan: Plan,
): Batch {
  const { original } = plan.draft;
  const { manifest } = source;
  plan.adopt(manifest);
  const hooks = hooksOf(source, owner, original) as SourceHook[];
  plan.findings.push(...strandedHooks(source));
  const isSameEverywhere =
    manifest.defaults?.enabled !== false && !manifest.hooks?.some(({ only, overrides, enabled }) => only || overrides || enabled === false);
  return {
    ...batchOf(owner, scope, hooks),
    hooksFor: (target) =>
      withSettings(
        isSameEverywhere ? hooks : hooksOf(source, owner, original, target.facts.id),
        plan,
        scope !== "user" && plugin === undefined ? target : undefined,
      ),
  };
}

export const scriptFolder = (owner: string): string =>
  `${storeFolders.user}/scripts/${slug(owner) === owner ? owner : `${slug(owner)}-${digestText(owner).slice(0, 6)}`}`;

/** Hooks that go from a project into the user's files run in every project, so their scripts are copied to the user's home. */
export function installable(batch: Batch, plan: Plan, wanted: string[] = []): Batch {
  const path = scriptFolder(batch.owner);
  const collector = new ScriptCollector(".", plan.draft, plan.disk, { wanted, ships: false });
  for (const each of wanted) collector.addAll(each);
  const carry = (each: SourceHook | undefined): SourceHook | undefined => {
    if (!each || each.origin.startsWith("~/")) return each;
    const { plugin } = each.hook;
    if (!plugin) return collector.carry(each, path);
    const caveat = {
      effect: "unportable",
      code: "plugin-root",
      message: "A plugin's folder cannot be found from other projects",
      help: "Convert the plugin's folder, and install the result.",
    } as const;
    return { ...each, hook: { ...each.hook, caveats: [caveat] } };
  };
  const folder = { path, files: {} };
  plan.folders.push(folder);
  return {
    ...batch,
    hooksFor(target) {
      const hooks = batch.hooksFor(target).map(carry);
      folder.files = collector.copies();
      return hooks;
    },
  };
}

export function readBatches(options: SourceOptions, targets: Adapter[], plan: Plan): Batch[] {
  const { sources, from, scope } = options;
  const { original } = plan.draft;
  const batches = new Map<string, Batch>();
  for (const file of new Map(sources.map((source) => [source.path, source])).values()) {
    if (!from && isManifest(file)) {
      batches.set(file.path, manifestBatch(readManifest(file), options, plan));
      continue;
    }
    const host = from ? adapterOf(from) : detectHost(file, targets, original);
    const own = scopeOf(host, file.path);
    const destination = own === "project" || scope === "project" ? (scope ?? own) : own;
    const { hooks, findings } = readSource(
      host,
      file,
      original,
      plan.keys,
      () => destination === "project" && plan.isPrivate(host, file.path),
    );
    const owner = options.owner ?? file.path;
    const known = batches.get(`${destination} ${owner}`);
    batches.set(
      `${destination} ${owner}`,
      batchOf(owner, destination, known?.hooks.concat(hooks) ?? hooks, [...(known?.hosts ?? []), host]),
    );
    for (const finding of findings) plan.findings.push(finding);
  }
  return [...batches.values()].map((batch) =>
    batch.destination === "user" && !batch.owner.startsWith("~/") ? installable(batch, plan) : batch,
  );
}
