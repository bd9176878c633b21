// Entries that a host runs without the bridge. They carry no mark, so one is known for an owner's
// by being what its data file says.

import stableStringify from "fast-json-stable-stringify";
import type { Adapter } from "../../adapters/adapter.ts";
import { type Facts, markOf } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { matcherKey } from "../../adapters/shared/hook-lists.ts";
import { fromStored } from "../../adapters/shared/host-hook.ts";
import type { Delivery, Entry } from "../../ir/bridge-data.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import type { DataHook, OwnerData } from "./data-file.ts";
import { deliveriesOn } from "./data-file.ts";

/**
 * A command with what must come before it. It ends at once on `others`, which load this host's file
 * and have their own copy of the hook; the host's own variable wins, since it may have been started
 * from inside one of them. `root` is the variable of a folder to start in.
 */
export function withPrefix(
  command: string,
  facts: Facts,
  others: Adapter[],
  root?: string,
): string | undefined {
  const theirs = others.map((other) => `$${other.facts.alsoLoads?.variable}`).join("");
  const skip = theirs && `[ -z "$${markOf(facts)}" ] && [ -n "${theirs}" ] && exit 0; `;
  const prefix = skip + (root ? `cd "$${root}"; ` : "");
  if (!prefix) return undefined;
  const runners = adapters.filter(
    (each) => each.facts === facts || each.facts.alsoLoads?.host === facts.id,
  );
  return runners.reduce((list, { wrapCommand }) => wrapCommand?.(list) ?? list, prefix + command);
}

const PREFIXED =
  /^\{ (?=\[ -z "\$\w+" \] && \[ -n|cd "\$\w+"; )(\[ -z "\$\w+" \] && \[ -n "[$\w]+" \] && exit 0; )?(?:cd "\$\w+"; )?(.*)(?:; |\n)\}$/s;

export const withoutPrefix = (command: string): string => PREFIXED.exec(command)?.[2] ?? command;

/** Nobody else would write that it ends at once on other hosts. */
export const isPlainlyOurs = ({ handler: { command } }: Entry): boolean =>
  typeof command === "string" && PREFIXED.exec(command)?.[1] !== undefined;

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
