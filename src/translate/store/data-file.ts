// An owner's data file: each of its hooks once, with the hosts that get it.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { eventFact } from "../../adapters/facts.ts";
import { adapterOf, hostHookOf, hostIds } from "../../adapters/index.ts";
import { toStored } from "../../adapters/shared/host-hook.ts";
import { groupBy, memo, mergeInOrder } from "../../formats/collections.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { BridgeData, Delivery } from "../../ir/bridge-data.ts";
import type { Hook } from "../../ir/hook.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { storedHookSchema } from "../../ir/stored-hook.ts";

export type DataHook = BridgeData["hooks"][number];

/** With the name that its files start with. */
export type OwnerData = BridgeData & { name: string };

const text = z.string();
const fields = z.record(text, z.unknown());

export const entrySchema = () =>
  z.object({
    on: text,
    matcher: z.optional(text),
    handler: fields,
    group: z.optional(fields),
    under: z.optional(text),
  });

export const dataHookSchema = () =>
  z.extend(storedHookSchema(), {
    hosts: z.record(text, z.union([z.enum(["bridged", "native"]), entrySchema()])),
  });

const dataSchema = z.lazy(() =>
  z.object({
    version: z.literal(2),
    hookport: z.optional(text),
    owner: text,
    scope: z.enum(["project", "local", "user", "plugin"]),
    manifest: z.optional(text),
    at: z.optional(text),
    events: z.optional(z.record(text, text)),
    guests: z.optional(z.record(text, text)),
    hooks: z.array(dataHookSchema()),
  }),
);

/** Nothing, for a text that is damaged. */
export function parseData(given: string, name: string): OwnerData | undefined {
  const stored = tryParseJson(given.trim());
  // As stored, since parsing would reorder the keys.
  return dataSchema.safeParse(stored).success ? { ...(stored as BridgeData), name } : undefined;
}

/** A field to a line, so that branches that edit different hooks merge. */
export function formatData(data: OwnerData): string {
  const { version, hookport, owner, scope, manifest, at, events, guests, hooks } = data;
  return formatShortLists({ version, hookport, owner, scope, manifest, at, events, guests, hooks });
}

/** With a short list of words on one line, as Prettier would have it. */
export const formatShortLists = (value: unknown): string =>
  `${JSON.stringify(value, null, 2).replace(/^.*\[\n(?: +".*",?\n){1,20} *\],?/gm, (list) => {
    const line = list.replace(/,\n +/g, ", ").replace(/\n */g, "");
    return line.length <= 80 ? line : list;
  })}\n`;

export const storedHookOf: (hook: Hook) => StoredHook = memo((hook) =>
  toStored(hostHookOf(hook), hook.origin ?? ""),
);

/** The `origin` of a manifest's hooks. */
export const manifestOrigin = (path: string, name: string, owner: string): string =>
  `${path}#${name}${owner === name ? "" : ` as ${owner}`}`;

/**
 * The manifest whose `name` the owner is. A path tells nothing in the user's folder, where the
 * hooks of all projects meet.
 */
export function manifestOf({ hooks, owner, scope, manifest }: BridgeData): string | undefined {
  const origin = hooks.find((hook) => hook.origin.endsWith(`#${owner}`))?.origin;
  return scope === "user" ? undefined : (origin?.slice(0, -owner.length - 1) ?? manifest);
}

export const hooksOn = (data: BridgeData, host: string): DataHook[] =>
  data.hooks.filter(({ hosts }) => hosts[host]);

export const bridgedOn = (data: BridgeData, host: string): DataHook[] =>
  data.hooks.filter(({ hosts }) => hosts[host] === "bridged");

export const hostsIn = (data: BridgeData): string[] =>
  hostIds.filter((host) => data.hooks.some(({ hosts }) => hosts[host]));

const contents = new WeakMap<StoredHook, string>();

function contentOf(hook: StoredHook): string {
  const known = contents.get(hook);
  if (known) return known;
  // A hook that has been stored and read again has its fields in another order.
  const fields = Object.entries(hook).filter(
    ([key, value]) => key !== "hosts" && value !== undefined,
  );
  const content = JSON.stringify(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
  contents.set(hook, content);
  return content;
}

/** `data`, with the hooks that `other` has on further hosts. */
export function withHostsOf(other: OwnerData, data: OwnerData): OwnerData {
  const further = hostsIn(other).filter((host) => !hostsIn(data).includes(host));
  const hooks = further.reduce(
    (known, host) => withHooksOn(host, deliveriesOn(other.hooks, host), known),
    data.hooks,
  );
  // Their entries are from another release.
  return further.length > 0 ? { ...data, hookport: other.hookport, hooks } : data;
}

export const deliveriesOn = (hooks: DataHook[], host: string): [DataHook, Delivery][] =>
  hooks.flatMap((hook) => (hook.hosts[host] ? [[hook, hook.hosts[host]]] : []));

/** The same for events that one entry can serve. */
function sharedEvent({ protocol, on }: StoredHook): string {
  const fact = eventFact(adapterOf(protocol).facts, on);
  return fact?.outcomes ? "after-tool" : (fact?.event ?? on);
}

/** Each hook under a key. A host may run the same hook twice, so equal ones are numbered. */
function byContent<Item>(items: Item[], hookOf: (item: Item) => StoredHook): Map<string, Item> {
  const keyed = new Map<string, Item>();
  const counts = new Map<string, number>();
  for (const item of items) {
    const content = contentOf(hookOf(item));
    const count = counts.get(content) ?? 0;
    counts.set(content, count + 1);
    keyed.set(count > 0 ? content + count : content, item);
  }
  return keyed;
}

/**
 * The hooks, with those of one host replaced. Other hosts keep the versions that they have. `order`
 * is all the hooks at their source, whichever hosts they go to.
 */
export function withHooksOn(
  host: string,
  delivered: [StoredHook, Delivery][],
  known: DataHook[],
  order: StoredHook[] = delivered.map(([hook]) => hook),
): DataHook[] {
  // The order counts only within an event, so a host whose hooks are as they were leaves it alone.
  const byEvent = (hooks: StoredHook[]): Map<string, string[]> =>
    new Map([...groupBy(hooks, sharedEvent)].map(([kind, same]) => [kind, same.map(contentOf)]));
  const had = known.filter(({ hosts }) => hosts[host]);
  const isSame =
    had.length === delivered.length &&
    isDeepStrictEqual(byEvent(had), byEvent(delivered.map(([hook]) => hook)));
  const fresh = byContent(delivered, ([hook]) => hook);
  const isUnchanged = ([key, hook]: [string, DataHook]): boolean =>
    isDeepStrictEqual(hook.hosts[host], fresh.get(key)?.[1]);
  const old = byContent(known, (hook) => hook);
  if (isSame && old.entries().every(isUnchanged)) return known;
  const ranked = isSame ? [] : [...byContent(order, (hook) => hook).keys()];
  const keys = mergeInOrder(mergeInOrder(ranked, [...old.keys()]), [...fresh.keys()]);
  return keys.flatMap((key) => {
    const [hook = old.get(key), delivery] = fresh.get(key) ?? [];
    const others = old.get(key)?.hosts;
    const hosts: DataHook["hosts"] = {};
    for (const id of hostIds) {
      const each = id === host ? delivery : others?.[id];
      if (each) hosts[id] = each;
    }
    if (!hook || Object.keys(hosts).length === 0) return [];
    const copy = { ...hook, hosts };
    contents.set(copy, contentOf(hook));
    return copy;
  });
}
