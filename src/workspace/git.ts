// What git knows of a project.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/**
 * Git is asked in the folder itself, which may be in a submodule. Nothing, where there is no git or
 * no repository.
 */
function ignoredIn(folder: string): Set<string> | undefined {
  if (!repositoryOf(folder)) return undefined;
  // With "./", a name is never read as a pathspec's magic. A repository's config can name a monitor
  // to run.
  const input = readdirSync(folder)
    .map((name) => `./${name}\0`)
    .join("");
  const { status, stdout } = spawnSync(
    "git",
    ["-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"],
    {
      cwd: folder,
      input,
      encoding: "utf8",
    },
  );
  return status === 0 || status === 1 ? new Set(stdout.split("\0")) : undefined;
}

/** Tells whether git ignores a file that exists, and asks once for each folder. */
export function ignoreChecker(): (file: string) => boolean | undefined {
  const folders = new Map<string, Set<string> | undefined>();
  return (file) => {
    if (!folders.has(dirname(file))) folders.set(dirname(file), ignoredIn(dirname(file)));
    return folders.get(dirname(file))?.has(`./${basename(file)}`);
  };
}
