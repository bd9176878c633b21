import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../ir/source.ts";
import { causeOf, type Workspace } from "./workspace.ts";

interface Edit {
  path: string;
  text?: string;
  before?: string;
}

function put(workspace: Workspace, path: string, text?: string): void {
  const file = workspace.locate(path);
  if (text !== undefined) {
    mkdirSync(dirname(file), { recursive: true, mode: path.startsWith("~/") ? 0o700 : undefined });
    // An atomic write replaces the file, and so would pass over its read-only bit.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    writeFileAtomic.sync(file, text);
    return;
  }
  rmSync(file, { force: true });
  for (let folder = dirname(path); !/^[.~]$/.test(folder); folder = dirname(folder)) {
    const place = workspace.locate(`${folder}/`);
    if (!existsSync(place) || readdirSync(place).length > 0) break;
    try {
      rmdirSync(place);
    } catch {
      // A linked folder stays.
      break;
    }
  }
}

/** Makes all the edits, in order, or puts back those that it has made. */
export function apply(workspace: Workspace, edits: Edit[]): void {
  const done: Edit[] = [];
  for (const edit of edits.filter(({ text, before }) => text !== before)) {
    try {
      put(workspace, edit.path, edit.text);
      done.push(edit);
    } catch (error) {
      for (const { path, before } of done.reverse()) put(workspace, path, before);
      throw new InputError(`Cannot write ${edit.path}: ${causeOf(error)}`, "No file has been changed.");
    }
  }
}
