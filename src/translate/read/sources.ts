// The files that a conversion is given, as sets of hooks.

import type { Adapter } from "../../adapters/adapter.ts";
import type { HostId } from "../../adapters/index.ts";
import { adapterOf } from "../../adapters/index.ts";
import { scopeOf } from "../../adapters/shared/files.ts";
import { distinct, groupBy } from "../../formats/collections.ts";
import type { Finding } from "../../ir/finding.ts";
import type { Hook, Scope } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import { detectHost } from "./detect.ts";
import { readManifestHooks } from "./manifest.ts";
import type { ManifestFile } from "./manifest-file.ts";
import { isManifest, readManifest } from "./manifest-file.ts";
import type { ProjectReader } from "./project.ts";
import { readSource } from "./source.ts";

export interface SourceOptions {
  sources: SourceFile[];
  /** Detected for each source when absent. */
  from?: HostId;
  /** Where to write. A local or user source keeps its scope unless this is `project`. */
  scope?: Scope;
  /** Whose entries these are. By default, each source file owns its own. */
  owner?: string;
}

/** The hooks that one owner has in one scope. */
export interface HookSet {
  owner: string;
  scope: Scope;
  /** The hosts whose files they were read from. */
  foundOn: string[];
  hooks: Hook[];
}

/** The sources that are hookport's own manifests, by path. They hold settings for the whole run. */
export function manifestsAmong({ sources, from }: SourceOptions): Map<string, ManifestFile> {
  return new Map(
    (from ? [] : sources.filter(isManifest)).map((file) => [file.path, readManifest(file)]),
  );
}

/** A local or user hook keeps its scope, unless it is wanted for the project. */
export const scopeFor = (own: Scope, wanted?: Scope): Scope =>
  own === "project" || wanted === "project" ? (wanted ?? own) : own;

function readHostSource(
  file: SourceFile,
  options: SourceOptions,
  targets: Adapter[],
  project: ProjectReader,
): HookSet & { findings: Finding[] } {
  const host = options.from ? adapterOf(options.from) : detectHost(file, targets, project);
  const scope = scopeFor(scopeOf(host, file.path), options.scope);
  const exposesPrivateFile = (): boolean =>
    scope === "project" && project.isPrivate(host, file.path);
  return {
    owner: options.owner ?? file.path,
    scope,
    foundOn: [host.facts.id],
    ...readSource(host, file, project, exposesPrivateFile),
  };
}

/** One set for each source. `targets` only help to tell whose a file is. */
export function readSources(
  options: SourceOptions,
  manifests: Map<string, ManifestFile>,
  targets: Adapter[],
  project: ProjectReader,
): { sets: HookSet[]; findings: Finding[] } {
  const files = new Map(options.sources.map((file) => [file.path, file]));
  const sets = [...files.values()].map((file) => {
    const manifest = manifests.get(file.path);
    return manifest
      ? readManifestHooks(manifest, options, project)
      : readHostSource(file, options, targets, project);
  });
  return { sets, findings: sets.flatMap(({ findings }) => findings) };
}

/** An owner's entries are replaced together, so its sets must be one. */
export function joinSets(sets: HookSet[]): HookSet[] {
  return [...groupBy(sets, ({ scope, owner }) => `${scope} ${owner}`).values()].map((same) => ({
    owner: same[0].owner,
    scope: same[0].scope,
    foundOn: distinct(same.flatMap(({ foundOn }) => foundOn)),
    hooks: same.flatMap(({ hooks }) => hooks),
  }));
}
