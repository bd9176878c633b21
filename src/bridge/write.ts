import { writeSync } from "node:fs";

export const pause = (time: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time);

/**
 * Synchronous, so that it also works while the process exits. A reader that has left is no error.
 */
export function writeAll(descriptor: number, text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
      pause(1);
    }
  }
}
