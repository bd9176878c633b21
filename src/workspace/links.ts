import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * Where a write to the file would land, also through links with nothing behind them. `hops` ends a
 * loop of links.
 */
export function landing(file: string, hops = 40): string {
  try {
    // Node's own realpath takes `link/..` as text, unlike the system.
    return realpathSync.native(file);
  } catch {
    const here = join(landing(dirname(file), hops), basename(file));
    return hops > 0 && isLink(here)
      ? landing(resolve(dirname(here), readlinkSync(here)), hops - 1)
      : here;
  }
}
