// Entries that a host runs without the bridge. They carry no mark, so one is known for an owner's
// by being what its data file says.

import stableStringify from "fast-json-stable-stringify";
import type { Adapter } from "../../adapters/adapter.ts";
import { matcherKey } from "../../adapters/shared/hook-lists.ts";
import { fromStored } from "../../adapters/shared/host-hook.ts";
import type { Delivery, Entry } from "../../ir/bridge-data.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import type { DataHook, OwnerData } from "./data-file.ts";
import { deliveriesOn } from "./data-file.ts";
import { withoutPrefix } from "./prefix.ts";

/**
 * The same for entries that differ only in how their matcher is spelled, which is up to their
 * group.
 */
export const entryText = (entry: Entry): string =>
  stableStringify({ ...entry, matcher: matcherKey(entry.matcher) });

/** The same for entries that also differ in our prefix. */
export function entryKey(entry: Entry): string {
  const { handler } = entry;
  if (typeof handler.command !== "string") return entryText(entry);
  return entryText({ ...entry, handler: { ...handler, command: withoutPrefix(handler.command) } });
}

const plainEntry = (hook: StoredHook, delivery: Delivery, host: Adapter): Entry =>
  typeof delivery === "string" ? host.entryFor(fromStored(hook)) : delivery;

/** How to store that a host has the hook as this entry. */
export function deliveryOf(hook: StoredHook, entry: Entry, host: Adapter): Delivery {
  const isOwn = hook.protocol === host.facts.id;
  return isOwn && entryKey(plainEntry(hook, "native", host)) === entryKey(entry) ? "native" : entry;
}

export type PlainEntry = { key: string; entry: Entry; hook: DataHook };

/** The plain entries that an owner has in a host's file, by this version of its data. */
export const plainEntriesOf = (data: OwnerData, host: Adapter): PlainEntry[] =>
  deliveriesOn(data.hooks, host.facts.id).flatMap(([hook, delivery]) => {
    if (delivery === "bridged") return [];
    const entry = plainEntry(hook, delivery, host);
    return { key: entryKey(entry), entry, hook };
  });
