import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Disk } from "../adapters/protocol.ts";
import { nativePath, posixPath } from "./platform.ts";

const TAIL = 4 * 2 ** 20;

/** The last lines of a transcript, newest first. Nothing is read until they are asked for. */
function* linesFromEnd(path: string): Iterable<string> {
  if (!existsSync(path)) return;
  const file = openSync(path, "r");
  const { size } = fstatSync(file);
  const tail = Buffer.allocUnsafe(Math.min(size, TAIL));
  let end = readSync(file, tail, 0, tail.length, size - tail.length);
  closeSync(file);
  while (end > 0) {
    const start = tail.lastIndexOf(10, end - 1);
    yield tail.toString("utf8", start + 1, end);
    end = start;
  }
}

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export const disk: Disk = {
  read,
  exists: existsSync,
  realPath,
  posixPath,
  nativePath,
  linesFromEnd,
};
