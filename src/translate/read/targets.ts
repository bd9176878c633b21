// All that placing must know of a target's files, since it sees none.

import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { alsoLoadedBy, borrowedHost, hostHookOf } from "../../adapters/index.ts";
import { dropsFile } from "../../adapters/shared/faults.ts";
import { filesOf, mainFile, newFileWith } from "../../adapters/shared/files.ts";
import type { Finding } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Position } from "../../ir/source.ts";
import { unlessBadInput } from "../../ir/source.ts";
import type { Installation } from "./installations.ts";
import { hasEntries, hooksFor, withDependents } from "./installations.ts";
import { withOwners } from "./owners.ts";
import type { HostFile } from "./ownership.ts";
import { readHostFile, variablesOf } from "./ownership.ts";
import type { ProjectReader } from "./project.ts";
import type { ScopeEvents } from "./scopes.ts";
import { eventsAround } from "./scopes.ts";
import { unwrap } from "./unwrap.ts";

/** A hook that a target has already, and that is not the installing owner's. */
export interface PresentHook {
  hook: Hook;
  /** Absent for one that was written by hand. */
  owner?: string;
  /** The file that holds it, and why the host runs none of that file's hooks, if so. */
  path?: string;
  silenced?: Finding;
}

type Handler = Pick<FoundHandler, "hook" | "entry"> & { source?: Position };

export interface TargetState {
  present: PresentHook[];
  /** The variables that the target's file gives all its hooks. */
  env?: Record<string, string>;
  /** Why the host does not load that file, for where it lies. */
  overlooked?: Finding;
  /** The hand-written hooks that the target also runs from another host's file. */
  borrowed?: { path: string; handlers: Handler[] };
  scopes?: ScopeEvents;
  /** The hosts that load the target's file too, and have their own entries for this owner. */
  withOwnCopies?: Adapter[];
}

/** An installation, with the state of its target. */
export type PreparedInstallation = Installation & { state: TargetState };

export const hooksOff = (label: string, source: Position): Finding => ({
  code: "hooks-off",
  severity: "error",
  message: `A setting stops ${label} from running these hooks`,
  help: "Switch them on.",
  source,
});

/**
 * The target's main file, then its others. One of those that cannot be read is not hookport's
 * concern.
 */
function readHostFiles(installation: Installation, project: ProjectReader): HostFile[] {
  const [main, ...others] = filesOf(installation.target, installation.destination, project.list);
  const read = (path: string): HostFile => readHostFile(installation, path, project);
  return main === undefined
    ? []
    : [read(main), ...others.flatMap((path) => unlessBadInput(() => read(path)) ?? [])];
}

function whySilenced(
  label: string,
  { faults, path }: HostFile,
  files: HostFile[],
): Finding | undefined {
  const setting = files.find(({ switchedOff }) => switchedOff)?.switchedOff;
  if (setting) return hooksOff(label, setting);
  const fault = faults.find(dropsFile);
  return (
    fault && {
      ...fault,
      code: "hooks-off",
      message: `${fault.message}, so ${label} runs no hook in ${path}`,
    }
  );
}

function presentHooks(
  { facts }: Adapter,
  files: HostFile[],
  adopted: Set<FoundHandler>,
  project: ProjectReader,
): PresentHook[] {
  return files.flatMap((file) => {
    const { path } = file;
    const silenced = whySilenced(facts.label, file, files);
    return file.others
      .filter(({ found }) => !adopted.has(found))
      .flatMap((each) =>
        unwrap([each], path, project).map((hook) => ({ hook, owner: each.owner, path, silenced })),
      );
  });
}

/** What this run puts back into a host's file as its author's own. */
function returning(installation: Installation, path: string, project: ProjectReader): Handler[] {
  const { target, destination, owner, purpose } = installation;
  if (purpose !== "remove") {
    const hooks = hooksFor(installation)
      .filter(({ origin }) => origin === path)
      .map(hostHookOf);
    return hooks.map((hook) => ({ hook, entry: target.entryFor(hook) }));
  }
  const { taken = [] } = project.store(destination).of(owner, target).originals.files[path] ?? {};
  const add = taken.flatMap(({ entries }) => entries);
  return target.read({ path, text: newFileWith(add, target, path, destination) }, project.read)
    .handlers;
}

function borrowedHooks(
  { target, destination }: Installation,
  all: Installation[],
  adopted: Set<FoundHandler>,
  project: ProjectReader,
): TargetState["borrowed"] {
  const host = borrowedHost(target, destination);
  const path = host && mainFile(host, destination);
  if (!host || !path) return undefined;
  const handlers = unlessBadInput(() => project.parse(host, path).handlers) ?? [];
  const coming = all
    .filter((each) => each.target === host && each.destination === destination)
    .flatMap((each) => returning(each, path, project));
  if (target.skipsFile?.([...handlers, ...coming].map(({ entry }) => entry))) return undefined;
  const staying = withOwners(handlers, path, project).flatMap(({ owner, found }) =>
    owner || adopted.has(found) ? [] : found,
  );
  const events = target.facts.alsoLoads?.events;
  return {
    path,
    handlers: [...staying, ...coming].filter(({ hook }) => events?.includes(hook.on)),
  };
}

function readState(
  installation: Installation,
  all: Installation[],
  adopted: Set<FoundHandler>,
  project: ProjectReader,
): TargetState {
  const { target, destination, owner, hooks } = installation;
  const files = hooks.length > 0 ? readHostFiles(installation, project) : [];
  const [main] = files;
  if (!main) return { present: [] };
  const overlooked =
    destination === "user" ? undefined : target.overlooks?.(main.path, project.disk);
  return {
    present: presentHooks(target, files, adopted, project),
    env: variablesOf(main),
    overlooked: overlooked && { code: "hooks-off", severity: "error", ...overlooked },
    borrowed: borrowedHooks(installation, all, adopted, project),
    scopes: eventsAround(target, destination, project),
    withOwnCopies: alsoLoadedBy(target, destination).filter((host) =>
      hasEntries(host, owner, destination, project),
    ),
  };
}

/** The installations, and those that they bring about, each with the state of its target. */
export function readTargets(
  installations: Installation[],
  project: ProjectReader,
): PreparedInstallation[] {
  const all = withDependents(installations, project);
  const adopted = new Set(
    all.flatMap(({ adoptions = [] }) =>
      adoptions.flatMap(({ handlers }) => handlers.map(({ found }) => found)),
    ),
  );
  return all.map((installation) => ({
    ...installation,
    state: readState(installation, all, adopted, project),
  }));
}

/** For a plugin, a printed file or lint, where a target has no files yet. */
export const asEmptyTarget = (installation: Installation): PreparedInstallation => ({
  ...installation,
  state: { present: [] },
});
