// Reads an owner's data, from the checkout that the agent is in.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { sidesOf } from "../formats/conflicts.ts";
import type { BridgeData, Modules } from "../ir/bridge-data.ts";
import { DATA_SUFFIX, MODULES_SUFFIX } from "../ir/bridge-data.ts";
import { inOtherWorktree } from "./checkout.ts";
import { disk } from "./disk.ts";

export interface LoadedData {
  data: BridgeData;
  /** The folder that holds `.hookport/`. */
  base: string;
  /** The project, unless the hooks are for every project. */
  root?: string;
  modules(): Modules;
}

/** In a merge that has stopped at a conflict, our side runs, so that the agent can finish it. */
function readJson<Content>(file: string, isKnown: (content: Content) => boolean): Content {
  try {
    const [ours = ""] = sidesOf(readFileSync(file, "utf8"));
    const content = JSON.parse(ours.trim());
    if (!isKnown(content)) throw new Error("it is not in a format that this bridge knows");
    return content;
  } catch (error) {
    throw new Error(
      `cannot read ${file} (${(error as Error).message}). Restore it from version control, or run hookport again`,
    );
  }
}

const readData = (file: string): BridgeData =>
  readJson<BridgeData>(file, ({ version, hooks }) => version === 2 && Array.isArray(hooks));

function placeOf(file: string, data: BridgeData): LoadedData {
  const base = resolve(dirname(file), data.scope === "local" ? "../.." : "..");
  const modulesFile = file.replace(DATA_SUFFIX, MODULES_SUFFIX);
  return {
    data,
    base,
    root: data.scope === "project" || data.scope === "local" ? base : undefined,
    modules: () => data.modules ?? readJson<Modules>(modulesFile, Boolean),
  };
}

/**
 * A host may go on with the entries of the checkout where it started, after the agent has moved to
 * a worktree. `cwd` is where the agent is. `inline` stands in for the file.
 */
export function loadData(file: string, cwd?: string, inline?: BridgeData): LoadedData {
  const own = placeOf(file, inline ?? readData(file));
  const worktree = cwd && own.root && inOtherWorktree(own.root, cwd);
  if (!worktree) return own;
  const theirs = join(worktree, relative(own.base, file));
  if (disk.exists(theirs)) return placeOf(theirs, readData(theirs));
  // Private hooks are in no commit, and serve every worktree.
  return own.data.scope === "local" ? { ...own, root: worktree } : own;
}
