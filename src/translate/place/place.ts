// Places every hook on every target. It sees no file: `TargetState` is all that it knows of them.

import type { Adapter } from "../../adapters/adapter.ts";
import { alsoLoadedBy } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import type { Hook } from "../../ir/hook.ts";
import { hookOn } from "../../ir/hook.ts";
import { isSameSlot } from "../read/installations.ts";
import type { ScopeEvents } from "../read/scopes.ts";
import type { PreparedInstallation, TargetState } from "../read/targets.ts";
import { alreadyPresent, eventsWritten, runsTwice, scopeClashes } from "./neighbours.ts";
import type { PlacedInstallation, Placement } from "./placement.ts";
import { isWritten, withLosses } from "./placement.ts";
import type { PlacementOptions } from "./placer.ts";
import { Placer } from "./placer.ts";

/** What a target will hold once the installations that were placed before this one are written. */
function stateAfter(
  { target, destination, state }: PreparedInstallation,
  done: PlacedInstallation[],
): TargetState {
  const onHost = done.filter((each) => each.target === target);
  const inFile = onHost.filter((each) => each.destination === destination);
  const replaced = new Set<string | undefined>(inFile.map(({ owner }) => owner));
  const added = inFile.flatMap(({ owner, placed }) =>
    placed
      .filter(isWritten)
      .map(({ hook, isOriginal }) => ({ hook, owner: isOriginal ? undefined : owner })),
  );
  const around = destination === "plugin" ? undefined : target.replacingScopes?.(destination);
  const eventsIn = (side: keyof ScopeEvents): Map<string, string> => {
    const others = onHost.filter((each) =>
      around?.[side].some((scope) => scope === each.destination),
    );
    const events = others.flatMap((each) =>
      each.placed
        .flatMap((one) => eventsWritten(one, target.facts))
        .map(({ key }) => [key, mainFile(target, each.destination) ?? ""] as const),
    );
    return new Map([...(state.scopes?.[side] ?? []), ...events]);
  };
  return {
    ...state,
    present: [...state.present.filter(({ owner }) => !replaced.has(owner)), ...added],
    scopes: { earlier: eventsIn("earlier"), later: eventsIn("later") },
  };
}

/**
 * The hosts that load the target's file and, after this run, have their own entries for its owner.
 */
function hostsWithOwnCopies(
  { target, destination, owner, state }: PreparedInstallation,
  done: PlacedInstallation[],
): Adapter[] {
  return alsoLoadedBy(target, destination).filter((host) => {
    const theirs = done.findLast((each) => isSameSlot(each, { owner, destination, target: host }));
    return theirs
      ? theirs.placed.some((each) => isWritten(each) && !each.isOriginal)
      : state.withOwnCopies?.includes(host);
  });
}

function placeOn(
  installation: PreparedInstallation,
  done: PlacedInstallation[],
  options: PlacementOptions,
): PlacedInstallation {
  const { target, destination, hooks } = installation;
  const state = stateAfter(installation, done);
  const withOwnCopies = hostsWithOwnCopies(installation, done);
  const placer = new Placer(
    installation,
    { destination, withOwnCopies, env: state.env },
    {
      ...options,
      eventKeys: { ...installation.eventKeys, ...options.eventKeys },
    },
  );
  const ifPresent = alreadyPresent(installation, state.present, options.accept);
  const twice = runsTwice(target.facts, state);
  const withNeighbours = (hook: Hook, placement: Placement): Placement => {
    if (!isWritten(placement)) return placement;
    const loading = state.overlooked ? [state.overlooked] : twice(hook);
    return withLosses(withLosses(placement, loading), scopeClashes(hook, placement, target, state));
  };
  const placed = hooks.flatMap((given) => {
    const hook = hookOn(target.facts.id, given);
    if (!hook) return [];
    const { grade, findings, direct, isOriginal, routes } =
      ifPresent(hook) ?? withNeighbours(hook, placer.place(hook));
    return { given, hook, grade, findings, direct, isOriginal, routes };
  });
  return { ...installation, withOwnCopies, placed };
}

/** The result is in the order of `targets`. */
export function place(
  targets: PreparedInstallation[],
  options: PlacementOptions,
): PlacedInstallation[] {
  // Hosts that also load another's file go first, since that file's entries depend on what they
  // get.
  const borrowers = targets.filter(({ target }) => target.facts.alsoLoads);
  const done = new Map<PreparedInstallation, PlacedInstallation>();
  for (const each of new Set([...borrowers, ...targets]))
    done.set(each, placeOn(each, [...done.values()], options));
  return targets.flatMap((each) => done.get(each) ?? []);
}
