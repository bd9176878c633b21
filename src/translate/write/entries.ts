// Turns placed hooks into the entries of a target's file.

import type { Adapter } from "../../adapters/adapter.ts";
import { type EventFact, eventOf, runsInTurn, timeoutOf } from "../../adapters/facts.ts";
import { adapterOf, protocolOf } from "../../adapters/index.ts";
import type { BridgeCall } from "../../adapters/shared/bridge-call.ts";
import {
  canDetach,
  LONG_SECONDS,
  MARGIN_SECONDS,
  partNumbers,
  timeoutOfCall,
  USUAL_SECONDS,
} from "../../adapters/shared/bridge-call.ts";
import { distinct } from "../../formats/collections.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { HostHook } from "../../ir/hook.ts";
import { type Destination, type Hook, mustBlock } from "../../ir/hook.ts";
import { unite } from "../place/filter-mapping.ts";
import type { PlacedHook, PlacedInstallation } from "../place/placement.ts";
import type { Route } from "../place/route.ts";
import { dataPath } from "../store/folders.ts";
import { bridgeCommands } from "./launcher.ts";

export interface PlannedEntry {
  entry: Entry;
  /** Unless it calls the bridge: the hook as the entry spells it, and its placement. */
  plain?: { spelled: HostHook; placed: PlacedHook };
}

/** Where bridged entries stand, and the name of the data that they call. */
export interface BridgeSetting {
  target: Adapter;
  destination: Destination;
  name: string;
}

/** The hooks behind the entries of one event: those in the background, or the others. */
interface Group extends Pick<Route, "fact" | "key"> {
  background: boolean;
  hooks: Hook[];
  selections: Set<Route["selection"]>;
  removers: Set<string>;
}

/**
 * The seconds that the host must wait, if more than usual. Steps keep it from following each edit.
 */
function longTimeout({ hooks, background }: Group): number | undefined {
  let longest = 0;
  let inTurn = 0;
  for (const hook of hooks.filter(({ run }) => background || !run.background)) {
    const { facts } = adapterOf(hook.protocol);
    const own = timeoutOf(hook, facts);
    const seconds = Number.isFinite(own) ? own : background ? LONG_SECONDS : USUAL_SECONDS;
    longest = Math.max(longest, seconds);
    if (runsInTurn(hook.run, facts)) inTurn += seconds;
  }
  const steps = Math.ceil(Math.max(longest, Math.min(inTurn, LONG_SECONDS)) / USUAL_SECONDS);
  return steps > 1 ? steps * USUAL_SECONDS + MARGIN_SECONDS : undefined;
}

function bridgedEntries(group: Group, { target, destination, name }: BridgeSetting): Entry[] {
  const { fact, key, background, hooks, selections, removers } = group;
  const { id } = target.facts;
  const selection = unite([...selections, { names: [...removers], mcp: [] }]);
  const text = fact.matcher && target.formatMatcher(selection, fact).text;
  const guards = mustBlock(hooks, fact.event);
  const messages = distinct(hooks.flatMap(({ run }) => run.statusMessage || []));
  const timeout = target.modules || fact.maxTimeout ? undefined : longTimeout(group);
  const most = target.maxEntries?.(fact) ?? 1;
  const count = most > 1 ? Math.min(most, distinct(partNumbers(hooks, protocolOf)).length || 1) : 1;
  const pluginName = hooks[0]?.run.plugin?.name;
  const call: BridgeCall = {
    host: id,
    on: fact.key,
    data: dataPath(destination, name),
    background,
    timeout,
  };
  const calls = Array.from(
    { length: count },
    (_, index): BridgeCall => (count > 1 ? { ...call, part: [index + 1, count] } : call),
  );
  const commands: ReturnType<typeof bridgeCommands> = target.modules
    ? [{ command: call.data }]
    : calls.flatMap((each) =>
        bridgeCommands({ target, fact, destination, call: each, guards, pluginName }),
      );
  return commands.map(({ command, windows }, index) => {
    const hook: HostHook = {
      name: `hookport-${name}${destination === "project" ? "" : `-${destination}`}`,
      protocol: id,
      on: fact.key,
      key,
      matcher: text ? { text, names: [] } : undefined,
      action: { type: "command", command },
      windows,
      timeout: timeoutOfCall(call, fact),
      background: background || undefined,
      failClosed: guards || undefined,
      statusMessage: (index === 0 && messages.slice(0, 3).join("; ")) || undefined,
    };
    return target.entryFor(hook, hooks.length);
  });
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

/** As a rule one entry for each event. It names no hook, and so stays the same when they change. */
export function entriesFor(
  placed: Pick<PlacedHook, "hook" | "routes">[],
  setting: BridgeSetting,
): Entry[] {
  const { target } = setting;
  const groups = new Map<string, Group>();
  const groupFor = ({ fact, key }: Route, background: boolean): Group => {
    const name = `${fact.key} ${background}`;
    const group = groups.get(name) ?? {
      fact,
      key,
      background,
      hooks: [],
      selections: new Set(),
      removers: new Set(),
    };
    groups.set(name, group);
    return group;
  };
  for (const { hook, routes = [] } of placed) {
    for (const route of routes) {
      const isBackground = Boolean(hook.run.background) && canDetach(target.protocol, route.fact);
      const group = groupFor(route, isBackground);
      group.hooks.push(hook);
      group.selections.add(route.selection);
      for (const name of route.removers ?? []) group.removers.add(name);
      // Such an entry fires on every call of its event, even if no hook stands behind it.
      for (const fact of deliveriesFor(hook, route, target))
        groupFor({ fact }, false).selections.add(undefined);
    }
  }
  return [...groups.values()].flatMap((group) => bridgedEntries(group, setting));
}

/** The plain entries, then the bridged ones, which call the data with this name. */
export function planEntries(installation: PlacedInstallation, name: string): PlannedEntry[] {
  const { target, destination, placed } = installation;
  const plain = placed.flatMap((each) =>
    each.direct
      ? { entry: target.entryFor(each.direct), plain: { spelled: each.direct, placed: each } }
      : [],
  );
  return [
    ...plain,
    ...entriesFor(placed, { target, destination, name }).map((entry) => ({ entry })),
  ];
}
