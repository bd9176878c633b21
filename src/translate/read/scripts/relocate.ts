// Takes hooks out of their source folder: collects their scripts, and points their commands at the
// copies.

import { posix } from "node:path";
import type { Adapter } from "../../../adapters/adapter.ts";
import { variableFor } from "../../../adapters/facts.ts";
import { adapterOf } from "../../../adapters/index.ts";
import { distinct } from "../../../formats/collections.ts";
import type { PathWord } from "../../../formats/shell/path-words.ts";
import { pathWords } from "../../../formats/shell/path-words.ts";
import { powerShellPath, powerShellPathWords } from "../../../formats/shell/powershell.ts";
import { commandLine, fitsDoubleQuotes, shellWord } from "../../../formats/shell/quoting.ts";
import { compact } from "../../../formats/values.ts";
import type { Finding } from "../../../ir/finding.ts";
import { unportable, warning } from "../../../ir/finding.ts";
import type { Hook } from "../../../ir/hook.ts";
import { hookOn, OWN_PLUGIN, withPluginRoot } from "../../../ir/hook.ts";
import type { Folder } from "../../../ir/source.ts";
import { scriptFolder } from "../../store/folders.ts";
import type { ProjectReader } from "../project.ts";
import type { HookSet } from "../sources.ts";
import { heldBack, isSecret, leadsOutside, leftBehind, ScriptCollector } from "./collector.ts";

/** Hooks, and the files that go with them. */
export interface Relocated {
  hooks: Hook[];
  copies: Folder["files"];
}

/** The folder that the scripts go to: one in the user's home, or a plugin's, by its variable. */
type NewRoot = { folder: string } | { variable: string };

/** How a shell's commands name files. */
interface Syntax {
  wordsIn(command: string): PathWord[];
  /** The word for a path below the new root, in place of `word`. */
  spell(root: NewRoot, path: string, word: PathWord, command: string): string;
}

const inHome = (folder: string): string => folder.replace("~", "$HOME");

/** Where it can, it spells a path so that PowerShell reads it too. */
const sh: Syntax = {
  wordsIn: pathWords,
  spell(root, path, { role }) {
    // PowerShell takes "~" in a program's path alone, and a quoted one not at all.
    if ("folder" in root && role === "program") return `${root.folder}/${shellWord(path)}`;
    const folder = "folder" in root ? inHome(root.folder) : `\${${root.variable}}`;
    return fitsDoubleQuotes(path) ? `"${folder}/${path}"` : `"${folder}"/${shellWord(path)}`;
  },
};

const powerShell: Syntax = {
  wordsIn: powerShellPathWords,
  spell: (root, path, { start }, command) =>
    powerShellPath(
      command,
      start,
      "folder" in root ? inHome(root.folder) : `\${env:${root.variable}}`,
      path,
    ),
};

