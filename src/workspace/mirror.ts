// Folders that hookport fills whole: plugins, and the scripts of user-scope hooks.

import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { typedWord } from "../bridge/platform.ts";
import { distinct } from "../formats/collections.ts";
import { asList, formatJson, tryParseJson } from "../formats/values.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import { FOLDER_INDEX, type Folder, InputError } from "../ir/source.ts";
import type { Edit } from "./apply.ts";
import type { Workspace } from "./workspace.ts";

const withLf = (bytes: Buffer): Buffer =>
  bytes.includes(0) || !bytes.includes("\r\n")
    ? bytes
    : Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");

const hasShebang = (bytes: Buffer): boolean => bytes.toString("latin1", 0, 2) === "#!";

/** Without `source`, the file goes. */
function editFor(workspace: Workspace, path: string, source?: Folder["files"][string]): Edit[] {
  const bytesAt = (file: string): Buffer => readFileSync(workspace.locate(file));
  const runs = (file: string, bytes: Buffer): boolean =>
    workspace.isWindows ? hasShebang(bytes) : (statSync(workspace.locate(file)).mode & 0o100) !== 0;
  const before = workspace.exists(path) && !workspace.isFolder(path) ? bytesAt(path) : undefined;
  if (!source) return before ? [{ path, change: "deleted", before }] : [];
  const given = "text" in source ? Buffer.from(source.text) : bytesAt(source.copyOf);
  // Git may have given a checkout CRLF, with which no script starts on Linux or macOS.
  const text = hasShebang(given) || path.endsWith(".sh") ? withLf(given) : given;
  const isProgram = "copyOf" in source && runs(source.copyOf, text);
  const mode = isProgram ? 0o755 : 0o644;
  if (!before) return [{ path, change: "created", text, mode }];
  const isSame = withLf(before).equals(withLf(text)) && runs(path, before) === isProgram;
  return [{ path, change: isSame ? "unchanged" : "updated", text, before, mode }];
}

/** On Windows, only git can give a new script the bit that it needs on other systems. */
export function lostRunBits(workspace: Workspace, edits: Edit[]): Finding[] {
  const programs = edits.flatMap(({ path, change, mode }) =>
    change === "created" && mode === 0o755 && !path.startsWith("~/") ? path : [],
  );
  if (!workspace.isWindows || programs.length === 0) return [];
  const message =
    "Windows gives the copied scripts no run bit, so on Linux and macOS they will not start";
  const help = `Run git add --chmod=+x ${programs.map(typedWord).join(" ")}`;
  return [{ ...warning("no-run-bit", message, help), hooks: [] }];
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
