// From the IR to the hooks of hookport.yaml.

import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventKeyOf, eventNamed, eventOf, runsInTurn } from "../../adapters/facts.ts";
import { adapterOf, hostHookOf } from "../../adapters/index.ts";
import { selectedShells, toolsOfKinds } from "../../adapters/shared/filters.ts";
import { distinct, groupBy } from "../../formats/collections.ts";
import { compact, isFields, omit } from "../../formats/values.ts";
import type { Action } from "../../ir/hook.ts";
import { DEFAULT_PROTOCOL, envOf, type Hook } from "../../ir/hook.ts";
import type { Manifest, ManifestHook } from "../../ir/manifest.ts";
import { commandKeys, runKeys } from "../../ir/manifest.ts";
import { servesWindows } from "../read/manifest.ts";
import { filterKeys } from "../read/manifest-filter.ts";
import { withOwnNames } from "./hook-names.ts";
import type { Ports } from "./ports.ts";

/**
 * A hook for the manifest. With `followsSettings`, its inherited variables are whatever the
 * project's settings have.
 */
export interface GatheredHook {
  hook: Hook;
  followsSettings?: boolean;
}

function filterOf(hook: Hook, fact: EventFact | undefined, facts: Facts): Partial<ManifestHook> {
  const { matcher, filter: unspelled } = hostHookOf(hook);
  const { tools = [], mcp = [], causes, agents, residue } = hook.filter;
  if (!unspelled && !matcher?.text) return {};
  const asWritten = { matcher: matcher?.text };
  if (residue?.matcher !== undefined || agents) return asWritten;
  // `shell` would add PowerShell, and so change the hook on its own host.
  const [hasUsual, hasPowerShell] = selectedShells(
    { ...hostHookOf(hook), condition: undefined },
    facts,
  );
  if (tools.includes("shell") && hasUsual && !hasPowerShell) return asWritten;
  if (causes) return { when: causes };
  // `search` stands for both kinds of search.
  const isHalfSearch = toolsOfKinds(["grep", "glob"], facts).some(
    ({ kind }) => !tools.some((each) => each === kind),
  );
  const names = distinct(
    tools.map((kind) => (kind === "grep" || kind === "glob" ? "search" : kind)),
  );
  if (!unspelled && (fact?.role || (names.includes("search") && isHalfSearch))) return asWritten;
  return { tools: [...names, ...mcp.map((glob) => `mcp:${glob}`)] };
}

function actionOf(action: Action): Partial<ManifestHook> {
  if (action.type === "command") return { run: action.command, args: action.args };
  if ("prompt" in action) return { [action.type]: action.prompt };
  const { type, ...fields } = action;
  return { [type === "http" ? "http" : "mcp"]: fields };
}

/** A manifest's hooks start in the root unless they say otherwise. */
function folderOf({ action, run: { cwd } }: Hook, facts: Facts): string | null | undefined {
  if (action.type === "command" && cwd === undefined && facts.process.cwdMayBeSubfolder)
    return null;
  return cwd === "." ? undefined : cwd;
}

