import type { HostId } from "../adapters/index.ts";
import { distinct } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import type { HookInput, Scope } from "../ir/hook.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions, Settings } from "./options.ts";
import { settingsOf, targetsOf } from "./options.ts";
import { place } from "./place/place.ts";
import { mendConflicts } from "./read/conflicts.ts";
import { readGivenHooks } from "./read/given-hooks.ts";
import { installationsOf } from "./read/installations.ts";
import { ProjectReader } from "./read/project.ts";
import { intoUserFolder } from "./read/scripts/relocate.ts";
import type { HookSet } from "./read/sources.ts";
import { joinSets } from "./read/sources.ts";
import { readTargets } from "./read/targets.ts";
import type { Report } from "./report.ts";
import { reportOf } from "./report.ts";
import { upkeepAfter } from "./upkeep.ts";
import { PendingFiles } from "./write/pending-files.ts";
import { write } from "./write/write.ts";

export interface EmitOptions extends PlanOptions {
  /** From `parse`, or built by a program. */
  hooks: HookInput<HostId>[];
  /** `all` is every host but those that the hooks were found on. */
  to: HostId[] | "all";
  /** Whose entries these are. By default each hook's own `owner`, or else `hookport`. */
  owner?: string;
  /** Where to write. A local or user hook keeps its scope. */
  scope?: Scope;
  /** With `false`, writes plain entries for scripts that will be ported by hand. */
  bridge?: boolean;
}

/** Plans each set's entries on its targets. */
export function emitSets(
  { sets, findings }: { sets: HookSet[]; findings: Finding[] },
  { to, bridge }: Pick<EmitOptions, "to" | "bridge">,
  project: ProjectReader,
  settings: Settings,
): Report {
  const relocated = joinSets(sets).map((set) =>
    intoUserFolder(set, targetsOf(to, set.foundOn), project),
  );
  for (const scope of distinct(sets.map((set) => set.scope))) mendConflicts(scope, project);
  const installations = relocated.flatMap(({ set }) =>
    installationsOf(set, targetsOf(to, set.foundOn), bridge),
  );
  const targets = readTargets(installations, project);

  const placed = place(targets, settings);

  const files = new PendingFiles(project);
  const fileFindings = write(placed, files, settings.force);

  const hooks = relocated.flatMap(({ set }) => set.hooks);
  const folders = relocated.flatMap((each) => each.folders);
  const edits = files.edits();
  const upkeep = upkeepAfter(placed, files, edits, settings);
  return reportOf(
    { hooks, placed, findings: [...findings, ...fileFindings, ...upkeep], files: edits, folders },
    settings,
  );
}

/** Plans the files for hooks in the IR. It touches no file and runs nothing. */
export function emit(options: EmitOptions): Report {
  checkOptions("emit", options, ["hooks", "to"]);
  const settings = settingsOf(options);
  const project = new ProjectReader(options, [], settings.eventKeys);
  return emitSets(
    { sets: readGivenHooks(options, project), findings: [] },
    options,
    project,
    settings,
  );
}
