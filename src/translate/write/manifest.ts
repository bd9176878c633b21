// From hooks in their hosts' terms to a tidy manifest.

import type * as Yaml from "yaml";
import { type EventFact, eventFact } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { load } from "../../formats/lazy.ts";
import { compact, omit } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import { envOf, followsSettings, type Hook } from "../../ir/hook.ts";
import { type Manifest, type ManifestHook, toolNames } from "../../ir/manifest.ts";
import { terminalCaveat } from "../place/terminal.ts";
import { DEFAULT_PROTOCOL, eventNamed, toolMatcher } from "../read/manifest.ts";
import { identityOf } from "../store/identity.ts";
import { isManaged } from "./takeover.ts";

class Inexpressible extends Error {}

/** Shared names where they select just what the matcher does. */
function filterOf({ matcher, protocol }: Hook, fact: EventFact): Partial<ManifestHook> {
  if (!matcher?.text) return {};
  const adapter = adapterOf(protocol);
  const names = "names" in matcher ? matcher.names : [];
  const when = names.map((name) => fact.causes?.[name]);
  if (names.length > 0 && !when.includes(undefined)) return { when: [...new Set(when as string[])] };
  const namesFor = (tools: string[]): string[] => {
    try {
      const text = toolMatcher(tools, adapter, fact, () => {
        throw new Inexpressible();
      });
      const found = adapter.readMatcher(text, fact).matcher;
      return found && "names" in found ? found.names : ["\0"];
    } catch (error) {
      if (error instanceof Inexpressible) return ["\0"];
      throw error;
    }
  };
  const tools =
    fact.matcher === "tool" && !fact.role ? toolNames.filter((tool) => namesFor([tool]).every((name) => names.includes(name))) : [];
  return tools.length > 0 && namesFor(tools).length === names.length ? { tools } : { matcher: matcher.text };
}

function raise(hook: Hook): ManifestHook {
  const {
    name,
    protocol,
    action,
    condition,
    timeout,
    background,
    failClosed,
    cwd,
    statusMessage,
    sequential,
    rounds,
    jsonOutput,
    plugin,
    extras,
  } = hook;
  if (action.type === "module") return compact({ name, module: action.path, options: action.options });
  const { facts } = adapterOf(protocol);
  const fact = eventFact(facts, hook.on) as EventFact;
  const { type, ...rest } = action;
  const runs =
    action.type === "command"
      ? { run: action.command, args: action.args }
      : "prompt" in action
        ? { [type]: action.prompt }
        : { [type === "http" ? "http" : "mcp"]: rest };
  // A manifest's hooks start in the root unless they say otherwise.
  const follows = action.type === "command" && cwd === undefined && facts.process.cwdMayBeSubfolder;
  const folder = follows ? null : cwd === "." ? undefined : cwd;
  return compact({
    name,
    on: fact.event && eventNamed(facts, fact.event) === fact ? fact.event : fact.key,
    ...filterOf(hook, fact),
    if: facts.fields.includes("condition") ? condition?.rule : undefined,
    ...runs,
    protocol: protocol === DEFAULT_PROTOCOL ? undefined : protocol,
    ...{
      timeout,
      background,
      failClosed,
      cwd: folder,
      env: envOf(hook),
      settingsEnv: followsSettings(hook) || undefined,
      statusMessage,
      sequential,
      rounds,
      jsonOutput,
      plugin,
    },
    extra: omit({ ...extras?.handler }, []),
    extraGroup: omit({ ...extras?.group }, ["sequential"]),
    spelling: extras?.spelling,
    enabled: hook.disabled ? false : undefined,
    only: fact.event ? undefined : [protocol],
  });
}

/** What an override must say to turn one hook into another, if it can. */
function overrideFor(base: ManifestHook, other: ManifestHook): Partial<ManifestHook> | undefined {
  const isFilter = (key: string): boolean => ["tools", "when", "matcher"].includes(key);
  const isMoot = (key: string): boolean => ["overrides", "protocol", "settingsEnv"].includes(key) || (key === "cwd" && base.cwd === null);
  const lacks = Object.keys(base).filter((key) => !(key in other) && !isMoot(key) && !isFilter(key));
  if (lacks.length > 0 || base.env || base.extra || base.extraGroup || base.spelling) return undefined;
  const differing = Object.entries(other).filter(
    ([key, value]) => key !== "name" && JSON.stringify(value) !== JSON.stringify(base[key as keyof ManifestHook]),
  );
  const filter = Object.keys(base).some(isFilter) && !Object.keys(other).some(isFilter) ? { matcher: "*" } : {};
  return { protocol: other.protocol ?? DEFAULT_PROTOCOL, ...filter, ...Object.fromEntries(differing) };
}

