import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { disk } from "./disk.ts";
import { userId } from "./platform.ts";
import type { System } from "./system.ts";

/** A folder that someone else made could hold words for the model. */
const isPrivate = (folder: string): boolean =>
  lstatSync(dirname(folder), { throwIfNoEntry: false })?.uid === userId();

/**
 * What the bridge keeps between the calls of one session, as files in a private folder. It never
 * throws, since a verdict must not depend on it.
 */
export class Memory {
  /** For the user, once a write has failed. */
  trouble?: string;
  /**
   * Without the second, a stop gate could not count its rounds where TMPDIR cannot be written, and
   * would never give up.
   */
  private readonly folders: string[];

  constructor(session: string, { temp, home }: Pick<System, "temp" | "home">) {
    const name = `session-${session.replace(/\W/g, "-").slice(0, 100)}`;
    this.folders = [join(temp, `hookport-${userId()}`, name), join(home, ".cache/hookport", name)];
  }

  /** The results of `use` in the folders where it works. */
  private inEach<Result>(use: (folder: string) => Result): Result[] {
    return this.folders.flatMap((folder) => {
      try {
        return isPrivate(folder) ? [use(folder)] : [];
      } catch {
        return [];
      }
    });
  }

  /** Returns the file's path, if it could be written. */
  put(name: string, text: string): string | undefined {
    this.forget(name);
    for (const folder of this.folders) {
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        if (!isPrivate(folder)) throw new Error(`${dirname(folder)} belongs to another user`);
        writeFileSync(join(folder, name), text);
        return join(folder, name);
      } catch (error) {
        this.trouble ??= `hookport cannot write to the temporary folder (${(error as Error).message}). Check TMPDIR.`;
      }
    }
    return undefined;
  }

  names(prefix: string): string[] {
    return this.inEach((folder) => readdirSync(folder))
      .flat()
      .filter((name) => name.startsWith(prefix));
  }

  /** Empty for a name that was never put. */
  get(name: string): string {
    return this.inEach((folder) => disk.read(join(folder, name))).join("");
  }

  /** Reads and forgets. */
  take(name: string): string {
    if (!this.names(name).includes(name)) return "";
    const text = this.get(name);
    this.forget(name);
    return text;
  }

  /** Without a name, the whole session. */
  forget(name = ""): void {
    this.inEach((folder) => rmSync(join(folder, name), { force: true, recursive: true }));
  }
}
