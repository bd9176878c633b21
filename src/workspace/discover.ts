import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import type { Adapter } from "../adapters/adapter.ts";
import type { Scope } from "../ir/hook.ts";
import type { Workspace } from "./workspace.ts";

/** Follows linked folders, as skills are often shared that way, but each only once. */
function filesIn(workspace: Workspace, folder: string, pattern: RegExp, seen = new Set<string>()): string[] {
  const place = workspace.locate(folder);
  if (!existsSync(place) || !statSync(place).isDirectory() || seen.has(realpathSync(place))) return [];
  seen.add(realpathSync(place));
  return readdirSync(place, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && name !== ".git")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory() && pattern.test(entry.name)) return existsSync(workspace.locate(path)) ? [path] : [];
      return entry.isFile() ? [] : filesIn(workspace, path, pattern, seen);
    });
}

/** The paths of a host's existing files in one scope. It opens none of them. */
export function discover(workspace: Workspace, { facts, folders = {} }: Adapter, scope: Scope): string[] {
  const settings = (facts.files[scope] ?? []).filter((path) => existsSync(workspace.locate(path)));
  return scope === "project"
    ? [...settings, ...Object.entries(folders).flatMap(([folder, pattern]) => filesIn(workspace, folder, pattern))]
    : settings;
}
