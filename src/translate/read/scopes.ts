// For a host on which a later scope's hooks on an event replace an earlier scope's.
import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import type { Destination, Scope } from "../../ir/hook.ts";
import { unlessBadInput } from "../../ir/source.ts";
import type { ProjectReader } from "./project.ts";

/** The events that have hooks in the scopes before and after one, each with its file. */
export type ScopeEvents = Record<"earlier" | "later", Map<string, string>>;

/**
 * Nothing else is taken from those files, which may be private. One that cannot be read is no
 * reason to stop.
 */
export function eventsAround(
  adapter: Adapter,
  destination: Destination,
  project: ProjectReader,
): ScopeEvents {
  const around = destination === "plugin" ? undefined : adapter.replacingScopes?.(destination);
  const eventsIn = (scopes: Scope[] = []): Map<string, string> => {
    const paths = scopes.flatMap((scope) => adapter.facts.files[scope] ?? []);
    const handlersIn = (path: string): FoundHandler[] =>
      unlessBadInput(() => project.parse(adapter, path).handlers) ?? [];
    return new Map(
      paths.flatMap((path) => handlersIn(path).map(({ entry }) => [entry.on, path] as const)),
    );
  };
  return { earlier: eventsIn(around?.earlier), later: eventsIn(around?.later) };
}
