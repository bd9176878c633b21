// Git's checkouts, as their files tell of them.
import { dirname, join, relative, resolve } from "node:path";
import { disk } from "./disk.ts";

/** The root of the checkout that a folder is in. */
export function checkoutOf(folder: string): string | undefined {
  if (disk.exists(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
}

/** Where git keeps a checkout's state. In a worktree or a submodule, `.git` only names that. */
export const gitFolderOf = (checkout: string): string =>
  resolve(checkout, /^gitdir: (.+)/.exec(disk.read(join(checkout, ".git")))?.[1] ?? ".git");

function repositoryOf(checkout: string): string {
  const folder = gitFolderOf(checkout);
  return disk.realPath(resolve(folder, disk.read(join(folder, "commondir")).trim()));
}

/** The project's checkout and a folder's, if they are two. */
export function twoCheckouts(project: string, folder: string): [string, string] | undefined {
  const own = folder === project ? undefined : checkoutOf(project);
  const other = own && checkoutOf(disk.realPath(folder));
  return own && other && other !== disk.realPath(own) ? [own, other] : undefined;
}

/** The project's folder in another worktree of its repository, if `cwd` is in one. */
export function inOtherWorktree(project: string, cwd: string): string | undefined {
  const [own, other] = twoCheckouts(project, cwd) ?? [];
  if (!own || !other || repositoryOf(other) !== repositoryOf(own)) return undefined;
  return join(other, relative(own, project));
}
