// What a run has to do: for each owner and host, the hooks that the host is to have.

import type { Adapter } from "../../adapters/adapter.ts";
import { adapters, borrowedHost } from "../../adapters/index.ts";
import { filesOf, mainFile } from "../../adapters/shared/files.ts";
import type { Destination, Hook, Scope } from "../../ir/hook.ts";
import { hookOn, isScript } from "../../ir/hook.ts";
import { ownersIn } from "../store/ledger.ts";
import type { Adoption } from "./adoption.ts";
import { readHostFile } from "./ownership.ts";
import type { ProjectReader, ProjectView } from "./project.ts";
import type { HookSet } from "./sources.ts";
import { unwrap } from "./unwrap.ts";

/** One owner's hooks, for one host's file. */
export interface Installation {
  owner: string;
  destination: Destination;
  target: Adapter;
  /** The target gets its own variant of each, or none. */
  hooks: Hook[];
  /**
   * `keep`: the hooks are in the target's file already, and are written again because their
   * surroundings change. `remove`: there are none, and what the owner took over is put back.
   */
  purpose: "install" | "keep" | "remove";
  /** Without it, scripts get plain entries. */
  bridge: boolean;
  /** The hand-written entries that become the owner's. */
  adoptions?: Adoption[];
}

export const installationsOf = (
  { owner, scope, hooks }: HookSet,
  targets: Adapter[],
  bridge = true,
): Installation[] =>
  targets.map((target) => ({
    owner,
    destination: scope,
    target,
    hooks,
    purpose: "install",
    bridge,
  }));

export const hooksFor = ({ target, hooks }: Installation): Hook[] =>
  hooks.flatMap((hook) => hookOn(target.facts.id, hook) ?? []);

export const hasEntries = (
  host: Adapter,
  owner: string,
  destination: Destination,
  project: ProjectReader,
): boolean => project.ledger(destination).entriesOf(mainFile(host, destination), owner).length > 0;

/** The hosts in whose files an owner has entries, or from which it has taken some. */
export function hostsWith(
  owner: string,
  scope: Scope,
  project: Pick<ProjectView, "ledger">,
): Adapter[] {
  const paths = project
    .ledger(scope)
    .files.flatMap((file) => (ownersIn(file).includes(owner) ? file.path : []));
  const list = (folder: string): string[] => paths.filter((path) => path.startsWith(`${folder}/`));
  return adapters.filter((adapter) =>
    filesOf(adapter, scope, list).some((path) => paths.includes(path)),
  );
}

/** Takes an owner's entries off those of these hosts that have any. */
export function removalsOf(
  owner: string,
  scope: Scope,
  hosts: Adapter[],
  project: ProjectReader,
): Installation[] {
  const present = hostsWith(owner, scope, project).filter((host) => hosts.includes(host));
  return present.map((target) => ({
    owner,
    destination: scope,
    target,
    hooks: [],
    purpose: "remove",
    bridge: true,
  }));
}

/** The hooks that an owner has on a host now. */
export function keptOn(
  target: Adapter,
  owner: string,
  destination: Destination,
  project: ProjectReader,
): Installation {
  const path = mainFile(target, destination) ?? "";
  const { ours, ownRecords } = readHostFile({ target, destination, owner }, path, project);
  const isPortedByHand = ownRecords.some(
    ({ original }) =>
      original && isScript(original.action) && original.protocol !== target.facts.id,
  );
  return {
    owner,
    destination,
    target,
    hooks: unwrap(ours, path, project),
    purpose: "keep",
    bridge: !isPortedByHand,
  };
}

export const isSameSlot = (
  a: Installation,
  b: Pick<Installation, "owner" | "destination" | "target">,
): boolean => a.target === b.target && a.owner === b.owner && a.destination === b.destination;

/**
 * Some hosts also load another host's file. An entry in that file ends at once on such a host if it
 * has its own copy of the hook. So when such copies come or go, that file is written again too.
 */
export function withBorrowedFiles(
  installations: Installation[],
  project: ProjectReader,
): Installation[] {
  const all = [...installations];
  for (const { owner, destination, target: borrower } of installations) {
    const target = borrowedHost(borrower, destination);
    if (!target || all.some((each) => isSameSlot(each, { owner, destination, target }))) continue;
    if (hasEntries(target, owner, destination, project)) {
      all.push(keptOn(target, owner, destination, project));
    }
  }
  return all;
}
