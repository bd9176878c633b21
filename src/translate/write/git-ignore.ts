import { posix } from "node:path";
import type { PendingFiles } from "./pending-files.ts";

const MARK = "# Private hooks, written by hookport";

/**
 * Adds a local file to the .gitignore beside it, or takes it out again. One that hookport starts
 * ignores itself too.
 */
export function keepOutOfGit(files: PendingFiles, file: string, isNeeded: boolean): void {
  const path = `${posix.dirname(file)}/.gitignore`;
  const name = posix.basename(file);
  const lines = `${MARK}\n/${name}\n`;
  const text = files.read(path);
  const whole = `${lines}/.gitignore\n`;
  if (!isNeeded) {
    if (text?.includes(lines))
      files.put(path, text === whole ? undefined : text.replace(`\n${lines}`, ""));
    return;
  }
  const isListed = [text, files.read(".gitignore")].some((each) =>
    each
      ?.split(/\r?\n/)
      .some((line) => [name, `/${name}`, `**/${name}`, file, `/${file}`].includes(line)),
  );
  if (!isListed) files.put(path, text === undefined ? whole : `${text}\n${lines}`);
}
