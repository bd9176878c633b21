// Turns placed hooks into the entries of a target's file, and the data files behind them.
import type { Adapter, Entry } from "../adapters/adapter.ts";
import { type EventFact, timeoutOf } from "../adapters/facts.ts";
import { adapterOf } from "../adapters/index.ts";
import { slug } from "../adapters/shared/names.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import { guardsTools } from "../ir/event.ts";
import type { Hook, Scope, SourceHook } from "../ir/hook.ts";
import { digest } from "./digest.ts";
import { launcher } from "./launcher.ts";
import type { Placement } from "./place.ts";
import { unite } from "./reach.ts";
import type { Route } from "./route.ts";
import { dataDigest, type EntryRecord, storeFolders } from "./store.ts";

export type Placed = SourceHook & Placement;

export interface Planned {
  entry: Entry;
  /** Absent for an original that returns to its own file, and so is the user's again. */
  record?: EntryRecord;
  data?: BridgeData;
}

interface Site {
  owner: string;
  scope: Scope;
  adapter: Adapter;
}

const roots: Record<Scope, string | undefined> = { project: "..", local: "../..", user: undefined };

/** Seconds for Node to start and for the bridge to answer. */
const MARGIN = 5;
/** A hook runs once for each piece of a patch, with its full timeout each time. */
const PIECES = 20;
/** Stands for "no limit" where a host needs a number. */
const DAY = 86_400;

function recordOf(owner: string, entry: Entry, hook: Hook, names: string[]): EntryRecord {
  return { owner, on: entry.on, names, entry: digest(entry), runs: digest(hook.action) };
}

function bridged({ owner, scope, adapter }: Site, fact: EventFact, members: (Placed & Route)[]): Planned {
  const target = adapter.facts;
  const selection = unite(members.map((member) => member.selection));
  const background = Boolean(target.background) && !fact.foregroundOnly && members.every(({ hook }) => hook.background);
  const awaited = members.filter(({ hook }) => background || !hook.background).map(({ hook }) => hook);
  const longest = awaited.reduce((most, hook) => Math.max(most, timeoutOf(hook, adapterOf(hook.protocol).facts)), 0);
  const splits =
    fact.matcher === "tool" && target.tools.some(({ name, kind }) => kind === "patch" && (selection?.names.includes(name) ?? true));
  const timeout = Math.min(Math.ceil(longest * (splits ? PIECES : 1)) + MARGIN, fact.maxTimeout ?? DAY);
  const data: BridgeData = {
    version: 1,
    owner,
    root: roots[scope],
    deadline: timeout > MARGIN ? timeout - 2 : undefined,
    background: background || undefined,
    hooks: members.map(({ hook, origin }) => ({ ...hook, origin })),
  };
  const path = `${storeFolders[scope]}/${target.id}/${slug(owner.replace(/\.\w+$/, "")) || "hooks"}.${fact.event}.${dataDigest(data)}.json`;
  const guards = !background && awaited.some(({ failClosed }) => guardsTools(fact.event) || (failClosed && fact.event === "prompt"));
  const hook: Hook = {
    name: "bridge",
    protocol: target.id,
    on: fact.key,
    matcher: selection && fact.matcher && { text: adapter.formatMatcher(selection), names: [] },
    action: { type: "command", command: launcher(target, fact, scope, path, guards) },
    timeout,
    background: data.background,
    failClosed: guards || undefined,
    statusMessage: [...new Set(members.flatMap((member) => member.hook.statusMessage ?? []))].slice(0, 3).join("; ") || undefined,
  };
  const entry = adapter.entryFor(hook, members.length);
  return {
    entry,
    data,
    record: {
      ...recordOf(
        owner,
        entry,
        hook,
        members.map((member) => member.hook.name),
      ),
      data: path,
    },
  };
}

/** One entry for each direct hook, and one for all the bridged hooks of an event. */
export function planEntries(placed: Placed[], site: Site): Planned[] {
  const direct: Planned[] = [];
  const groups = new Map<string, { fact: EventFact; members: (Placed & Route)[] }>();
  for (const each of placed) {
    const { hook, origin } = each;
    if (each.direct) {
      const entry = site.adapter.entryFor(each.direct);
      const isHome = each.direct === hook && origin === site.adapter.facts.files[site.scope]?.[0];
      direct.push({
        entry,
        record: isHome ? undefined : { ...recordOf(site.owner, entry, each.direct, [hook.name]), original: { ...hook, origin } },
      });
    }
    for (const route of each.routes ?? []) {
      // A tool call starts Node once. Other events may never come again to collect a late answer, so the host delivers it.
      const key = route.fact.key + (hook.background && route.fact.matcher !== "tool" && site.adapter.facts.background ? " background" : "");
      const group = groups.get(key) ?? { fact: route.fact, members: [] };
      groups.set(key, group);
      group.members.push({ ...each, ...route });
    }
  }
  return [...direct, ...[...groups.values()].map(({ fact, members }) => bridged(site, fact, members))];
}
