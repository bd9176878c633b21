// Takes hooks out of their source folder: finds the files that must travel with them, and points their commands there.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { pathWords } from "../../../formats/shell/path-words.ts";
import { commandLine, shellWord } from "../../../formats/shell/quoting.ts";
import type { Caveat, Hook, SourceHook } from "../../../ir/hook.ts";
import { type Folder, InputError } from "../../../ir/source.ts";
import type { Folders } from "../../options.ts";
import { formatJson } from "../../store/ledger.ts";
import type { PendingFiles } from "../../write/pending-files.ts";
import { ignoredFiles } from "./ignored.ts";
import { packagesFor } from "./module-type.ts";
import { type Reference, referencesIn } from "./references.ts";

/** Files that may hold secrets travel only when they are asked for by name. */
const isSecret = (path: string): boolean =>
  /(^|\/)(\.env[^/]*|\.(npmrc|netrc)|id_\w+|(secrets?|credentials?|tokens?)(\.(json|ya?ml|toml|txt))?|[^/]*\.(local\.\w+|env|pem|key|p12))$/.test(
    path,
  );
/** Nor do these come along just for being in a script's folder. */
const isClutter = (path: string): boolean => /(^|\/)(\.[^/]*|__pycache__\/.*|hooks\.json|hookport\.\w+|[^/]*\.log)$/.test(path);

const leftBehind = (path: string, by: string): Caveat => ({
  effect: "approximate",
  code: "path-outside",
  message: `${by} names ${path}, which does not travel with it, so each project needs its own`,
  help: "If it belongs to the hook, list it under plugin.files, and have scripts find it from their own folder.",
});