function toManifestHook({ hook, followsSettings }: GatheredHook): ManifestHook {
  const {
    name,
    protocol,
    action,
    run,
    native,
    filter: { residue },
  } = hook;
  if (action.type === "module")
    return compact({ name, module: action.path, options: action.options });
  const { facts, systemFields } = adapterOf(protocol);
  const fact = eventOf(hook, facts);
  const isImplied = systemFields?.(action, native ?? {})?.windows === run.windows;
  const env = envOf(followsSettings ? { env: run.env } : run);
  const values = {
    ...run,
    windows: isImplied ? undefined : run.windows,
    env,
    cwd: folderOf(hook, facts),
  };
  const written: ManifestHook = compact({
    name,
    on:
      fact?.event && eventNamed(facts, fact.event) === fact ? fact.event : eventKeyOf(hook, facts),
    ...filterOf(hook, fact, facts),
    if:
      residue && adapterOf(residue.host).facts.fields.includes("condition")
        ? residue.rule
        : undefined,
    ...actionOf(action),
    protocol: protocol === DEFAULT_PROTOCOL ? undefined : protocol,
    ...Object.fromEntries(runKeys.map((key) => [key, values[key]])),
    settingsEnv: followsSettings || undefined,
    extra: omit({ ...native?.handler }, []),
    extraGroup: omit({ ...native?.group }, ["sequential"]),
    spelling: native?.spelling,
    enabled: run.disabled ? false : undefined,
    only: fact?.event ? undefined : [protocol],
  });
  // On its own host the entry must stay as it is.
  return !written.windows && servesWindows(written, facts)
    ? { ...written, shell: "bash" }
    : written;
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** What a layer must say to turn what is below it into `wanted`. */
function layerFor(below: Partial<ManifestHook>, wanted: ManifestHook): Partial<ManifestHook> {
  const keys = Object.keys({ ...below, ...wanted }) as (keyof ManifestHook)[];
  const differing = keys.filter((key) => key !== "name" && !isSame(below[key], wanted[key]));
  // A new filter replaces the one below it, and a new command its arguments. Maps would be merged.
  const goesWithRun = (key: string): boolean =>
    commandKeys.some((each) => each === key) && differing.includes("run");
  const isReplaced = (key: string): boolean =>
    goesWithRun(key) ||
    (filterKeys.some((each) => each === key) && filterKeys.some((each) => each in wanted));
  const without = differing.filter(
    (key) => key in below && !isReplaced(key) && (!(key in wanted) || isFields(below[key])),
  );
  const given = keys.filter((key) => differing.includes(key) || goesWithRun(key));
  return compact({
    ...Object.fromEntries(given.map((key) => [key, wanted[key]])),
    without: without.length > 0 ? (without as ManifestHook["without"]) : undefined,
  });
}

function joinedHook(
  { hooks, barred, yieldsTo }: Ports,
  written: (hook: Hook) => ManifestHook,
): ManifestHook {
  const [first, ...others] = hooks;
  const base = written(first);
  const spoken = (hook: Hook): ManifestHook => ({ ...written(hook), protocol: hook.protocol });
  const overrides = Object.fromEntries([
    ...others.map((hook) => [hook.protocol, layerFor(spoken(first), spoken(hook))]),
    ...(yieldsTo ? [] : barred).map((host) => [host, { enabled: false }]),
  ]);
  return compact({
    ...base,
    only: yieldsTo ? hooks.map(({ protocol }) => protocol) : base.only,
    overrides: omit(overrides, []) as ManifestHook["overrides"],
  });
}

/** All the callbacks of a module are one hook in a manifest. */
function joinCallbacks(all: Ports[]): Ports[] {
  const modules = groupBy(all, (ports) => {
    const { action } = ports.hooks[0];
    return action.type === "module" ? action.path : ports;
  });
  return [...modules.values()].map((callbacks) => ({
    hooks: callbacks[0].hooks,
    barred: distinct(callbacks.flatMap(({ barred }) => barred)),
    yieldsTo: callbacks.find(({ yieldsTo }) => yieldsTo)?.yieldsTo,
  }));
}

/** Where hooks run in turn, none is moved ahead of another on its event. */
function joinEvents(hooks: ManifestHook[]): ManifestHook[] {
  const joined: ManifestHook[] = [];
  const places = new Map<string, number>();
  const lastOn = new Map<unknown, number>();
  for (const hook of hooks) {
    const key = JSON.stringify({ ...hook, on: undefined });
    const place = places.get(key) ?? joined.length;
    const known = joined[place];
    const isOrdered = runsInTurn(hook, adapterOf(hook.protocol ?? DEFAULT_PROTOCOL).facts);
    const hasOtherEvent = Object.values(hook.overrides ?? {}).some((override) => override?.on);
    const joins =
      known?.on && hook.on && !hasOtherEvent && !(isOrdered && (lastOn.get(hook.on) ?? 0) > place);
    if (joins) joined[place] = { ...known, on: [known.on ?? [], hook.on ?? []].flat() };
    else places.set(key, joined.push(hook) - 1);
    lastOn.set(hook.on, Math.max(lastOn.get(hook.on) ?? 0, places.get(key) ?? 0));
  }
  return joined;
}

/** Where entries take the hook's name by themselves, it need not be said twice. */
function withoutImpliedName(hook: ManifestHook): ManifestHook {
  const { name, extra, protocol = DEFAULT_PROTOCOL } = hook;
  const { entryFor } = adapterOf(protocol);
  const isImplied =
    extra?.name === name &&
    entryFor({ name, protocol, on: "", action: { type: "command", command: "" } }).handler.name;
  return isImplied ? compact({ ...hook, extra: omit(extra, ["name"]) }) : hook;
}

/**
 * `existing` is a manifest that they are to join, whose names they avoid and whose defaults they
 * undo.
 */
export function manifestHooks(
  all: Ports[],
  gathered: GatheredHook[],
  existing?: Manifest,
): ManifestHook[] {
  const byHook = new Map(gathered.map((each) => [each.hook, each]));
  const written = (hook: Hook): ManifestHook => toManifestHook(byHook.get(hook) ?? { hook });
  const hooks = joinEvents(joinCallbacks(all).map((ports) => joinedHook(ports, written)));
  const taken = (existing?.hooks ?? []).map(({ name }) => name);
  const { accept: _, ...defaults } = existing?.defaults ?? {};
  return withOwnNames(hooks, taken)
    .map(withoutImpliedName)
    .map((hook) =>
      hook.module ? hook : compact({ ...hook, without: layerFor(defaults, hook).without }),
    );
}

/** The user's own keys for the events of these hooks. */
export const eventKeysIn = (gathered: GatheredHook[]): Manifest["events"] =>
  omit(
    Object.fromEntries(
      gathered.flatMap(({ hook: { event, native } }) => (native?.key ? [[event, native.key]] : [])),
    ),
    [],
  ) as Manifest["events"];
