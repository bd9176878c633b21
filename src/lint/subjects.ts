// Gathers what the rules need to know of each hook.

import type { Adapter, FoundHandler } from "../adapters/adapter.ts";
import { eventFact, eventOf } from "../adapters/facts.ts";
import { isFileOf, scopeOf } from "../adapters/shared/files.ts";
import { selectedTools } from "../adapters/shared/filters.ts";
import { groupBy } from "../formats/collections.ts";
import type { Hook } from "../ir/hook.ts";
import type { ProjectReader } from "../translate/read/project.ts";
import { eventsAround } from "../translate/read/scopes.ts";
import { scriptsOf, withScriptTraits } from "../translate/read/scripts/code.ts";
import type { Subject } from "./rule.ts";

/** A hook that a person wrote, and where. */
export interface WrittenHandler {
  adapter: Adapter;
  file: string;
  found: FoundHandler;
  hook: Hook;
  /** Hosts do not load a manifest. */
  isInManifest?: boolean;
  isBridged?: boolean;
}

const isLoaded = ({ adapter, file }: WrittenHandler): boolean =>
  isFileOf(adapter, scopeOf(adapter, file), file);

function shareACall(a: WrittenHandler, b: WrittenHandler): boolean {
  const { facts } = a.adapter;
  const first = a.found.hook;
  const second = b.found.hook;
  if (
    a.adapter !== b.adapter ||
    (first.on === second.on && first.matcher?.text === second.matcher?.text)
  )
    return true;
  const theirs = selectedTools(b.hook.filter, facts);
  return (
    eventFact(facts, first.on)?.matcher === "tool" &&
    selectedTools(a.hook.filter, facts).some((tool) => theirs.includes(tool))
  );
}

/**
 * Those among the handlers `alike` that its host runs beside this one. Of a pair in one host's
 * files, only the later has a twin.
 */
function twinsOf(written: WrittenHandler, alike: WrittenHandler[]): ReturnType<Subject["twins"]> {
  const { adapter, file, isInManifest } = written;
  const list = isInManifest ? [] : alike.slice(0, 50);
  const areBothLoaded = (other: WrittenHandler): boolean => isLoaded(other) && isLoaded(written);
  const runsBeside = (other: WrittenHandler, index: number): boolean =>
    other.adapter === adapter
      ? !adapter.protocol.duplicateKey &&
        index < list.indexOf(written) &&
        (other.file === file || areBothLoaded(other))
      : adapter.facts.alsoLoads?.host === other.adapter.facts.id && areBothLoaded(other);
  return list
    .filter((other, index) => runsBeside(other, index) && shareACall(written, other))
    .map((other) => ({ source: other.found.source, host: other.adapter.facts }));
}

/** The same for handlers that do the same work on the same event, on any host and for any tools. */
const workOf = ({ hook: { event, action, filter, run } }: WrittenHandler): string =>
  JSON.stringify([event, action, filter.residue?.rule, run.env]);

export function subjectsOf(
  all: WrittenHandler[],
  project: ProjectReader,
  disk: Subject["disk"],
): Subject[] {
  const alike = groupBy(
    all.filter(({ isInManifest, hook }) => !isInManifest && !hook.run.confinedTo),
    workOf,
  );
  const laterScopes = new Map(
    [...groupBy(all, ({ file }) => file)].map(([file, [first]]) => [
      file,
      isLoaded(first)
        ? eventsAround(first.adapter, scopeOf(first.adapter, file), project).later
        : undefined,
    ]),
  );
  return all.map((written): Subject => {
    const { adapter, file, found, hook, isInManifest, isBridged } = written;
    const { entry, path, at, source, matcherPath } = found;
    const { action } = hook;
    const isPlaced = isInManifest || isLoaded(written);
    const command =
      action.type === "command" && !action.args && hook.run.shell !== "powershell"
        ? action.command
        : "";
    const scripts = scriptsOf(hook, isPlaced && scopeOf(adapter, file) !== "user", project.read);
    const commandKey = Object.keys(entry.handler).find(
      (key) => action.type === "command" && entry.handler[key] === action.command,
    );
    return {
      ...found,
      adapter,
      facts: adapter.facts,
      fact: eventOf(hook, adapter.facts),
      filter: hook.filter,
      file,
      isInManifest,
      isBridged,
      knowsPowerShell: withScriptTraits(hook, project.read).run.knowsPowerShell,
      command,
      commandKey: commandKey ?? "command",
      scripts,
      code: [command, ...scripts.map(({ code }) => code)].join("\n"),
      field: (name) => at?.([...path, name], "key") ?? source,
      matcherSource: (matcherPath && at?.(matcherPath, "key")) || source,
      twins: () => twinsOf(written, alike.get(workOf(written)) ?? []),
      overriddenBy: laterScopes.get(file)?.get(entry.on),
      disk: isPlaced || (hook.run.plugin && !hook.findings) ? disk : undefined,
    };
  });
}
