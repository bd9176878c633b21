import type { Adapter } from "../adapters/adapter.ts";
import type { HostId } from "../adapters/index.ts";
import { adapterOf, adapters } from "../adapters/index.ts";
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
import type { Installation } from "./read/installations.ts";
import { hostsWith, keptOn, removalsOf } from "./read/installations.ts";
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
  /** These hosts keep the hooks that they have now, as plain entries that are the user's. */
  keep?: HostId[];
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
  const isUnmigrated = store.migration?.outOfReach.some(({ owners }) => owners.includes(owner));
  if (isUnmigrated || store.all().some(isElsewhere)) {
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

function releaseOn(
  host: Adapter,
  owner: string,
  scope: Scope,
  project: ProjectReader,
): Installation {
  const kept = keptOn(host, owner, scope, project);
  const { label } = host.facts;
  if (host.modules)
    throw new InputError(
      `${label} has no plain entries`,
      `For a plugin that needs nothing else, run hookport convert --to ${host.facts.id} --stdout first.`,
    );
  if (kept.hooks.length === 0)
    throw new InputError(`"${owner}" has no hooks on ${label}`, "Name a host that has them.");
  return { ...kept, purpose: "release", bridge: false };
}

/** What `convert` had written before the owner took its hooks over. */
function formerCopies(owner: string, scope: Scope, project: ProjectReader): Installation[] {
  return adapters.flatMap((host) =>
    Object.entries(project.store(scope).of(owner, host).originals.converted).flatMap(
      ([former, hooks]) => {
        const own = hooks.filter(({ hosts }) => hosts[host.facts.id]);
        return own.length > 0 ? keptOn(host, former, scope, project, own) : [];
      },
    ),
  );
}

function installationsFor(
  owner: string,
  { scope = "project", to, keep = [] }: RemoveOptions,
  project: ProjectReader,
): Installation[] {
  const keepers = targetsOf(keep);
  const leaving = targetsOf(to ?? "all").filter((host) => !keepers.includes(host));
  return [
    ...removalsOf(owner, scope, leaving, project),
    ...keepers.map((host) => releaseOn(host, owner, scope, project)),
    ...(to || keepers.length > 0 ? [] : formerCopies(owner, scope, project)),
  ];
}

/** Plans the removal of one owner's entries, and puts back those that it took over. */
export function remove(options: RemoveOptions = {}): Report {
  checkOptions("remove", options, []);
  const { scope = "project", to, keep } = options;
  const settings = settingsOf(options);
  const project = new ProjectReader(options, [], settings.eventKeys);
  mendConflicts(scope, project);
  const owner = ownerIn(project, scope, options.owner);
  if (owner === undefined && keep?.length)
    throw new InputError("hookport has no entries here to keep", "Nothing to do.");
  const installations = owner === undefined ? [] : installationsFor(owner, options, project);

  const placed = place(readTargets(installations, project), settings);

  const files = new PendingFiles(project);
  const fileFindings = write(placed, files, settings.force);
  if (!to) files.store(scope).claims = {};
  // The scripts of hooks that are kept stay too.
  const left = owner === undefined || keep?.length ? undefined : leftovers(owner, scope, files);
  const released = placed.filter(({ purpose }) => purpose === "release");
  return reportOf(
    {
      hooks: released.flatMap(({ hooks }) => hooks),
      placed: released,
      findings: [...fileFindings, ...(left?.findings ?? [])],
      files: files.edits(),
      folders: left?.folders,
    },
    settings,
  );
}
