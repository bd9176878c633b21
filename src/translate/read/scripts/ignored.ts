// Which files git ignores, and so which must not ship.

import { posix } from "node:path";
import type ignore from "ignore";
import lazy from "#lazy";
import type { Project } from "../../../ir/source.ts";
import type { ProjectReader } from "../project.ts";

const isBelow = (folder: string, path: string): boolean =>
  !posix.relative(folder, path).startsWith("../");

/** Tells whether the .gitignore files from the folder `top` down list a path. */
export function listedInGitignore(read: Project): (path: string, top: string) => boolean {
  const matchers = new Map<string, ignore.Ignore | undefined>();
  const rulesIn = (folder: string): ignore.Ignore | undefined => {
    if (!matchers.has(folder)) {
      const rules = read(posix.join(folder, ".gitignore"));
      matchers.set(folder, rules ? lazy.ignore()().add(rules) : undefined);
    }
    return matchers.get(folder);
  };
  return (path, top) => {
    const parts = posix.relative(top, path).split("/");
    return parts.some((_, depth) =>
      rulesIn(posix.join(top, ...parts.slice(0, depth)))?.ignores(parts.slice(depth).join("/")),
    );
  };
}

/**
 * `named` are the folders and files that the user has asked for. One that git ignores whole, such
 * as a build's output, is meant all the same.
 */
export function ignoredFiles(
  { read, list, disk }: ProjectReader,
  named: string[],
): (path: string) => boolean {
  const isListed = listedInGitignore(read);
  const isIgnored = (path: string): boolean =>
    [path, disk.behind?.(path) ?? path].some(
      (each) => disk.isIgnored?.(each) ?? isListed(each, /^(\.\.\/)*/.exec(each)?.[0] || "."),
    );
  const isWhollyIgnored = (folder: string): boolean =>
    list(folder).every((path) => posix.basename(path).startsWith(".") || isIgnored(path));

  let meant: string[] | undefined;
  return (path) => {
    if (!isIgnored(path)) return false;
    meant ??= named.filter(isWhollyIgnored);
    return !meant.some(
      (each) => isBelow(each, path) && (posix.relative(each, path) === "" || !isListed(path, each)),
    );
  };
}
