// An owner's data, once a host has been given its hooks.

import { version } from "#assets";
import { adapterOf, adapters, alsoLoadedBy } from "../../adapters/index.ts";
import type { CompiledFile, Delivery, Modules } from "../../ir/bridge-data.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { eventsWritten } from "../place/neighbours.ts";
import type { PlacedInstallation } from "../place/placement.ts";
import type { EventKeys } from "../read/project.ts";
import type { OwnerData } from "../store/data-file.ts";
import { bridgedOn, manifestOf, storedHookOf, withHooksOn } from "../store/data-file.ts";
import { deliveryOf } from "../store/plain-entries.ts";
import type { PlannedEntry } from "./entries.ts";

/** A hook at its source, then what other hosts get in its place. */
const variantsOf = (hook: Hook): Hook[] => [
  hook,
  ...Object.values(hook.overrides ?? {}).flatMap((variant) => variant ?? []),
];

/** The hosts that also run entries of this data's, each under a variable that it sets. */
function guestsOf(data: OwnerData): OwnerData["guests"] {
  const guests = adapters
    .filter(({ facts }) => bridgedOn(data, facts.id).length > 0)
    .flatMap((host) => alsoLoadedBy(host, data.scope))
    .map(({ facts }) => [facts.alsoLoads?.variable, facts.id]);
  return guests.length > 0 ? Object.fromEntries(guests) : undefined;
}

function eventKeysOf(
  { target, placed }: PlacedInstallation,
  known?: EventKeys,
): EventKeys | undefined {
  if (!target.facts.events.some(({ naming }) => naming)) return known;
  const keys = placed
    .flatMap((each) => eventsWritten(each, target.facts))
    .flatMap(({ fact, key }) => (fact?.event && key !== fact.key ? [[fact.event, key]] : []));
  return keys.length > 0 ? Object.fromEntries(keys) : undefined;
}

/** `own` are the entries that the owner has in the host's file from now on. */
export function dataWith(
  data: OwnerData,
  installation: PlacedInstallation,
  own: PlannedEntry[],
): OwnerData {
  const { target, placed, hooks } = installation;
  const entries = new Map(own.map(({ entry, plain }) => [plain?.placed, entry]));
  const delivered = placed.flatMap((each): [StoredHook, Delivery][] => {
    const entry = entries.get(each);
    if (!entry && !each.routes) return [];
    const hook = storedHookOf(each.hook);
    return [[hook, entry ? deliveryOf(hook, entry, target) : "bridged"]];
  });
  const order = hooks.flatMap(variantsOf).map(storedHookOf);
  const updated = {
    ...data,
    hookport: version,
    events: eventKeysOf(installation, data.events),
    hooks: withHooksOn(target.facts.id, delivered, data.hooks, order),
  };
  return { ...updated, manifest: manifestOf(updated), guests: guestsOf(updated) };
}

/**
 * The compiled files of the data's module hooks, if it has any. A module whose source has gone
 * keeps the copy that it had: `known` gives those.
 */
export function modulesOf(
  { hooks }: OwnerData,
  read: Project,
  known: () => Modules | undefined,
): Modules | undefined {
  const sources = new Map(
    hooks.flatMap(({ action, protocol }) =>
      action.type === "module" ? [[action.path, protocol]] : [],
    ),
  );
  const compiled = [...sources].map(([path, protocol]) =>
    read(path) === undefined && known()?.[path]
      ? known()
      : adapterOf(protocol).modules?.compile(path, read),
  );
  const files = Object.entries<CompiledFile>(Object.assign({}, ...compiled));
  return files.length > 0
    ? Object.fromEntries(files.sort(([a], [b]) => (a < b ? -1 : 1)))
    : undefined;
}
