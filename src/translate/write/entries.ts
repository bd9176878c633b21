// Turns placed hooks into the entries of a target's file, and the data files behind them.

import type { Adapter, Entry, Selection } from "../../adapters/adapter.ts";
import type { Facts, ToolFact } from "../../adapters/facts.ts";
import { type EventFact, eventOf, timeoutOf } from "../../adapters/facts.ts";
import { adapterOf, alsoLoadedBy, hostHookOf } from "../../adapters/index.ts";
import { distinct } from "../../formats/collections.ts";
import { slug } from "../../formats/words.ts";
import type { BridgeData } from "../../ir/bridge-data.ts";
import type { HostHook } from "../../ir/hook.ts";
import { type Destination, type Hook, mustBlock } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import { unite } from "../place/filter-mapping.ts";
import { asEntry, skipOnOtherHosts } from "../place/native.ts";
import type { PlacedInstallation } from "../place/placement.ts";
import type { Route } from "../place/route.ts";
import { dataDigest, formatData, storedHookOf } from "../store/data-file.ts";
import { storeFolders } from "../store/folders.ts";
import { digest } from "../store/identity.ts";
import type { EntryRecord } from "../store/ledger.ts";
import { launcher } from "./launcher.ts";

export interface PlannedEntry {
  entry: Entry;
  /** Absent for an original that returns to its own file, and so is the user's again. */
  record?: EntryRecord;
  /** The hook that it spells, unless it calls the bridge. */
  hook?: HostHook;
  /** The text of its data file. */
  dataText?: string;
}

/** The hooks behind one bridged entry. */
interface Group extends Pick<Route, "fact" | "key"> {
  hooks: Hook[];
  selections: Set<Route["selection"]>;
  removers: Set<string>;
}

const roots: Partial<Record<Destination, string>> = { project: "..", local: "../.." };

/** Seconds for Node to start and for the bridge to answer. */
const MARGIN = 5;
/** Seconds before the host's timeout at which the bridge gives up on its hooks, and answers. */
const HEAD_START = 2;
/** A hook runs once for each piece of a patch. An entry's timeout allows for this many. */
const ASSUMED_PIECES = 20;
/** The seconds that all the pieces may take together, unless one run alone may take longer. */
const PIECES_BUDGET = 600;
/** Stands for "no limit" where a host needs a number. */
const DAY = 86_400;

export function recordOf(
  owner: string,
  entry: Entry,
  hook: HostHook,
  names: string[],
): EntryRecord {
  return { owner, on: entry.on, names, entry: digest(entry), runs: digest(hook.action) };
}

const runsInTurn = (hook: Hook): boolean =>
  Boolean(hook.run.sequential || adapterOf(hook.protocol).facts.sequential);

/** The longest that these hooks can take together. */
function secondsFor(hooks: Hook[]): number {
  let longest = 0;
  let inTurn = 0;
  for (const hook of hooks) {
    const { facts } = adapterOf(hook.protocol);
    if (runsInTurn(hook)) inTurn += timeoutOf(hook, facts);
    else longest = Math.max(longest, timeoutOf(hook, facts));
  }
  return Math.max(longest, inTurn);
}

function modulesOf(hooks: Hook[], read: Project): BridgeData["modules"] {
  const compiled = hooks.flatMap(({ action, protocol }) =>
    action.type === "module" ? [adapterOf(protocol).modules?.compile(action.path, read)] : [],
  );
  return compiled.length > 0 ? Object.assign({}, ...compiled) : undefined;
}

/** The seconds that the host must wait for an entry. */
function entryTimeout(
  { fact, hooks }: Group,
  { tools }: Facts,
  selection: Selection | undefined,
  background: boolean,
): number {
  const comesInPieces = ({ name, kind, special }: ToolFact): boolean =>
    (kind === "patch" || (kind === "edit" && special === true)) &&
    (selection?.names.includes(name) ?? true);
  const seconds = Math.ceil(secondsFor(hooks.filter(({ run }) => background || !run.background)));
  const splits = fact.matcher === "tool" && tools.some(comesInPieces);
  const allPieces = splits
    ? Math.max(Math.min(seconds * ASSUMED_PIECES, PIECES_BUDGET), seconds)
    : seconds;
  return Math.min(allPieces + MARGIN, fact.maxTimeout ?? DAY);
}

/**
 * The hosts that run this entry too, having none of their own, each under a variable that it sets.
 */
function borrowersOf(
  { target, destination, withOwnCopies }: PlacedInstallation,
  { key }: EventFact,
): Record<string, string> {
  const hosts = alsoLoadedBy(target, destination).filter((host) => !withOwnCopies.includes(host));
  return Object.fromEntries(
    hosts.flatMap(({ facts: { id, alsoLoads } }) =>
      alsoLoads?.events.includes(key) ? [[alsoLoads.variable, id]] : [],
    ),
  );
}

