// Entries that may be a manifest's own from an earlier run, but that hookport cannot know to be.

import type { Adapter } from "../adapters/adapter.ts";
import { mainFile } from "../adapters/shared/files.ts";
import { typedWord } from "../bridge/platform.ts";
import { distinct } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import { note, warning } from "../ir/finding.ts";
import { handAdded } from "./read/hand-added.ts";
import type { ManifestFile } from "./read/manifest-file.ts";
import { readHostFile } from "./read/ownership.ts";
import type { ProjectReader } from "./read/project.ts";
import type { HookSet } from "./read/sources.ts";
import type { OwnerData } from "./store/data-file.ts";
import { manifestOrigin } from "./store/data-file.ts";
import { isPlainlyOurs } from "./store/prefix.ts";
import { namesCalledBy } from "./store/store.ts";

/** Without its data, hookport cannot tell its own earlier plain entries from hand-written ones. */
export function unknownEntries(
  set: HookSet,
  targets: Adapter[],
  project: ProjectReader,
  force = false,
): Finding[] {
  const store = project.store(set.scope);
  const unrecorded = targets.filter((host) => {
    const { data, earlier, outdated } = store.of(set.owner, host);
    const slot = { target: host, destination: set.scope, owner: set.owner };
    const isForced =
      force &&
      readHostFile(slot, mainFile(host, set.scope) ?? "", project).altered.some(({ now }) => !now);
    return isForced || outdated === "lost" || (!data.hookport && earlier.length === 0);
  });
  const added = handAdded(set, unrecorded, project).filter(
    ({ path, host }) => path === mainFile(host, set.scope),
  );
  const wasHere =
    added.length > 0 &&
    unrecorded.some((host) =>
      namesCalledBy(host, set.scope, project.read).includes(store.of(set.owner, host).data.name),
    );
  return added.map(({ host, found: { entry, source } }) => ({
    ...(wasHere || isPlainlyOurs(entry) ? warning : note)(
      "not-in-manifest",
      `${host.facts.label} has a hook that the manifest lacks. hookport has no record of writing it, so it stays`,
      "Delete it if it is left from an earlier run, or take it in with hookport init --merge.",
    ),
    host: host.facts.id,
    source,
  }));
}

/**
 * Other owners that look like this manifest under an earlier name, where hookport cannot be sure.
 */
export function formerNames(
  { owner, scope, hooks }: HookSet,
  { file, at }: ManifestFile,
  project: ProjectReader,
): Finding[] {
  const names = new Set(hooks.map(({ name }) => name));
  const isFormer = (data: OwnerData): boolean =>
    data.manifest
      ? data.manifest !== file.path && project.read(data.manifest) === undefined
      : data.hooks.length > 0 &&
        data.hooks.every(
          ({ name, origin }) =>
            names.has(name) && origin === manifestOrigin(file.path, data.owner, data.owner),
        );
  const others = project
    .store(scope)
    .all()
    .filter(({ data }) => data.owner !== owner && isFormer(data));
  return distinct(others.map(({ data }) => data.owner)).map((name) => ({
    ...warning(
      "other-owner",
      `The hooks of "${name}" still run, and may be this manifest's under an earlier name`,
      `If so, run hookport remove --owner ${typedWord(name)}${scope === "project" ? "" : ` --scope ${scope}`}, then generate again.`,
    ),
    source: at(["name"]),
  }));
}