const PACKAGE = /(?:\bfrom|\brequire\()\s*["']((?:@[\w-]+\/)?\w[\w.-]*)(?:\/[^"']*)?["']/g;

interface CollectorOptions {
  /** Files and folders that travel in any case. */
  wanted: string[];
  /** The copies are for other people, so not even a script that a hook runs goes along if git ignores it. */
  ships: boolean;
  /** The source folder is a plugin's, so all in it is meant to be handed out. */
  isPlugin?: boolean;
  isLeftOut?(path: string): boolean;
}

const heldBack = (path: string, effect: Caveat["effect"]): Caveat => ({
  effect,
  code: "path-outside",
  message: `${path} is ignored by git, so it is not copied`,
  help: "If the plugin needs it, add it to git, or list it under plugin.files in hookport.yaml.",
});

export class ScriptCollector {
  /** Paths from the source folder. */
  readonly files = new Set<string>();
  private readonly problems = new Map<string, Caveat[]>();

  private readonly isIgnored: (path: string) => boolean;

  constructor(
    readonly folder: string,
    private readonly draft: PendingFiles,
    private readonly disk: Folders,
    private readonly options: CollectorOptions,
  ) {
    const isIgnored = ignoredFiles(draft, disk, [...(folder === "." ? [] : [folder]), ...options.wanted.map(this.full)]);
    this.isIgnored = (path) => isIgnored(this.full(path));
  }

  private full = (path: string): string => posix.join(this.folder, path);
  private below = (path: string): string[] => this.draft.list(this.full(path)).map((each) => posix.relative(this.folder, each));
  private isFile = (path: string): boolean => this.disk.exists(this.full(path)) && this.below(path).length === 0;
  private isInside = (path: string): boolean => !path.startsWith("../") && this.disk.isWithin(this.full(path), this.folder);

  private outside(path: string, effect: Caveat["effect"]): Caveat {
    return {
      effect,
      code: "path-outside",
      message: `${path} leads outside the source folder, so it is not copied`,
      help: "Move the file into the folder.",
    };
  }

  private textOf(path: string): string {
    try {
      return /\.(md|txt|json|ya?ml)$/.test(path) ? "" : (this.draft.original(this.full(path)) ?? "");
    } catch (error) {
      // A binary names no other files.
      if (error instanceof InputError) return "";
      throw error;
    }
  }

  private follow({ paths, kind }: Reference, by: string): Caveat[] {
    const found = paths.find(this.isFile);
    const [folder = "."] = paths;
    if (!found) return kind === "plugin" && !folder.startsWith(".") ? this.addAll(folder, true) : [];
    if (this.files.has(found)) return kind === "maybe" ? [] : this.add(found);
    if ((kind === "plain" || kind === "maybe") && (isSecret(found) || isClutter(found))) return [];
    if (kind === "maybe" && !this.options.isPlugin && !found.startsWith(`${posix.dirname(by)}/`)) return [leftBehind(found, by)];
    return isSecret(found) ? [leftBehind(found, by)] : this.add(found);
  }

  /** Adds a file and what it refers to. Returns what will be missing for it. */
  add(path: string): Caveat[] {
    const known = this.problems.get(path);
    if (known) return known;
    if (!this.isInside(path)) return [this.outside(path, "approximate")];
    if (this.options.ships && this.isIgnored(path)) return [heldBack(path, "approximate")];
    this.files.add(path);
    this.problems.set(path, []);
    const text = this.textOf(path);
    const problems = referencesIn(path, text).flatMap((reference) => this.follow(reference, path));
    for (const [, named = ""] of text.matchAll(/PROJECT_DIR\}?"?\/([\w./@-]+\.(?:sh|py|[cm]?[jt]s|jq))\b/g))
      if (this.isFile(named)) problems.push(leftBehind(named, path));
    for (const [, name = ""] of /\.[cm]?[jt]s$/.test(path) ? text.matchAll(PACKAGE) : []) {
      const message = `${path} imports the package ${name}, which does not travel with it`;
      if (!isBuiltin(name) && name !== "bun")
        problems.push({
          effect: "approximate",
          code: "path-outside",
          message,
          help: "Bundle the script, or it will crash where it is installed.",
        });
    }
    this.problems.set(path, problems);
    return problems;
  }

  /** Adds a file, or all that is in a folder. With `isNeeded`, that includes the parts that would be left out. */
  addAll(path: string, isNeeded = false): Caveat[] {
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
  private addScript(path: string): Caveat[] {
    const folder = posix.dirname(path);
    const problems = this.add(path);
    if (!/^\.[^/]*$/.test(folder)) this.addAll(folder);
    return problems;
  }

  /** `root` is the shell text for the folder that the files will be in. */
  carry(given: SourceHook, root: string): SourceHook {
    const { hook } = given;
    if (hook.action.type !== "command") return given;
    const caveats: Caveat[] = [];
    let command = commandLine(hook.action);
    for (const word of pathWords(command).reverse()) {
      const runsInPlugin = hook.plugin !== undefined && hook.cwd === hook.plugin.root;
      const isPlugins = word.from === "plugin" || (runsInPlugin && word.from === "cwd");
      const base = word.from === "cwd" && !hook.plugin ? (hook.cwd ?? ".") : ".";
      const path = isPlugins ? word.path : posix.join(base, word.path);
      const isWanted = this.options.wanted.some((each) => `${path}/`.startsWith(`${posix.join(each, ".").replace(/\/$/, "")}/`));
      // An existing plugin's other paths are the project's.
      if (!isPlugins && (hook.plugin || (word.role === "argument" && !isWanted))) continue;
      if (word.from === "elsewhere") {
        if (!/^\/(usr|bin|dev)\//.test(word.path)) caveats.push(this.outside(word.path, "approximate"));
      } else if (!this.isInside(path)) caveats.push(this.outside(path, "unportable"));
      else if (this.options.ships && this.isFile(path) && this.isIgnored(path))
        caveats.push(heldBack(path, word.role === "argument" ? "approximate" : "unportable"));
      else if (this.disk.exists(this.full(path)) && !path.startsWith("node_modules/")) {
        caveats.push(...(this.isFile(path) ? this.addScript(path) : this.addAll(path)));
        if (!isPlugins) command = `${command.slice(0, word.start)}${root}/${shellWord(path)}${command.slice(word.end)}`;
      } else if (word.role !== "argument") {
        caveats.push({
          effect: "approximate",
          code: "path-outside",
          message: `${path} is not copied, so the hook needs it in each project`,
          help: "Put the script into the source folder.",
        });
      }
    }
    // Whatever else the command names in the source folder, in any way, is not silently left there.
    const rest = hook.plugin ? [] : command.replaceAll(`${root}/`, "\0").split(/[\s"'`;|&()<>=]+/);
    for (const word of new Set(rest.filter((each) => !each.includes("\0")).map((each) => each.replace(/^\$\{?\w+_DIR\}?\//, "")))) {
      const named = [word, `${word.replaceAll(".", "/")}.py`].find(
        (each) =>
          /^[\w.-][\w./@-]*$/.test(each) &&
          !/^\.+\/?$/.test(each) &&
          !isSecret(each) &&
          this.isInside(each) &&
          (this.isFile(each) || (rest.includes("cd") && this.disk.exists(this.full(each)))),
      );
      if (named && !caveats.some(({ message }) => message.startsWith(`${posix.normalize(named)} `)))
        caveats.push(leftBehind(named, "The command"));
    }
    const all = [
      ...(hook.caveats?.filter(({ code }) => code !== "plugin-root") ?? []),
      ...new Map(caveats.map((each) => [each.message, each])).values(),
    ];
    const action: Hook["action"] = command === commandLine(hook.action) ? hook.action : { type: "command", command };
    // A folder of the source project means nothing in another.
    return { ...given, hook: { ...hook, action, cwd: hook.plugin || !hook.cwd ? hook.cwd : ".", caveats: all[0] && all } };
  }

  copies(): Folder["files"] {
    const paths = [...this.files].sort();
    const packages = [...packagesFor(paths, this.folder, this.draft.original)].map(([path, fields]) => [
      path,
      { text: formatJson(fields) },
    ]);
    return Object.fromEntries([...packages, ...paths.map((path) => [path, { copyOf: this.full(path) }])]);
  }
}
