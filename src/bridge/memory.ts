import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { disk } from "./disk.ts";

/** What the bridge keeps between the calls of one session, as files in a private temporary folder. */
export class Memory {
  private folder?: string;
  constructor(
    private readonly session: string,
    private readonly temp: string,
  ) {}

  path(name: string): string {
    if (!this.folder) {
      const base = join(this.temp, `hookport-${process.getuid?.()}`);
      mkdirSync(base, { recursive: true, mode: 0o700 });
      if (lstatSync(base).uid !== process.getuid?.()) throw new Error(`${base} belongs to another user`);
      this.folder = join(base, `session-${this.session.replace(/\W/g, "-").slice(0, 100)}`);
      mkdirSync(this.folder, { recursive: true });
    }
    return join(this.folder, name);
  }

  names(prefix: string): string[] {
    return readdirSync(this.path("")).filter((name) => name.startsWith(prefix));
  }

  has(name: string): boolean {
    return this.names(name).includes(name);
  }

  put(name: string, text: string): void {
    writeFileSync(this.path(name), text);
  }

  get(name: string): string {
    return disk.read(this.path(name));
  }

  /** Reads and forgets. */
  take(name: string): string {
    const text = this.get(name);
    rmSync(this.path(name), { force: true });
    return text;
  }
}