/** Collects the file or folder that a word names. */
function collect(
  word: PathWord,
  path: string,
  collector: ScriptCollector,
): { findings: Finding[]; isCopied?: boolean } {
  const isScript = word.role !== "argument";
  if (word.from === "elsewhere")
    return { findings: /^\/(usr|bin|dev)\//.test(word.path) ? [] : [leadsOutside(word.path)] };
  if (!collector.isInside(path)) return { findings: [leadsOutside(path, unportable)] };
  const isFile = collector.isFile(path);
  if (isFile && collector.isHeldBack(path))
    return { findings: [heldBack(path, isScript ? unportable : warning)] };
  if (collector.exists(path) && !path.startsWith("node_modules/")) {
    return {
      findings: isFile ? collector.addScript(path) : collector.addAll(path),
      isCopied: true,
    };
  }
  const message = `${path} is not copied, so the hook needs it in each project`;
  return {
    findings: isScript
      ? [warning("path-outside", message, "Put the script into the source folder.")]
      : [],
  };
}

/** A plugin's command already finds its own files, and its other paths are the project's. */
function collectForPlugin(
  words: PathWord[],
  runsInPlugin: boolean,
  collector: ScriptCollector,
): Finding[] {
  return words
    .filter(({ from }) => from === "plugin" || (runsInPlugin && from === "cwd"))
    .reverse()
    .flatMap((word) => collect(word, word.path, collector).findings);
}

/** Whatever else a command names in the source folder, in any way, is not silently left there. */
function otherFiles(command: string, handled: string[], collector: ScriptCollector): Finding[] {
  const words = command.split(/[\s"'`;|&()<>=]+/);
  const isThere = (path: string): boolean =>
    /^[\w.-][\w./@-]*$/.test(path) &&
    !/^\.+\/?$/.test(path) &&
    !isSecret(path) &&
    collector.isInside(path) &&
    (collector.isFile(path) || (words.includes("cd") && collector.exists(path)));
  return distinct(words.map((word) => word.replace(/^\$\{?\w+_DIR\}?\//, "")))
    .flatMap((word) => [word, `${word.replaceAll(".", "/")}.py`].find(isThere) ?? [])
    .filter((path) => !handled.includes(posix.normalize(path)))
    .map((path) => leftBehind(path, "The command"));
}

function redirect(
  given: string,
  { wordsIn, spell }: Syntax,
  cwd: string,
  root: NewRoot,
  collector: ScriptCollector,
): { command: string; findings: Finding[] } {
  let command = given;
  let rest = given;
  const findings: Finding[] = [];
  const reported: string[] = [];
  for (const word of wordsIn(given).reverse()) {
    const path = posix.join(word.from === "cwd" ? cwd : ".", word.path);
    const isInPlugin = word.from === "plugin";
    if (word.role === "argument" && !isInPlugin && !collector.isWanted(path)) continue;
    const result = collect(word, path, collector);
    findings.push(...result.findings);
    if (!result.isCopied) reported.push(path);
    if (!result.isCopied || isInPlugin) continue;
    command =
      command.slice(0, word.start) + spell(root, path, word, given) + command.slice(word.end);
    rest = rest.slice(0, word.start) + rest.slice(word.end);
  }
  return { command, findings: [...findings, ...otherFiles(rest, reported, collector)] };
}

/** `root` is the shell text for the folder that the copies will be in. */
function relocate(hook: Hook, root: NewRoot, collector: ScriptCollector): Hook {
  const { action, run } = hook;
  if (action.type !== "command") return hook;
  const move = (given: string, syntax: Syntax): ReturnType<typeof redirect> =>
    run.plugin
      ? {
          command: given,
          findings: collectForPlugin(syntax.wordsIn(given), run.cwd === run.plugin.root, collector),
        }
      : redirect(given, syntax, run.cwd ?? ".", root, collector);
  const line = commandLine(action);
  const { command, findings: usual } = move(line, run.shell === "powershell" ? powerShell : sh);
  const windows = run.windows === undefined ? undefined : move(run.windows, powerShell);
  const findings = [...usual, ...(windows?.findings ?? [])];
  const all = [
    ...(hook.findings ?? []).filter(({ code }) => code !== "plugin-root"),
    ...new Map(findings.map((finding) => [finding.message, finding])).values(),
  ];
  return {
    ...hook,
    action: command === line ? action : { type: "command", command },
    // A folder of the source project means nothing in another.
    run: compact({
      ...run,
      windows: windows?.command,
      cwd: run.plugin || !run.cwd ? run.cwd : ".",
    }),
    findings: all.length > 0 ? all : undefined,
  };
}

/** Changes those variants of a hook that one of the targets gets. */
function mapVariants(hook: Hook, targets: Adapter[], change: (variant: Hook) => Hook): Hook {
  const getters = targets.map(({ facts }) => facts.id).filter((id) => hookOn(id, hook));
  const base = getters.some((id) => hookOn(id, hook) === hook) ? change(hook) : hook;
  if (!hook.overrides) return base;
  const overrides = Object.entries(hook.overrides).map(([id, variant]) => [
    id,
    variant && getters.includes(id) ? change(variant) : variant,
  ]);
  return { ...base, overrides: Object.fromEntries(overrides) };
}

export function intoPlugin(
  given: Hook[],
  name: string,
  targets: Adapter[],
  collector: ScriptCollector,
): Relocated {
  const move = (hook: Hook): Hook => {
    const variable = variableFor(adapterOf(hook.protocol).facts, "pluginRoot") ?? "PLUGIN_ROOT";
    return withPluginRoot(relocate(hook, { variable }, collector), OWN_PLUGIN, name);
  };
  const hooks = given.map((hook) => mapVariants(hook, targets, move));
  return { hooks, copies: collector.copies() };
}

const strandedPlugin = unportable(
  "plugin-root",
  "A plugin's folder cannot be found from other projects",
  "Convert the plugin's folder, and install the result.",
);

/**
 * Hooks that go from a project into the user's files run in every project, so their scripts are
 * copied to the user's home.
 */
export function intoUserFolder(
  set: HookSet,
  targets: Adapter[],
  project: ProjectReader,
  wanted: string[] = [],
): { set: HookSet; folders: Folder[] } {
  if (set.scope !== "user" || set.owner.startsWith("~/")) return { set, folders: [] };
  const path = scriptFolder(set.owner);
  const collector = new ScriptCollector(".", project, { wanted, ships: false });
  for (const each of wanted) collector.addAll(each);
  const move = (hook: Hook): Hook => {
    if (hook.origin?.startsWith("~/")) return hook;
    return hook.run.plugin
      ? { ...hook, findings: [strandedPlugin] }
      : relocate(hook, { folder: path }, collector);
  };
  const hooks = set.hooks.map((hook) => mapVariants(hook, targets, move));
  return { set: { ...set, hooks }, folders: [{ path, files: collector.copies() }] };
}
