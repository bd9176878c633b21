import { distinct } from "../../formats/collections.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Destination, Scope } from "../../ir/hook.ts";
import type { Lister } from "../../ir/source.ts";
import type { Adapter } from "../adapter.ts";

export const scopes: Scope[] = ["user", "project", "local"];

/** The file that hookport writes, if the host has one there. */
export const mainFile = (
  { facts, plugin }: Adapter,
  destination: Destination,
): string | undefined => (destination === "plugin" ? plugin.hooks : facts.files[destination]?.[0]);

/** Each file that the host would load there, the main one first. They need not exist. */
export function filesOf(
  { facts, plugin }: Adapter,
  destination: Destination,
  list: Lister,
): string[] {
  if (destination === "plugin") return [plugin.hooks];
  const folders = Object.entries(facts.folders ?? {}).filter(
    ([folder]) => (folder.startsWith("~/") ? "user" : "project") === destination,
  );
  const found = folders.flatMap(([folder, pattern]) =>
    list(folder).filter((path) => pattern.test(path.slice(folder.length + 1))),
  );
  return distinct([...(facts.files[destination] ?? []), ...found]);
}

/** Whether the host would load such a file there. A path that leaves its folder never counts. */
export const isFileOf = (host: Adapter, destination: Destination, path: string): boolean =>
  !path.split(/[/\\]/).includes("..") &&
  filesOf(host, destination, (folder) => (path.startsWith(`${folder}/`) ? [path] : [])).includes(
    path,
  );

/** A file's scope, by its place. */
export function scopeOf({ facts }: Adapter, path: string): Scope {
  if (path.startsWith("~/")) return "user";
  return facts.files.local?.some((local) =>
    `/${path}`.endsWith(local.slice(local.lastIndexOf("/"))),
  )
    ? "local"
    : "project";
}

/** What a new file holds before any entry. */
export const blankOf = ({ blank }: Adapter, path: string): string => blank?.(path) ?? "{}\n";

/** The text of a file that holds these entries and nothing else. */
export function newFileWith(
  add: Entry[],
  adapter: Adapter,
  path: string,
  destination: Destination,
): string {
  return adapter.edit(
    { path, text: blankOf(adapter, path) },
    { handlers: [], remove: [], add, empties: {}, destination },
  );
}
