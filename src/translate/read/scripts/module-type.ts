// Node reads a script as CommonJS or as a module by the nearest package.json, so a copy needs one
// that says the same.
import { posix } from "node:path";
import { asFields, tryParseJson } from "../../../formats/values.ts";
import type { Fields } from "../../../ir/json.ts";
import type { Project } from "../../../ir/source.ts";

export const PACKAGE = "package.json";

/** The folders from a file's own up to the first of its path. */
const foldersAbove = (path: string): string[] =>
  path
    .split("/")
    .map((_, index, parts) => parts.slice(0, index).join("/") || ".")
    .reverse();

/**
 * For copies of `files`, which are in `folder`: each package.json that must stand among them, with
 * what it needs to hold.
 */
export function packagesFor(files: string[], folder: string, read: Project): Map<string, Fields> {
  const isScript = (path: string): boolean => /\.[jt]s$/.test(path);
  return new Map(
    files.filter(isScript).map((path): [string, Fields] => {
      const nearest = foldersAbove(posix.join(folder, path)).find(
        (each) => read(posix.join(each, PACKAGE)) !== undefined,
      );
      const { type } = asFields(
        nearest && tryParseJson(read(posix.join(nearest, PACKAGE))?.trim() ?? ""),
      );
      const place = nearest ? posix.relative(folder, nearest) : "";
      return [posix.join(place.startsWith("..") ? "." : place, PACKAGE), { type }];
    }),
  );
}
