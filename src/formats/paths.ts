import { isAbsolute, posix, relative, sep } from "node:path";

/** By their text alone. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** For a path with `/` between its parts: whether it starts from the root, a drive or the home. */
export const isAnchored = (path: string): boolean => /^([~/]|[A-Za-z]:\/)/.test(path);

/** The same: whether it leads out of the project, also to another drive. */
export const leavesProject = (path: string): boolean => /^(\.\.(\/|$)|[A-Za-z]:\/)/.test(path);

/** A path in a file that all systems share, which may have been typed on Windows. */
export const typedPath = (path: string): string => posix.normalize(path.replaceAll("\\", "/"));