function bridgedEntry(group: Group, installation: PlacedInstallation, read: Project): PlannedEntry {
  const { fact, key, hooks, selections, removers } = group;
  const { owner, destination, withOwnCopies, target: adapter } = installation;
  const target = adapter.facts;
  const selection = unite([...selections, { names: [...removers], mcp: [] }]);
  const canDetach = Boolean(target.background) && !adapter.alwaysWaits?.(fact);
  const background = canDetach && hooks.length > 0 && hooks.every(({ run }) => run.background);
  const timeout = entryTimeout(group, target, selection, background);
  const borrowers = borrowersOf(installation, fact);
  const head: Omit<BridgeData, "hooks"> = {
    version: 1,
    owner,
    root: roots[destination],
    deadline: timeout > MARGIN && !adapter.modules ? timeout - HEAD_START : undefined,
    background: background || undefined,
    // The format calls them guests.
    guests: Object.keys(borrowers).length > 0 ? borrowers : undefined,
    modules: modulesOf(hooks, read),
  };
  const stem = slug(owner.replace(/\.\w+$/, "")) || "hooks";
  const dataPath = `${storeFolders[destination]}/${target.id}/${stem}.${fact.event}.${dataDigest(head, hooks.map(hostHookOf))}.json`;
  const guards = mustBlock(hooks, fact.event);
  const launch = {
    target,
    fact,
    destination,
    data: dataPath,
    guards,
    hasModules: Boolean(head.modules),
    pluginName: hooks[0]?.run.plugin?.name,
  };
  const command = adapter.modules
    ? dataPath
    : asEntry(skipOnOtherHosts(target, withOwnCopies) + launcher(launch), target);
  const text = fact.matcher && adapter.formatMatcher(selection, fact).text;
  const hook: HostHook = {
    name: `hookport-${stem}${destination === "project" ? "" : `-${destination}`}`,
    protocol: target.id,
    on: fact.key,
    key,
    matcher: text ? { text, names: [] } : undefined,
    action: { type: "command", command },
    timeout,
    background: head.background,
    failClosed: guards || undefined,
    statusMessage:
      distinct(hooks.map(({ run }) => run.statusMessage))
        .filter(Boolean)
        .slice(0, 3)
        .join("; ") || undefined,
  };
  const entry = adapter.entryFor(hook, hooks.length);
  const spoken = hooks.flatMap(({ protocol, filter }) => [
    protocol,
    filter.residue?.host ?? protocol,
  ]);
  const uses = distinct([target.id, ...Object.values(borrowers), ...spoken]);
  const names = hooks.map(({ name }) => name);
  return {
    entry,
    dataText: formatData(head, hooks),
    record: { ...recordOf(owner, entry, hook, names), data: dataPath, uses },
  };
}

/**
 * The target's events that must have an entry, so that what a hook says too late or to no effect
 * still reaches the model.
 */
function deliveriesFor(hook: Hook, { fact }: Route, { facts }: Adapter): EventFact[] {
  const isDetached = hook.run.mayDetach || (hook.run.background && !facts.background);
  const isLate =
    isDetached && eventOf(hook, adapterOf(hook.protocol).facts)?.can.includes("context");
  const takesLate = ({ event, role, can, defers }: EventFact): boolean =>
    (event === "prompt" || event === "after-tool") &&
    role !== "source" &&
    can.includes("context") &&
    !defers;
  return isLate || fact.defers
    ? facts.events.filter((each) => each.key === fact.defers || (isLate && takesLate(each)))
    : [];
}

/** Sorts bridged hooks into entries: as a rule one for each event. */
class Groups {
  readonly byName = new Map<string, Group>();
  private readonly lanes = new Map<EventFact, Map<string, number>>();

  constructor(private readonly target: Adapter) {}

  private groupFor({ fact, key }: Route, lane = 0, isBackground = false): Group {
    const name = `${fact.key} ${lane} ${isBackground}`;
    const group = this.byName.get(name) ?? {
      fact,
      key,
      hooks: [],
      selections: new Set(),
      removers: new Set(),
    };
    this.byName.set(name, group);
    return group;
  }

  /**
   * Which of an event's several entries a hook gets. Hooks that run in turn stay together, as do
   * those that run only once.
   */
  private laneFor(hook: Hook, fact: EventFact): number {
    const count = this.target.maxEntries?.(fact) ?? 1;
    if (count === 1) return 0;
    const known = this.lanes.get(fact) ?? new Map<string, number>();
    const key = runsInTurn(hook) ? "" : JSON.stringify(hook.action);
    const lane = known.get(key) ?? known.size % count;
    this.lanes.set(fact, known.set(key, lane));
    return lane;
  }

  /**
   * Makes sure of an entry that fires on every call of an event, even if no hook stands behind it.
   */
  private addCatchAll(fact: EventFact): void {
    this.groupFor({ fact }).selections.add(undefined);
  }

  add(hook: Hook, route: Route): void {
    const isBackground = Boolean(hook.run.background && this.target.facts.background);
    const group = this.groupFor(route, this.laneFor(hook, route.fact), isBackground);
    group.hooks.push(hook);
    group.selections.add(route.selection);
    for (const name of route.removers ?? []) group.removers.add(name);
    for (const fact of deliveriesFor(hook, route, this.target)) this.addCatchAll(fact);
  }
}

/** The direct entries, then the bridged ones. `read` gives the sources of module hooks. */
export function planEntries(installation: PlacedInstallation, read: Project): PlannedEntry[] {
  const { target, owner, placed } = installation;
  const entries: PlannedEntry[] = [];
  const groups = new Groups(target);
  for (const { hook, direct, isOriginal, routes = [] } of placed) {
    for (const route of routes) groups.add(hook, route);
    if (!direct) continue;
    const entry = target.entryFor(direct);
    const record = isOriginal
      ? undefined
      : { ...recordOf(owner, entry, direct, [hook.name]), original: storedHookOf(hook) };
    entries.push({ entry, hook: direct, record });
  }
  return [
    ...entries,
    ...[...groups.byName.values()].map((group) => bridgedEntry(group, installation, read)),
  ];
}
