// The command of a bridged entry. It holds no absolute path, and does not need git.
import { posix } from "node:path";
import { type EventFact, type Facts, startFolder, variableFor } from "../../adapters/facts.ts";
import { protocolOf } from "../../adapters/index.ts";
import { shellWord } from "../../formats/shell/quoting.ts";
import { type Destination, OWN_PLUGIN } from "../../ir/hook.ts";
import { block } from "../../ir/verdict.ts";
import { storeFolders } from "../store/folders.ts";

export interface LauncherOptions {
  target: Facts;
  fact: EventFact;
  destination: Destination;
  /** The data file's path. */
  data: string;
  guards: boolean;
  /**
   * Plugin modules run inside the bridge, so its reply needs a descriptor that they do not print
   * to.
   */
  hasModules: boolean;
  pluginName?: string;
}

/** What the shell answers in the bridge's place when Node or the bridge cannot start. */
function fallback({ target, fact, destination, guards }: LauncherOptions): string {
  const cause = `hookport cannot start this hook: node is not on PATH, or files in ${storeFolders[destination]}/ are missing.`;
  const text = `${cause} Restore them, or remove the ${destination === "plugin" ? "plugin" : `hook from ${target.files[destination]?.[0]}`}.`;
  const { encodeVerdict } = protocolOf(target.id);
  const { status, stdout, stderr } = encodeVerdict(guards ? block(text) : { message: text }, {
    fact,
  });
  const blocking = encodeVerdict(block(text), { fact }).status;
  const steps = [
    blocking !== 0 && `[ $? = ${blocking} ] && exit ${blocking}`,
    stdout && `printf %s ${shellWord(stdout)}`,
    stderr && `echo ${shellWord(stderr)} >&2`,
    status !== 0 && `exit ${status}`,
  ].filter(Boolean);
  return steps.length > 1 ? `{ ${steps.join("; ")}; }` : steps[0] || "true";
}

/**
 * Shell text that finds the folder with `.hookport/` in it, and a word for a path in that folder.
 */
function locating({
  target,
  fact,
  destination,
  data,
  pluginName,
}: LauncherOptions): [setup: string, word: (path: string) => string] {
  const folder = startFolder(target, fact.key, destination);
  if (destination === "user" || folder === OWN_PLUGIN) return ["", (path) => path];
  if (destination === "plugin") {
    const root = variableFor(target, "pluginRoot");
    if (root) return ["", (path) => `"\${${root}}/${path}"`];
    // The host does not tell a plugin where it is, so it must be where the install command puts it.
    const below = `${posix.dirname(target.files.project?.[0] ?? "")}/plugins/${pluginName}`;
    return [`hp_dir=${below}; [ -d $hp_dir ] || hp_dir=~/$hp_dir; `, (path) => `"$hp_dir/${path}"`];
  }
  if (!target.process.cwdMayBeSubfolder)
    return ["", (path) => posix.relative(`/${folder}`, `/${path}`)];
  const root = variableFor(target, "root");
  const climb =
    'while [ -n "$hp_dir" ] && [ ! -f "$hp_dir/$hp_data" ]; do hp_dir=${hp_dir%/*}; done';
  return [
    `hp_data=${data} hp_dir=${root ? `\${${root}:-$PWD}` : "$PWD"}; ${climb}; `,
    (path) => `"$hp_dir/${path === data ? "$hp_data" : path}"`,
  ];
}

export function launcher(options: LauncherOptions): string {
  const { target, fact, destination, data, hasModules } = options;
  const [setup, word] = locating(options);
  const bridge = word(`${storeFolders[destination]}/bridge.cjs`);
  // Node runs an empty file without a word, and hosts take that for a pass.
  const run = `[ -s ${bridge} ] && node ${bridge} ${target.id} ${fact.key} ${word(data)}${hasModules ? " 3 3>&1 >&2" : ""}`;
  return `${setup}${run} || ${fallback(options)}`;
}
