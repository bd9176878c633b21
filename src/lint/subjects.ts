// Gathers what the rules need to know of each hook.

import type { Adapter, Listing } from "../adapters/adapter.ts";
import { eventFact, namesOf } from "../adapters/facts.ts";
import { filesOf, scopeOf } from "../adapters/shared/files.ts";
import { selects } from "../ir/hook.ts";
import type { Project } from "../ir/source.ts";
import { overlaps } from "../translate/place/neighbours.ts";
import { scriptsOf } from "../translate/read/scripts/code.ts";
import type { Subject } from "./rule.ts";

export interface Found {
  adapter: Adapter;
  file: string;
  listing: Listing;
  /** It is in a manifest, which hosts do not load. */
  isWritten?: boolean;
}

function shareACall(a: Found, b: Found): boolean {
  const [first, second] = [a.listing.hook, b.listing.hook];
  if (a.adapter !== b.adapter || (first.on === second.on && first.matcher?.text === second.matcher?.text)) return true;
  return (
    eventFact(a.adapter.facts, first.on)?.matcher === "tool" &&
    a.adapter.facts.tools.map(namesOf).some((names) => selects(first, names) && selects(second, names))
  );
}

export function subjectsOf(all: Found[], project: Project, disk: Subject["disk"]): Subject[] {
  const keyOf = ({ adapter, listing: { hook } }: Found): string =>
    JSON.stringify([eventFact(adapter.facts, hook.on)?.event ?? hook.on, hook.action, hook.condition, hook.env]);
  const isLoaded = ({ adapter, file }: Found): boolean =>
    filesOf(adapter, scopeOf(adapter, file), (folder) => (file.startsWith(`${folder}/`) ? [file] : [])).includes(file);
  const alike = new Map<string, Found[]>();
  for (const found of all.filter(({ isWritten, listing }) => !isWritten && !listing.hook.confinedTo)) {
    if (!alike.get(keyOf(found))?.push(found)) alike.set(keyOf(found), [found]);
  }
  const later = new Map<string, Map<string, string>>();

  return all.map((found): Subject => {
    const { adapter, file, listing, isWritten } = found;
    const { facts } = adapter;
    const { hook, entry, path, at, source, matcherPath } = listing;
    const isPlaced = isWritten || isLoaded(found);
    const scope = scopeOf(adapter, file);
    if (!later.has(file)) later.set(file, isLoaded(found) ? overlaps(adapter, scope, project).later : new Map());
    const command = hook.action.type === "command" && !hook.action.args ? hook.action.command : "";
    const scripts = scriptsOf(hook, isPlaced && scope !== "user", project);
    const twins: Subject["twins"] = () => {
      const list = alike.get(keyOf(found))?.slice(0, 50) ?? [];
      const isOwn = (other: Found, index: number): boolean =>
        other.adapter === adapter &&
        !facts.dedupes &&
        index < list.indexOf(found) &&
        (other.file === file || (isLoaded(other) && isPlaced));
      const isLoadedToo = (other: Found): boolean => facts.alsoLoads?.host === other.adapter.facts.id && isLoaded(other) && isPlaced;
      const twice = list.filter((other, index) => !isWritten && (isOwn(other, index) || isLoadedToo(other)) && shareACall(found, other));
      return twice.map((other) => ({ ...other.listing, host: other.adapter.facts }));
    };
    return {
      ...listing,
      adapter,
      facts,
      fact: eventFact(facts, hook.on),
      file,
      command,
      commandKey:
        Object.keys(entry.handler).find((key) => entry.handler[key] === (hook.action as { command?: string }).command) ?? "command",
      scripts,
      code: [command, ...scripts.map(({ code }) => code)].join("\n"),
      field: (name) => at?.([...path, name], "key") ?? source,
      matcherSource: (matcherPath && at?.(matcherPath, "key")) || source,
      twins,
      overriddenBy: later.get(file)?.get(entry.on),
      disk: isPlaced || (hook.plugin && !hook.caveats) ? disk : undefined,
    };
  });
}
