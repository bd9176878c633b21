import { adapterOf, type HostId } from "../adapters/index.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { checkOptions } from "./check-options.ts";
import { emitSets } from "./emit.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf, targetsOf } from "./options.ts";
import { place } from "./place/place.ts";
import { installationsOf } from "./read/installations.ts";
import { ProjectReader } from "./read/project.ts";
import type { HookSet, SourceOptions } from "./read/sources.ts";
import { manifestsAmong, readSources } from "./read/sources.ts";
import { asEmptyTarget } from "./read/targets.ts";
import type { Report } from "./report.ts";
import { reportOf } from "./report.ts";
import { writeAlone } from "./write/write.ts";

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
  checkOptions("convert", options, ["sources", "to"]);
  const { sources, to } = options;
  const manifests = manifestsAmong(options);
  const settings = settingsOf(options, manifests.values());
  const project = new ProjectReader(options, sources, settings.eventKeys);
  const read = readSources(options, manifests, to === "all" ? [] : targetsOf(to), project);
  const report = emitSets(read, options, project, settings);
  if (report.hooks.length === 0 && report.files.length === 0 && !report.withheld)
    throw noHooks(sources);
  return report;
}

/**
 * One target's file, as if it had none yet and with no files beside it: plain entries, or a module
 * with the bridge inline.
 */
export function convertToText(
  options: Omit<ConvertOptions, "to" | "bridge" | "scope"> & { to: HostId },
): Report & { text: string } {
  checkOptions("convertToText", options, ["sources", "to"]);
  const target = adapterOf(options.to);
  const manifests = manifestsAmong(options);
  const settings = settingsOf(options, manifests.values());
  const project = new ProjectReader(options, options.sources, settings.eventKeys);
  const { sets, findings } = readSources(
    { ...options, scope: "project" },
    manifests,
    [target],
    project,
  );
  const hooks = sets.flatMap((set) => set.hooks);
  if (hooks.length === 0) throw noHooks(options.sources);

  const set: HookSet = { owner: "stdout", scope: "project", foundOn: [], hooks };
  const placed = place(
    installationsOf(set, [target], Boolean(target.modules)).map(asEmptyTarget),
    settings,
  );
  const text = placed.map((each) => writeAlone(each, project.read)).join("");
  return { ...reportOf({ hooks, placed, findings }, settings), text };
}
