import { posix } from "node:path";
import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { distinct } from "../formats/collections.ts";
import { typedPath } from "../formats/paths.ts";
import type { Finding } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { checkOptions } from "./check-options.ts";
import { emitPlugins } from "./convert-plugin.ts";
import type { PlanOptions, Settings } from "./options.ts";
import { settingsOf } from "./options.ts";
import { place } from "./place/place.ts";
import { adoptingInstallations } from "./read/adoption.ts";
import { mendConflicts } from "./read/conflicts.ts";
import { removalsOf } from "./read/installations.ts";
import { readManifestHooks } from "./read/manifest.ts";
import { type ManifestFile, manifestNames, readManifest } from "./read/manifest-file.ts";
import { otherPluginIn, packManifest } from "./read/plugin.ts";
import { ProjectReader } from "./read/project.ts";
import { missingScripts } from "./read/scripts/code.ts";
import { intoUserFolder } from "./read/scripts/relocate.ts";
import type { HookSet } from "./read/sources.ts";
import { readTargets } from "./read/targets.ts";
import type { Report } from "./report.ts";
import { reportOf } from "./report.ts";
import { formerNames, unknownEntries } from "./strays.ts";
import { upkeepAfter } from "./upkeep.ts";
import { PendingFiles } from "./write/pending-files.ts";
import { write } from "./write/write.ts";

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

/** A manifest, read for one run. */
interface Generation {
  file: ManifestFile;
  set: HookSet;
  findings: Finding[];
  targets: Adapter[];
  /** The hosts that must not have its hooks, since it no longer lists them. */
  unlisted: Adapter[];
  project: ProjectReader;
  settings: Settings;
}

function generatePlugins(
  { file, set, findings, targets, unlisted, project, settings }: Generation,
  out: string,
): Report {
  const folderFor = ({ facts }: Adapter): string => posix.join(out, facts.id);
  const holderOf = (host: Adapter): string | undefined =>
    otherPluginIn(folderFor(host), host, set.owner, project.read);
  const other = settings.force ? undefined : targets.map(holderOf).find(Boolean);
  if (other)
    throw new InputError(
      `${out} holds the plugin "${other}"`,
      "Choose another folder, or pass --force to replace it.",
    );
  const results = emitPlugins(
    packManifest(file, set, out, targets, project),
    targets,
    folderFor,
    project,
    settings,
  );
  const stale = unlisted
    .filter((host) => !holderOf(host))
    .map((host) => ({ path: folderFor(host), files: {} }));
  return reportOf(
    {
      ...results,
      findings: [...findings, ...results.findings],
      folders: [...results.folders, ...stale],
    },
    settings,
  );
}

function generateEntries({
  file,
  set: given,
  findings,
  targets,
  unlisted,
  project,
  settings,
}: Generation): Report {
  const { manifest } = file;
  // The targets that are not written now keep their scripts.
  const { set, folders } = intoUserFolder(
    given,
    manifest.targets.map(adapterOf),
    project,
    manifest.plugin?.files?.map(typedPath),
  );
  const removals = removalsOf(set.owner, set.scope, unlisted, project);
  const installations = adoptingInstallations(
    set,
    targets,
    manifestNames.includes(file.file.path),
    project,
  );

  const placed = place(readTargets([...removals, ...installations], project), settings);

  const files = new PendingFiles(project);
  const fileFindings = write(placed, files, settings.force);
  const edits = files.edits();
  const upkeep = upkeepAfter(placed, files, edits, settings);
  return reportOf(
    {
      hooks: set.hooks,
      placed,
      findings: [
        ...findings,
        ...fileFindings,
        ...upkeep,
        ...unknownEntries(set, targets, project, settings.force),
        ...formerNames(set, file, project),
      ],
      files: edits,
      folders,
    },
    settings,
  );
}

/** Plans every target's files from a manifest. */
export function generate(options: GenerateOptions): Report {
  checkOptions("generate", options, ["manifest"]);
  const { to, plugin, disk } = options;
  const file = readManifest(options.manifest);
  const listedIds = file.manifest.targets;
  const settings = settingsOf(options, [file]);
  const project = new ProjectReader(options, [options.manifest], settings.eventKeys);
  if (plugin === undefined) {
    const { scope = "project", owner } = options;
    // After a change of `name`, the entries under the old one are still this manifest's.
    if (owner === undefined) project.store(scope).inherit(file.manifest.name, file.file.path);
    mendConflicts(scope, project);
  }
  const { findings: own, ...set } = readManifestHooks(file, options, project);
  const stranger = to?.find((id) => !listedIds.includes(id));
  if (stranger)
    throw new InputError(
      `${stranger} is not among the targets`,
      "Add it here.",
      file.at(["targets"]),
    );

  const findings = [
    ...own,
    ...(disk ? set.hooks.flatMap((hook) => missingScripts(hook, disk)) : []),
  ];
  const targets = distinct(to ?? listedIds).map(adapterOf);
  const unlisted = to ? [] : adapters.filter((adapter) => !targets.includes(adapter));
  const generation = { file, set, findings, targets, unlisted, project, settings };
  return plugin === undefined ? generateEntries(generation) : generatePlugins(generation, plugin);
}
