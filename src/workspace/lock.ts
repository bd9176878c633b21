import { readlinkSync, rmSync, symlinkSync } from "node:fs";
import { pause } from "../bridge/write.ts";
import { InputError } from "../ir/source.ts";

const PATIENCE = 20_000;
const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isAbandoned(lock: string): boolean {
  try {
    process.kill(Number(readlinkSync(lock)), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * A link is made in one step with its content, the holder's process id, so a lock never outlives a
 * killed run.
 */
export function withLock(lock: string, work: () => void): void {
  for (const start = Date.now(); ; pause(5 + Math.random() * 20)) {
    try {
      symlinkSync(String(process.pid), lock);
      break;
    } catch (error) {
      // Where no lock can be made, the writes themselves say what is wrong.
      if (codeOf(error) !== "EEXIST") {
        work();
        return;
      }
      if (isAbandoned(lock)) rmSync(lock, { force: true });
      if (Date.now() - start > PATIENCE)
        throw new InputError(
          "Another run of hookport is still writing",
          `If none is, delete ${lock}.`,
        );
    }
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}
