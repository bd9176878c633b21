// Turns placed hooks into the entries of a target's file, and the data files behind them.

import type { Adapter, Entry } from "../../adapters/adapter.ts";
import { type EventFact, eventFact, timeoutOf } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { slug } from "../../formats/words.ts";
import type { BridgeData } from "../../ir/bridge-data.ts";
import { type Destination, type Hook, mustBlock, type SourceHook } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import { unite } from "../place/filter-mapping.ts";
import { asEntry, skipOnOtherHosts } from "../place/native.ts";
import { guestsOf } from "../place/neighbours.ts";
import type { Placement, PlacementOptions } from "../place/place.ts";
import type { Route } from "../place/route.ts";
import { digest } from "../store/identity.ts";
import { dataDigest, type EntryRecord, formatData, storeFolders } from "../store/ledger.ts";
import { launcher } from "./launcher.ts";

export type Placed = SourceHook & Placement;

export interface Planned {
  entry: Entry;
  /** Absent for an original that returns to its own file, and so is the user's again. */
  record?: EntryRecord;
  /** The hook that it spells, unless it calls the bridge. */
  hook?: Hook;
  /** The text of its data file. */
  data?: string;
}

interface Setting extends Pick<PlacementOptions, "destination" | "guests"> {
  owner: string;
  adapter: Adapter;
  /** Where module hooks' sources are read. */
  project: Project;
}

interface Group extends Pick<Route, "fact" | "key"> {
  members: Placed[];
  selections: Set<Route["selection"]>;
  removers: Set<string>;
}

const roots: Partial<Record<Destination, string>> = { project: "..", local: "../.." };

/** Seconds for Node to start and for the bridge to answer. */
const MARGIN = 5;
/** A hook runs once for each piece of a patch, with its full timeout each time, until they have taken these seconds together. */
const PIECES = 20;
const ALL_PIECES = 600;
/** Stands for "no limit" where a host needs a number. */
const DAY = 86_400;

export function recordOf(owner: string, entry: Entry, hook: Hook, names: string[]): EntryRecord {
  return { owner, on: entry.on, names, entry: digest(entry), runs: digest(hook.action) };
}

const runsInTurn = (hook: Hook): boolean => Boolean(hook.sequential || adapterOf(hook.protocol).facts.sequential);

/** The longest that these hooks can take together. */
function secondsFor(hooks: Hook[]): number {
  let [longest, inTurn] = [0, 0];
  for (const hook of hooks) {
    const { facts } = adapterOf(hook.protocol);
    if (runsInTurn(hook)) inTurn += timeoutOf(hook, facts);
    else longest = Math.max(longest, timeoutOf(hook, facts));
  }
  return Math.max(longest, inTurn);
}

function modulesOf(hooks: Hook[], project: Project): BridgeData["modules"] {
  const compiled = hooks
    .filter(({ action }) => action.type === "module")
    .map(({ action, protocol }) => action.type === "module" && adapterOf(protocol).modules?.compile(action.path, project));
  return compiled.some(Boolean) ? Object.assign({}, ...compiled.filter(Boolean)) : undefined;
}

