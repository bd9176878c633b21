// Gathers what the rules need to know of each hook.

import type { Adapter, FoundHandler } from "../adapters/adapter.ts";
import { eventFact, namesOf } from "../adapters/facts.ts";
import { filesOf, scopeOf } from "../adapters/shared/files.ts";
import { selects } from "../ir/hook.ts";
import type { Project } from "../ir/source.ts";
import { overlaps } from "../translate/place/neighbours.ts";
import { scriptsOf } from "../translate/read/scripts/code.ts";
import type { Subject } from "./rule.ts";

export interface WrittenHandler {
  adapter: Adapter;
  file: string;
  found: FoundHandler;
  /** It is in a manifest, which hosts do not load. */
  isWritten?: boolean;
}

function shareACall(a: WrittenHandler, b: WrittenHandler): boolean {
  const [first, second] = [a.found.hook, b.found.hook];
  if (a.adapter !== b.adapter || (first.on === second.on && first.matcher?.text === second.matcher?.text)) return true;
  return (
    eventFact(a.adapter.facts, first.on)?.matcher === "tool" &&
    a.adapter.facts.tools.map(namesOf).some((names) => selects(first, names) && selects(second, names))
  );
}

export function subjectsOf(all: WrittenHandler[], project: Project, disk: Subject["disk"]): Subject[] {
  const keyOf = ({ adapter, found: { hook } }: WrittenHandler): string =>
    JSON.stringify([eventFact(adapter.facts, hook.on)?.event ?? hook.on, hook.action, hook.condition, hook.env]);
  const isLoaded = ({ adapter, file }: WrittenHandler): boolean =>
    filesOf(adapter, scopeOf(adapter, file), (folder) => (file.startsWith(`${folder}/`) ? [file] : [])).includes(file);
  const alike = new Map<string, WrittenHandler[]>();
  for (const written of all.filter(({ isWritten, found }) => !isWritten && !found.hook.confinedTo)) {
    if (!alike.get(keyOf(written))?.push(written)) alike.set(keyOf(written), [written]);
  }
  const later = new Map<string, Map<string, string>>();

  return all.map((written): Subject => {
    const { adapter, file, found, isWritten } = written;
    const { facts } = adapter;
    const { hook, entry, path, at, source, matcherPath } = found;
    const isPlaced = isWritten || isLoaded(written);
    const scope = scopeOf(adapter, file);
    if (!later.has(file)) later.set(file, isLoaded(written) ? overlaps(adapter, scope, project).later : new Map());
    const command = hook.action.type === "command" && !hook.action.args ? hook.action.command : "";
    const scripts = scriptsOf(hook, isPlaced && scope !== "user", project);
    const twins: Subject["twins"] = () => {
      const list = alike.get(keyOf(written))?.slice(0, 50) ?? [];
      const isOwn = (other: WrittenHandler, index: number): boolean =>
        other.adapter === adapter &&
        !adapter.protocol.duplicateKey &&
        index < list.indexOf(written) &&
        (other.file === file || (isLoaded(other) && isPlaced));
      const isLoadedToo = (other: WrittenHandler): boolean =>
        facts.alsoLoads?.host === other.adapter.facts.id && isLoaded(other) && isPlaced;
      const twice = list.filter((other, index) => !isWritten && (isOwn(other, index) || isLoadedToo(other)) && shareACall(written, other));
      return twice.map((other) => ({ ...other.found, host: other.adapter.facts }));
    };
    return {
      ...found,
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
