import { lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { pause } from "../bridge/write.ts";
import { InputError } from "../ir/source.ts";

const PATIENCE = 20_000;
/** Milliseconds that a run may take between making its lock and signing it, or to let go of it. */
const MOMENT = 1000;
const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isAbandoned(lock: string): boolean {
  try {
    const stats = lstatSync(lock);
    const holder = stats.isFile() ? Number(readFileSync(lock, "utf8")) : 0;
    if (!(Number.isInteger(holder) && holder > 0)) return Date.now() - stats.mtimeMs > MOMENT;
    process.kill(holder, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Returns false where no lock can be made. There the writes themselves say what is wrong. */
function take(lock: string): boolean {
  for (const start = Date.now(); Date.now() - start < PATIENCE; pause(5 + Math.random() * 20)) {
    try {
      writeFileSync(lock, String(process.pid), { flag: "wx" });
      return true;
    } catch (error) {
      // Windows refuses the name of a file that is just being deleted.
      const mayPass = codeOf(error) === "EPERM" && Date.now() - start < MOMENT;
      if (codeOf(error) !== "EEXIST" && !mayPass) return false;
      if (isAbandoned(lock)) rmSync(lock, { force: true });
    }
  }
  throw new InputError("Another run of hookport is still writing", `If none is, delete ${lock}.`);
}

/** The lock holds its run's process id, so that it does not outlive a run that was killed. */
export function withLock(lock: string, work: () => void): void {
  const isHeld = take(lock);
  try {
    work();
  } finally {
    if (isHeld) rmSync(lock, { force: true });
  }
}