function bridged({ owner, destination, guests, adapter, project }: Setting, { fact, key, members, selections, removers }: Group): Planned {
  const target = adapter.facts;
  const hooks = members.map(({ hook }) => hook);
  const selection = unite([...selections, { names: [...removers], mcp: [] }]);
  const background =
    Boolean(target.background) && !adapter.alwaysWaits?.(fact) && hooks.length > 0 && hooks.every((hook) => hook.background);
  const splits =
    fact.matcher === "tool" &&
    target.tools.some(
      ({ name, kind, special }) => (kind === "patch" || (kind === "edit" && special)) && (selection?.names.includes(name) ?? true),
    );
  const seconds = Math.ceil(secondsFor(hooks.filter((hook) => background || !hook.background)));
  const allPieces = splits ? Math.max(Math.min(seconds * PIECES, ALL_PIECES), seconds) : seconds;
  const timeout = Math.min(allPieces + MARGIN, fact.maxTimeout ?? DAY);
  const visitors = guestsOf(adapter, destination).flatMap(({ facts: { id, alsoLoads } }): [string, string][] =>
    alsoLoads?.events.includes(fact.key) && !guests.includes(alsoLoads.variable) ? [[alsoLoads.variable, id]] : [],
  );
  const data: Omit<BridgeData, "hooks"> = {
    version: 1,
    owner,
    root: roots[destination],
    deadline: timeout > MARGIN && !adapter.modules ? timeout - 2 : undefined,
    background: background || undefined,
    guests: visitors.length > 0 ? Object.fromEntries(visitors) : undefined,
    modules: modulesOf(hooks, project),
  };
  const stem = slug(owner.replace(/\.\w+$/, "")) || "hooks";
  const path = `${storeFolders[destination]}/${target.id}/${stem}.${fact.event}.${dataDigest(data, hooks)}.json`;
  const guards = mustBlock(hooks, fact.event);
  const launch = { target, fact, destination, data: path, guards, hasModules: Boolean(data.modules), pluginName: hooks[0]?.plugin?.name };
  const text = fact.matcher && adapter.formatMatcher(selection, fact).text;
  const hook: Hook = {
    name: `hookport-${stem}${destination === "project" ? "" : `-${destination}`}`,
    protocol: target.id,
    on: fact.key,
    key,
    matcher: text ? { text, names: [] } : undefined,
    action: { type: "command", command: adapter.modules ? path : asEntry(skipOnOtherHosts(target, guests) + launcher(launch), target) },
    timeout,
    background: data.background,
    failClosed: guards || undefined,
    statusMessage: [...new Set(hooks.map(({ statusMessage }) => statusMessage))].filter(Boolean).slice(0, 3).join("; ") || undefined,
  };
  const entry = adapter.entryFor(hook, members.length);
  const uses = [...new Set([target.id, ...visitors.map(([, id]) => id), ...hooks.map(({ protocol }) => protocol)])];
  return {
    entry,
    data: formatData(data, members),
    record: {
      ...recordOf(
        owner,
        entry,
        hook,
        hooks.map(({ name }) => name),
      ),
      data: path,
      uses,
    },
  };
}

/** The target's events that must have an entry, so that what a hook says too late or to no effect still reaches the model. */
function deliveriesFor(hook: Hook, { fact }: Route, { facts }: Adapter): EventFact[] {
  const isDetached = hook.mayDetach || (hook.background && !facts.background);
  const isLate = isDetached && eventFact(adapterOf(hook.protocol).facts, hook.on)?.can.includes("context");
  const takesLate = ({ event, role, can, defers }: EventFact): boolean =>
    (event === "prompt" || event === "after-tool") && role !== "source" && can.includes("context") && !defers;
  return isLate || fact.defers ? facts.events.filter((each) => each.key === fact.defers || (isLate && takesLate(each))) : [];
}

/** One entry for each direct hook, and as a rule one for all the bridged hooks of an event. */
export function planEntries(placed: Placed[], setting: Setting): Planned[] {
  const { adapter, destination, owner } = setting;
  const direct: Planned[] = [];
  const groups = new Map<string, Group>();
  const lanes = new Map<EventFact, Map<string, number>>();
  const groupFor = ({ fact, key }: Route, lane = 0, isBackground = false): Group => {
    const name = `${fact.key} ${lane} ${isBackground}`;
    if (!groups.has(name)) groups.set(name, { fact, key, members: [], selections: new Set(), removers: new Set() });
    return groups.get(name) as Group;
  };
  // A hook has its host's cap on context to itself. Hooks that run in turn stay together, as do those that run only once.
  const laneFor = (hook: Hook, { fact }: Route): number => {
    const count = adapter.maxEntries?.(fact) ?? 1;
    if (count === 1) return 0;
    const known = lanes.get(fact) ?? new Map<string, number>();
    const key = runsInTurn(hook) ? "" : JSON.stringify(hook.action);
    lanes.set(fact, known.set(key, known.get(key) ?? known.size % count));
    return known.get(key) ?? 0;
  };
  for (const each of placed) {
    const { hook, origin } = each;
    if (each.direct) {
      const entry = adapter.entryFor(each.direct);
      const isHome = each.direct === hook && destination !== "plugin" && origin === mainFile(adapter, destination);
      direct.push({
        entry,
        hook: each.direct,
        record: isHome ? undefined : { ...recordOf(owner, entry, each.direct, [hook.name]), original: { ...hook, origin } },
      });
    }
    for (const route of each.routes ?? []) {
      const group = groupFor(route, laneFor(hook, route), Boolean(hook.background && adapter.facts.background));
      group.members.push(each);
      group.selections.add(route.selection);
      for (const name of route.removers ?? []) group.removers.add(name);
      for (const fact of deliveriesFor(hook, route, adapter)) groupFor({ fact }).selections.add(undefined);
    }
  }
  return [...direct, ...[...groups.values()].map((group) => bridged(setting, group))];
}