/** One script that was ported by hand stays one hook, which each host runs as it did. */
function joinPorts(hooks: ManifestHook[]): ManifestHook[] {
  const byScript = new Map<string, ManifestHook[]>();
  for (const hook of hooks) {
    const key = JSON.stringify([hook.on, hook.run, hook.args, hook.run ? hook.enabled : byScript.size]);
    byScript.set(key, [...(byScript.get(key) ?? []), hook]);
  }
  const protocolOf = ({ protocol = DEFAULT_PROTOCOL }: ManifestHook): string => protocol;
  const joined = (ports: ManifestHook[]): [ManifestHook, ManifestHook][] => {
    const protocols = new Set(ports.map(protocolOf));
    if (protocols.size === 1) return ports.map((port) => [port, port]);
    for (const base of protocols.size === ports.length ? ports : []) {
      const overrides = ports.filter((port) => port !== base).map((port) => [protocolOf(port), overrideFor(base, port)]);
      if (overrides.every(([, override]) => override)) return [[base, { ...base, overrides: Object.fromEntries(overrides) }]];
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
  const [places, lastOn] = [new Map<string, number>(), new Map<unknown, number>()];
  for (const hook of hooks) {
    const key = JSON.stringify({ ...hook, on: undefined });
    const place = places.get(key) ?? joined.length;
    const known = joined[place];
    const isOrdered = hook.sequential || adapterOf(hook.protocol ?? DEFAULT_PROTOCOL).facts.sequential;
    const joins = known?.on && hook.on && !(isOrdered && (lastOn.get(hook.on) ?? 0) > place);
    if (joins) joined[place] = { ...known, on: [known.on ?? [], hook.on ?? []].flat() };
    else places.set(key, joined.push(hook) - 1);
    lastOn.set(hook.on, Math.max(lastOn.get(hook.on) ?? 0, places.get(key) ?? 0));
  }
  return joined;
}

function named(hooks: ManifestHook[]): ManifestHook[] {
  const [counts, taken] = [new Map<string, number>(), new Set<string>()];
  for (const { name } of hooks) counts.set(name, (counts.get(name) ?? 0) + 1);
  return hooks.map((hook) => {
    const stem = counts.get(hook.name) === 1 ? hook.name : `${hook.name}-${slug([hook.on ?? ""].flat()[0] ?? "")}`;
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
    taken.add(name);
    // Where entries take the hook's name by themselves, it need not be said twice.
    const { facts, entryFor } = adapterOf(hook.protocol ?? DEFAULT_PROTOCOL);
    const isImplied =
      hook.extra?.name === name && entryFor({ name, protocol: facts.id, on: "", action: { type: "command", command: "" } }).handler.name;
    return compact({ ...hook, name, extra: isImplied ? omit({ ...hook.extra }, ["name"]) : hook.extra });
  });
}

/** Why a hook cannot be written in a manifest, if it cannot. */
export function obstacleTo(hook: Hook): string | undefined {
  if (isManaged(hook)) return "Another tool has marked it as its own";
  if (hook.confinedTo) return `It belongs to ${hook.confinedTo}`;
  const caveat = hook.caveats?.find(({ effect, code }) =>
    hook.action.type === "module"
      ? code === "module-unresolved" && !hook.action.path.includes("/")
      : effect !== "approximate" || code === "background-differs",
  );
  return (caveat ?? terminalCaveat(hook, adapterOf(hook.protocol)))?.message;
}

export function formatManifest(name: string, targets: string[], hooks: Hook[], header = ""): string {
  const distinct = [
    ...new Map(hooks.map((hook) => [hook.action.type === "module" ? hook.action.path : identityOf(hook) + hook.disabled, hook])).values(),
  ];
  const events = Object.fromEntries(
    hooks.flatMap(({ key, protocol, on }) => (key ? [[eventFact(adapterOf(protocol).facts, on)?.event, key]] : [])),
  );
  const manifest: Manifest = {
    version: 1,
    name,
    targets,
    events: omit(events, []) as Manifest["events"],
    hooks: named(joinEvents(joinPorts(distinct.map(raise)))),
  };
  const { Document, visit, isScalar, isSeq, isNode } = load<typeof Yaml>("yaml");
  const document = new Document(manifest, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item));
    },
  });
  const list = document.get("hooks");
  for (const item of isSeq(list) ? list.items.slice(1) : []) if (isNode(item)) item.spaceBefore = true;
  return header + document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
