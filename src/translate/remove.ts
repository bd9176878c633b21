import type { HostId } from "../adapters/index.ts";
import { adapterOf } from "../adapters/index.ts";
import { distinct } from "../formats/collections.ts";
import { listed } from "../formats/words.ts";
import { warning } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError } from "../ir/source.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf, targetsOf } from "./options.ts";
import { place } from "./place/place.ts";
import { mendConflicts } from "./read/conflicts.ts";
import { hostsWith, removalsOf } from "./read/installations.ts";
import { ProjectReader } from "./read/project.ts";
import { readTargets } from "./read/targets.ts";
import type { Report, Results } from "./report.ts";
import { reportOf } from "./report.ts";
import { hostsIn } from "./store/data-file.ts";
import { scriptFolder } from "./store/folders.ts";
import type { Holding } from "./store/holding.ts";
import { PendingFiles } from "./write/pending-files.ts";
import { write } from "./write/write.ts";

export interface RemoveOptions extends PlanOptions {
  /** Needed where there are several. */
  owner?: string;
  scope?: Scope;
  to?: HostId[];
}

/** Nothing, where there are no entries at all and no owner is named. */
function ownerIn(project: ProjectReader, scope: Scope, given?: string): string | undefined {
  const store = project.store(scope);
  const known = [...store.all().map(({ data }) => data.owner), ...store.unknownNames()];
  const owners = distinct([...known, ...(given ? [given] : [])]).filter(
    (name) => hostsWith(name, scope, project).length > 0,
  );
  const owner = given ?? (owners.length === 1 ? owners[0] : undefined);
  if (owners.length === 0 || (owner !== undefined && owners.includes(owner))) return owner;
  const message =
    owner === undefined
      ? "Several owners have entries here"
      : `There are no ${scope} entries of "${owner}"`;
  const choices = owners.map((name) => JSON.stringify(name));
  throw new InputError(message, `Pass --owner with ${listed(choices, "or")}.`);
}

/**
 * What is left of an owner after a removal: entries in a folder that has moved, or else scripts
 * that no entry needs.
 */
function leftovers(
  owner: string,
  scope: Scope,
  files: PendingFiles,
): Pick<Results, "findings" | "folders"> {
  const store = files.store(scope);
  const isElsewhere = (holding: Holding): boolean =>
    holding.data.owner === owner &&
    hostsIn(holding.data).some((id) => !store.on(adapterOf(id)).includes(holding));
  if (store.all().some(isElsewhere)) {
    const message = `"${owner}" also has entries in a host's folder that its variables do not point to now`;
    return {
      findings: [
        warning(
          "other-owner",
          message,
          "Run remove again with the variables that they were installed with.",
        ),
      ],
    };
  }
  const isGone = scope === "user" && hostsWith(owner, scope, files).length === 0;
  return { findings: [], folders: isGone ? [{ path: scriptFolder(owner), files: {} }] : [] };
}

/** Plans the removal of one owner's entries, and puts back those that it took over. */
export function remove(options: RemoveOptions = {}): Report {
  checkOptions("remove", options, []);
  const { scope = "project", to } = options;
  const settings = settingsOf(options);
  const project = new ProjectReader(options, [], settings.eventKeys);
  mendConflicts(scope, project);
  const owner = ownerIn(project, scope, options.owner);
  const removals =
    owner === undefined ? [] : removalsOf(owner, scope, targetsOf(to ?? "all"), project);

  const placed = place(readTargets(removals, project), settings);

  const files = new PendingFiles(project);
  const fileFindings = write(placed, files, settings.force);
  if (!to) files.store(scope).claims = {};
  const left = owner === undefined ? undefined : leftovers(owner, scope, files);
  return reportOf(
    {
      findings: [...fileFindings, ...(left?.findings ?? [])],
      files: files.edits(),
      folders: left?.folders,
    },
    settings,
  );
}
