// What git knows of a project.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { checkoutOf, gitFolderOf } from "../bridge/checkout.ts";
import { findProgram } from "../bridge/platform.ts";
import { distinct } from "../formats/collections.ts";

/**
 * A repository's config can name a monitor to run, and a partial clone would fetch what it lacks.
 */
function git(cwd: string, args: string[], input: string): Partial<SpawnSyncReturns<Buffer>> {
  const program = findProgram("git");
  if (!program) return {};
  return spawnSync(program, ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    input,
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1" },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

/** The paths need not exist. Nothing, where there is no git or no repository. */
export function ignoredAmong(folder: string, paths: string[]): string[] | undefined {
  if (!checkoutOf(folder)) return undefined;
  // With "./", a name is never read as a pathspec's magic.
  const input = paths.map((path) => `./${path}\0`).join("");
  const { status, stdout } = git(folder, ["check-ignore", "-z", "--stdin"], input);
  if (!stdout || (status !== 0 && status !== 1)) return undefined;
  return stdout
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((path) => path.slice(2));
}

/**
 * Tells whether git ignores a file that exists. Git is asked once for each folder, and in the
 * folder itself, which may be in a submodule.
 */
export function ignoreChecker(): (file: string) => boolean | undefined {
  const folders = new Map<string, Set<string> | undefined>();
  return (file) => {
    const folder = dirname(file);
    if (!folders.has(folder)) {
      const names = checkoutOf(folder) && ignoredAmong(folder, readdirSync(folder));
      folders.set(folder, names ? new Set(names) : undefined);
    }
    return folders.get(folder)?.has(basename(file));
  };
}

/** The commit that a merge, a rebase or a cherry-pick was taking in when it stopped. */
const INCOMING = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];

export function isMerging(folder: string): boolean {
  const checkout = checkoutOf(folder);
  // REBASE_HEAD can outlast its rebase.
  const marks = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"];
  return marks.some((name) => checkout && existsSync(join(gitFolderOf(checkout), name)));
}

/** The content of each of these objects, if git has it. */
function contentsOf(folder: string, objects: string[]): (string | undefined)[] {
  const { stdout = Buffer.alloc(0) } = git(
    folder,
    ["cat-file", "--batch"],
    `${objects.join("\n")}\n`,
  );
  let at = 0;
  return objects.map(() => {
    const start = (stdout?.indexOf(10, at) ?? -1) + 1;
    const size = start > 0 && /^\w+ \w+ (\d+)\n/.exec(stdout.toString("utf8", at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    return size ? stdout.toString("utf8", start, at - 1) : undefined;
  });
}

/**
 * A file's texts in the last commit, and on the sides of a merge that is under way or just made.
 */
export function historyOf(folder: string, path: string): string[] {
  if (!checkoutOf(folder)) return [];
  const commits = ["HEAD", ...INCOMING].map((name) => `${name}:./${path}`);
  const [otherParent, first, second, ...current] = contentsOf(folder, [
    "HEAD^2",
    `HEAD^1:./${path}`,
    `HEAD^2:./${path}`,
    ...commits,
    // The index has both sides of any conflict, also of a stash or a revert.
    `:2:./${path}`,
    `:3:./${path}`,
  ]);
  return distinct(
    [...current, ...(otherParent ? [first, second] : [])].flatMap((text) => text ?? []),
  );
}
