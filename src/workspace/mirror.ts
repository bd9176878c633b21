// Folders that hookport fills whole: plugins, and the scripts of user-scope hooks.

import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { distinct } from "../formats/collections.ts";
import { asList, formatJson, tryParseJson } from "../formats/values.ts";
import { FOLDER_INDEX, type Folder, InputError } from "../ir/source.ts";
import type { Edit } from "./apply.ts";
import type { Workspace } from "./workspace.ts";

/** Without `source`, the file goes. */
function editFor(workspace: Workspace, path: string, source?: Folder["files"][string]): Edit[] {
  const bytesAt = (file: string): Buffer => readFileSync(workspace.locate(file));
  const runs = (file: string): boolean => (statSync(workspace.locate(file)).mode & 0o100) !== 0;
  const before = workspace.exists(path) && !workspace.isFolder(path) ? bytesAt(path) : undefined;
  if (!source) return before ? [{ path, change: "deleted", before }] : [];
  const text = "text" in source ? Buffer.from(source.text) : bytesAt(source.copyOf);
  const isProgram = "copyOf" in source && runs(source.copyOf);
  const mode = isProgram ? 0o755 : 0o644;
  if (!before) return [{ path, change: "created", text, mode }];
  return [
    {
      path,
      change: before.equals(text) && runs(path) === isProgram ? "unchanged" : "updated",
      text,
      before,
      mode,
    },
  ];
}

export function mirror(
  workspace: Workspace,
  { path: folder, files }: Folder,
  force = false,
): Edit[] {
  const index = workspace.read(`${folder}/${FOLDER_INDEX}`);
  const names = Object.keys(files);
  if (index === undefined && names.length > 0 && !force && workspace.list(folder).length > 0) {
    throw new InputError(
      `${folder} holds files that hookport did not write`,
      "Choose another folder, or pass --force to write into this one.",
    );
  }
  const wanted: Folder["files"] =
    names.length > 0 ? { [FOLDER_INDEX]: { text: formatJson(names.sort()) }, ...files } : {};
  const former = asList(tryParseJson(index ?? ""))
    .map(String)
    .filter((name) => /^[^/]/.test(name) && name.split("/").every((part) => part !== ".."));
  const all = distinct([
    ...Object.keys(wanted),
    ...former,
    ...(index === undefined ? [] : [FOLDER_INDEX]),
  ]);
  return all.flatMap((name) => editFor(workspace, posix.join(folder, name), wanted[name]));
}
