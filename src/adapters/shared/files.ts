import type { Scope, Site } from "../../ir/hook.ts";
import type { Lister } from "../../ir/source.ts";
import type { Adapter } from "../adapter.ts";

export const scopes: Scope[] = ["user", "project", "local"];

/** The file that hookport writes, if the host has one there. */
export const mainFile = ({ facts, plugin }: Adapter, site: Site): string | undefined =>
  site === "plugin" ? plugin.hooks : facts.files[site]?.[0];

/** Each file that the host would load there, the main one first. They need not exist. */
export function filesOf({ facts, plugin }: Adapter, site: Site, list: Lister): string[] {
  if (site === "plugin") return [plugin.hooks];
  const folders = Object.entries(facts.folders ?? {}).filter(([folder]) => (folder.startsWith("~/") ? "user" : "project") === site);
  const found = folders.flatMap(([folder, pattern]) => list(folder).filter((path) => pattern.test(path.slice(folder.length + 1))));
  return [...new Set([...(facts.files[site] ?? []), ...found])];
}

/** A file's scope, by its place. */
export function scopeOf({ facts }: Adapter, path: string): Scope {
  if (path.startsWith("~/")) return "user";
  return facts.files.local?.some((local) => `/${path}`.endsWith(local.slice(local.lastIndexOf("/")))) ? "local" : "project";
}
