// Gathers the files that must travel with a script when it leaves its source folder.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { formatJson } from "../../../formats/values.ts";
import type { Finding } from "../../../ir/finding.ts";
import { warning } from "../../../ir/finding.ts";
import type { Folder } from "../../../ir/source.ts";
import { unlessBadInput } from "../../../ir/source.ts";
import type { ProjectReader } from "../project.ts";
import { ignoredFiles } from "./ignored.ts";
import { packagesFor } from "./module-type.ts";
import { type Reference, referencesIn } from "./references.ts";

/** Files that may hold secrets travel only when they are asked for by name. */
export const isSecret = (path: string): boolean =>
  /(^|\/)(\.env[^/]*|\.(npmrc|netrc)|id_\w+|(secrets?|credentials?|tokens?)(\.(json|ya?ml|toml|txt))?|[^/]*\.(local\.\w+|env|pem|key|p12))$/.test(
    path,
  );
/** Nor do these come along just for being in a script's folder. */
const isClutter = (path: string): boolean =>
  /(^|\/)(\.[^/]*|__pycache__\/.*|hooks\.json|hookport\.\w+|[^/]*\.log)$/.test(path);

export const leftBehind = (path: string, by: string): Finding =>
  warning(
    "path-outside",
    `${by} names ${path}, which does not travel with it, so each project needs its own`,
    "If it belongs to the hook, list it under plugin.files, and have scripts find it from their own folder.",
  );

export const leadsOutside = (path: string, weigh = warning): Finding =>
  weigh(
    "path-outside",
    `${path} leads outside the source folder, so it is not copied`,
    "Move the file into the folder.",
  );

export const heldBack = (path: string, weigh = warning): Finding =>
  weigh(
    "path-outside",
    `${path} is ignored by git, so it is not copied`,
    "If the plugin needs it, add it to git, or list it under plugin.files in hookport.yaml.",
  );

const PACKAGE = /(?:\bfrom|\brequire\()\s*["']((?:@[\w-]+\/)?\w[\w.-]*)(?:\/[^"']*)?["']/g;

interface CollectorOptions {
  /** Files and folders that travel in any case. */
  wanted: string[];
  /**
   * The copies are for other people, so not even a script that a hook runs goes along if git
   * ignores it.
   */
  ships: boolean;
  /** The source folder is a plugin's, so all in it is meant to be handed out. */
  isPlugin?: boolean;
  isLeftOut?(path: string): boolean;
}

function missingPackages(path: string, code: string): Finding[] {
  const names = /\.[cm]?[jt]s$/.test(path)
    ? [...code.matchAll(PACKAGE)].map(([, name = ""]) => name)
    : [];
  return names
    .filter((name) => !isBuiltin(name) && name !== "bun")
    .map((name) =>
      warning(
        "path-outside",
        `${path} imports the package ${name}, which does not travel with it`,
        "Bundle the script, or it will crash where it is installed.",
      ),
    );
}

/** All paths are from the source folder. Each `add` returns what will be missing for its file. */
export class ScriptCollector {
  private readonly files = new Map<string, Finding[]>();
  private readonly isIgnoredInProject: (path: string) => boolean;

  constructor(
    private readonly folder: string,
    private readonly project: ProjectReader,
    private readonly options: CollectorOptions,
  ) {
    const named = [...(folder === "." ? [] : [folder]), ...options.wanted.map(this.full)];
    this.isIgnoredInProject = ignoredFiles(project, named);
  }

  private full = (path: string): string => posix.join(this.folder, path);
  private below = (path: string): string[] =>
    this.project.list(this.full(path)).map((each) => posix.relative(this.folder, each));
  private isIgnored = (path: string): boolean => this.isIgnoredInProject(this.full(path));

  exists = (path: string): boolean => this.project.disk.exists(this.full(path));
  isFile = (path: string): boolean => this.exists(path) && this.below(path).length === 0;
  isInside = (path: string): boolean =>
    !path.startsWith("../") && this.project.disk.isWithin(this.full(path), this.folder);
  isHeldBack = (path: string): boolean => this.options.ships && this.isIgnored(path);
  isWanted = (path: string): boolean =>
    this.options.wanted.some((each) =>
      `${path}/`.startsWith(`${posix.join(each, ".").replace(/\/$/, "")}/`),
    );

  /** Empty for data, and for a binary, which names no other files. */
  private codeOf(path: string): string {
    if (/\.(md|txt|json|ya?ml)$/.test(path)) return "";
    return unlessBadInput(() => this.project.read(this.full(path))) ?? "";
  }

  private follow({ paths, kind }: Reference, by: string): Finding[] {
    const found = paths.find(this.isFile);
    const [folder = "."] = paths;
    if (!found)
      return kind === "plugin" && !folder.startsWith(".") ? this.addAll(folder, true) : [];
    if (this.files.has(found)) return kind === "maybe" ? [] : this.add(found);
    if ((kind === "plain" || kind === "maybe") && (isSecret(found) || isClutter(found))) return [];
    const isDoubtful =
      kind === "maybe" && !this.options.isPlugin && !found.startsWith(`${posix.dirname(by)}/`);
    return isDoubtful || isSecret(found) ? [leftBehind(found, by)] : this.add(found);
  }

  /** Adds a file and what it refers to. */
  private add(path: string): Finding[] {
    const known = this.files.get(path);
    if (known) return known;
    if (!this.isInside(path)) return [leadsOutside(path)];
    if (this.isHeldBack(path)) return [heldBack(path)];
    // Scripts may refer to each other.
    this.files.set(path, []);
    const code = this.codeOf(path);
    const inProject = [
      ...code.matchAll(/PROJECT_DIR\}?"?\/([\w./@-]+\.(?:sh|py|[cm]?[jt]s|jq))\b/g),
    ].map(([, named = ""]) => named);
    const findings = [
      ...referencesIn(path, code).flatMap((reference) => this.follow(reference, path)),
      ...inProject.filter(this.isFile).map((named) => leftBehind(named, path)),
      ...missingPackages(path, code),
    ];
    this.files.set(path, findings);
    return findings;
  }

  /**
   * Adds a file, or all that is in a folder. With `isNeeded`, that includes the parts that would be
   * left out.
   */
  addAll(path: string, isNeeded = false): Finding[] {
    const inside = this.below(path).filter(
      (each) =>
        !/(^|\/)\./.test(posix.relative(path, each)) &&
        !isSecret(each) &&
        !isClutter(each) &&
        (isNeeded || !this.options.isLeftOut?.(each)) &&
        !this.isIgnored(each),
    );
    return (this.isFile(path) ? [path] : inside).flatMap((each) => this.add(each));
  }

  /** A script's neighbours come too, unless its folder is the whole project or a host's own. */
  addScript(path: string): Finding[] {
    const folder = posix.dirname(path);
    const findings = this.add(path);
    if (!/^\.[^/]*$/.test(folder)) this.addAll(folder);
    return findings;
  }

  copies(): Folder["files"] {
    const paths = [...this.files.keys()].sort();
    const packages = [...packagesFor(paths, this.folder, this.project.read)].map(
      ([path, fields]) => [path, { text: formatJson(fields) }],
    );
    return Object.fromEntries([
      ...packages,
      ...paths.map((path) => [path, { copyOf: this.full(path) }]),
    ]);
  }
}
