// From the IR to a tidy hookport.yaml.

import lazy from "#lazy";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventKeyOf, eventNamed, eventOf, runsInTurn } from "../../adapters/facts.ts";
import { adapterOf, hostHookOf } from "../../adapters/index.ts";
import { toolsOfKinds } from "../../adapters/shared/filters.ts";
import { distinct } from "../../formats/collections.ts";
import { compact, omit } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import type { Action } from "../../ir/hook.ts";
import { DEFAULT_PROTOCOL, envOf, type Hook } from "../../ir/hook.ts";
import type { Manifest, ManifestHook } from "../../ir/manifest.ts";
import { runKeys } from "../../ir/manifest.ts";
import { filterKeys } from "../read/manifest-filter.ts";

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
  const { facts } = adapterOf(protocol);
  const fact = eventOf(hook, facts);
  const env = envOf(followsSettings ? { env: run.env } : run);
  const values = { ...run, env, cwd: folderOf(hook, facts) };
  return compact({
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
}

/** What an override must say to turn one hook into another, if it can. */
function overrideFor(base: ManifestHook, other: ManifestHook): Partial<ManifestHook> | undefined {
  const isFilter = (key: string): boolean => filterKeys.some((each) => each === key);
  const isMoot = (key: string): boolean =>
    ["overrides", "protocol", "settingsEnv"].includes(key) || (key === "cwd" && base.cwd === null);
  const lacks = Object.keys(base).filter(
    (key) => !(key in other) && !isMoot(key) && !isFilter(key),
  );
  if (lacks.length > 0 || base.env || base.extra || base.extraGroup || base.spelling)
    return undefined;
  const differing = Object.entries(other).filter(
    ([key, value]) =>
      key !== "name" && JSON.stringify(value) !== JSON.stringify(base[key as keyof ManifestHook]),
  );
  const filter =
    Object.keys(base).some(isFilter) && !Object.keys(other).some(isFilter) ? { matcher: "*" } : {};
  return {
    protocol: other.protocol ?? DEFAULT_PROTOCOL,
    ...filter,
    ...Object.fromEntries(differing),
  };
}

/** One script that was ported by hand stays one hook, which each host runs as it did. */
function joinPorts(hooks: ManifestHook[]): ManifestHook[] {
  const byScript = new Map<string, ManifestHook[]>();
  for (const hook of hooks) {
    const key = JSON.stringify([
      hook.on,
      hook.run,
      hook.args,
      hook.run ? hook.enabled : byScript.size,
    ]);
    byScript.set(key, [...(byScript.get(key) ?? []), hook]);
  }
  const protocolOf = ({ protocol = DEFAULT_PROTOCOL }: ManifestHook): string => protocol;
  const joined = (ports: ManifestHook[]): [ManifestHook, ManifestHook][] => {
    const protocols = new Set(ports.map(protocolOf));
    if (protocols.size === 1) return ports.map((port) => [port, port]);
    for (const base of protocols.size === ports.length ? ports : []) {
      const overrides = ports
        .filter((port) => port !== base)
        .map((port) => [protocolOf(port), overrideFor(base, port)]);
      if (overrides.every(([, override]) => override))
        return [[base, { ...base, overrides: Object.fromEntries(overrides) }]];
    }
    const [first = "", ...others] = protocols;
    const barred = (port: ManifestHook): Partial<ManifestHook> =>
      protocolOf(port) === first
        ? { overrides: Object.fromEntries(others.map((id) => [id, { enabled: false }])) }
        : { only: [protocolOf(port)] };
    return ports.map((port) => [port, { ...port, ...barred(port) }]);
  };
  const results = new Map([...byScript.values()].flatMap(joined));
  return hooks.flatMap((hook) => results.get(hook) ?? []);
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
    const joins = known?.on && hook.on && !(isOrdered && (lastOn.get(hook.on) ?? 0) > place);
    if (joins) joined[place] = { ...known, on: [known.on ?? [], hook.on ?? []].flat() };
    else places.set(key, joined.push(hook) - 1);
    lastOn.set(hook.on, Math.max(lastOn.get(hook.on) ?? 0, places.get(key) ?? 0));
  }
  return joined;
}

function named(hooks: ManifestHook[]): ManifestHook[] {
  const counts = new Map<string, number>();
  const taken = new Set<string>();
  for (const { name } of hooks) counts.set(name, (counts.get(name) ?? 0) + 1);
  return hooks.map((hook) => {
    const stem =
      counts.get(hook.name) === 1
        ? hook.name
        : `${hook.name}-${slug([hook.on ?? ""].flat()[0] ?? "")}`;
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
    taken.add(name);
    // Where entries take the hook's name by themselves, it need not be said twice.
    const { facts, entryFor } = adapterOf(hook.protocol ?? DEFAULT_PROTOCOL);
    const isImplied =
      hook.extra?.name === name &&
      entryFor({ name, protocol: facts.id, on: "", action: { type: "command", command: "" } })
        .handler.name;
    return compact({
      ...hook,
      name,
      extra: isImplied ? omit({ ...hook.extra }, ["name"]) : hook.extra,
    });
  });
}

export function formatManifest(
  name: string,
  targets: string[],
  gathered: GatheredHook[],
  header = "",
): string {
  // All the callbacks of a module are one hook there.
  const hooks = new Map(
    gathered.map((each) => [
      each.hook.action.type === "module" ? each.hook.action.path : each,
      each,
    ]),
  );
  const events = Object.fromEntries(
    gathered.flatMap(({ hook: { event, native } }) => (native?.key ? [[event, native.key]] : [])),
  );
  const manifest: Manifest = {
    version: 1,
    name,
    targets,
    events: omit(events, []) as Manifest["events"],
    hooks: named(joinEvents(joinPorts([...hooks.values()].map(toManifestHook)))),
  };
  const { Document, visit, isScalar, isSeq, isNode } = lazy.yaml();
  const document = new Document(manifest, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item));
    },
  });
  const list = document.get("hooks");
  for (const item of isSeq(list) ? list.items.slice(1) : [])
    if (isNode(item)) item.spaceBefore = true;
  return header + document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
