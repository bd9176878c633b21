import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { adapters } from "../adapters/index.ts";
import { checkoutOf } from "../bridge/checkout.ts";
import { isWindows, withSlashes } from "../bridge/platform.ts";
import { limits } from "../formats/document.ts";
import { isInside } from "../formats/paths.ts";
import { InputError, type Project, type SourceFile } from "../ir/source.ts";
import { historyOf, ignoreChecker, ignoredAmong, isMerging } from "./git.ts";
import { isLink, landing } from "./links.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The system's own words for a failure, without its code and path. */
export const causeOf = (error: unknown): string =>
  (error as Error).message.replace(/^E[A-Z]+: |, \w+( '.*)?$/gs, "");

const pathFrom = (folder: string, file: string): string => withSlashes(relative(folder, file));

function readText(file: string | 0, name: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new InputError(`Cannot read ${name}: ${causeOf(error)}`);
  }
  try {
    return decoder.decode(bytes);
  } catch {
    throw new InputError(
      `${name} is not UTF-8 text`,
      "Hosts read neither UTF-16 nor older encodings. Save it as UTF-8.",
    );
  }
}

/**
 * A project on disk. Paths are relative to its root, or start with `~/` for the user's own files.
 */
export class Workspace {
  readonly root: string;
  readonly pathInRepository: string;
  /** Files have no run bit here, and git may have changed their line ends. */
  readonly isWindows = isWindows();
  private readonly isIgnoredByGit = ignoreChecker();
  /** Folders in `~` and where they really are, most specific first. */
  private readonly homes: [string, string][];

  constructor(directory = ".") {
    if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${directory} is not a folder`);
    this.root = realpathSync.native(directory);
    this.pathInRepository = pathFrom(checkoutOf(this.root) ?? this.root, this.root);
    // One host's folder can lie inside another's, and does not move with it.
    const folders = adapters.flatMap(({ facts: { home, files } }): [string, string][] => {
      const folder = home?.folder ?? dirname(files.user?.[0] ?? "~/");
      const moved = home && process.env[home.variable];
      return [
        [folder, moved ? resolve(moved, home.below ?? "") : join(homedir(), folder.slice(1))],
      ];
    });
    this.homes = [...folders.sort(([a], [b]) => b.length - a.length), ["~", homedir()]];
  }

  locate(path: string): string {
    const [name, folder] =
      this.homes.find(([home]) => withSlashes(path).startsWith(`${home}/`)) ?? [];
    return name && folder ? join(folder, path.slice(name.length)) : resolve(this.root, path);
  }

  /** The path by which reports and records know a file that the user has named. */
  name(given: string): string {
    const file = this.locate(given);
    for (const [folder, place] of this.homes.filter(([name]) => name !== "~")) {
      // The root is a real path, and the home folder may be reached through a link.
      const way = [place, landing(place)].find(
        (each) => isInside(each, file) && (each === place || this.isHome()),
      );
      if (way) return `${folder}/${pathFrom(way, file)}`;
    }
    return pathFrom(
      this.root,
      isInside(this.root, file) || !existsSync(file) ? file : realpathSync(file),
    );
  }

  readonly read: Project = (path) => {
    const file = this.locate(path);
    try {
      return existsSync(file) ? this.readExisting(file, path) : undefined;
    } catch (error) {
      // Another run may have just deleted it.
      if (existsSync(file)) throw error;
      return undefined;
    }
  };

  private readExisting(file: string, path: string): string {
    const stats = statSync(file);
    if (stats.isDirectory())
      throw new InputError(`${path} is a folder, not a file`, "Name the hooks file in it.");
    // Data files hold more for each hook than the files that they come from.
    if (stats.size > limits.bytes && !path.includes(".hookport/"))
      throw new InputError(`${path} is larger than 16 MB`, "Check that this is the right file.");
    return readText(file, path);
  }

  /** Follows linked folders, as skills are often shared that way, but each only once. */
  readonly list = (folder: string, seen = new Set<string>()): string[] => {
    const place = this.locate(`${folder}/`);
    if (!this.isFolder(`${folder}/`) || seen.has(realpathSync(place))) return [];
    seen.add(realpathSync(place));
    return readdirSync(place, { withFileTypes: true })
      .filter(({ name }) => name !== "node_modules" && name !== ".git")
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = folder === "." ? entry.name : `${folder}/${entry.name}`;
        return entry.isFile() || statSync(this.locate(path), { throwIfNoEntry: false })?.isFile()
          ? path
          : this.list(path, seen);
      });
  };

  movedTo = (path: string): string | undefined =>
    path.startsWith("~/") && this.locate(path) !== join(homedir(), path.slice(1))
      ? this.locate(path)
      : undefined;
  isFolder = (path: string): boolean =>
    this.exists(path) && statSync(this.locate(path)).isDirectory();
  isWithin = (path: string, folder: string): boolean =>
    !this.exists(path) || isInside(landing(this.locate(folder)), landing(this.locate(path)));
  isHome = (): boolean => this.root === landing(homedir());

  /** The first part of the path that is a link, from the folder `from` on. */
  linkOn = (path: string, from = ""): string | undefined =>
    path
      .split("/")
      .map((_, index, parts) => parts.slice(0, index + 1).join("/"))
      .find((part) => part.length >= from.length && isLink(this.locate(part)));

  behind = (path: string): string => pathFrom(this.root, landing(this.locate(path)));
  isIgnored = (path: string): boolean | undefined =>
    this.isIgnoredByGit(join(landing(dirname(this.locate(path))), basename(path)));

  ignoredAmong = (paths: string[]): string[] | undefined => ignoredAmong(this.root, paths);
  isMerging = (): boolean => isMerging(this.root);
  history = (path: string): string[] => (path.startsWith("~/") ? [] : historyOf(this.root, path));

  isExecutable = (path: string): boolean =>
    this.isWindows || (statSync(this.locate(path)).mode & 0o111) !== 0;
  exists = (path: string): boolean => existsSync(this.locate(path));

  /** A file that the user has named, or standard input for `-`. */
  source(given: string): SourceFile {
    if (given === "-") return { path: "stdin", text: readText(0, "standard input") };
    const text = this.read(given);
    if (text === undefined) throw new InputError(`There is no file ${given}`);
    return { path: this.name(given), text };
  }
}
