// The folder in which a script starts.
import { resolve } from "node:path";
import type { Facts } from "../adapters/facts.ts";
import { pathWords } from "../formats/shell/path-words.ts";
import { commandLine } from "../formats/shell/quoting.ts";
import type { HookEvent } from "../ir/event.ts";
import { type Action, type Hook, OWN_PLUGIN } from "../ir/hook.ts";
import { disk } from "./disk.ts";
import type { Place } from "./launch.ts";

export const folderOf = (path: string, { root, home, base }: Place): string =>
  path === OWN_PLUGIN
    ? base
    : resolve(
        root,
        path.replace(/^~(?=\/)/, () => home),
      );

/**
 * The relative paths in a command, also those that look like plain words, as in `cd hooks` and
 * `python -m hooks.guard`.
 */
function relativePaths(command: string): string[] {
  const bare = [
    ...command.matchAll(/(?:\b(?:cd|sh|bash|source) +([\w.][\w./-]*))|python\S* +-m +(\w+)/g),
  ];
  // In a glob, a variable or a quoted command, at least the folder is known.
  const folders = [...command.matchAll(/(?:^|[\s=(;|&]["']?|\$\{?PWD\}?"?\/)([\w.][\w./-]*)\//g)];
  return [
    ...pathWords(command).flatMap(({ from, path }) => (from === "cwd" ? path : [])),
    ...bare.flatMap(([, path, module = ""]) => path ?? [module, `${module}.py`]),
    ...folders.map(([, folder = ""]) => folder),
    ...(/(^|[;|&(])\s*make\b/.test(command) ? ["Makefile", "makefile"] : []),
  ];
}

/**
 * Where its own host would start the hook. A command that would not find its files there starts in
 * the root.
 */
export function startingFolder(
  hook: Hook,
  action: Action & { type: "command" },
  source: Facts,
  place: Place,
  hookEvent: HookEvent,
): string {
  const { root, host, system } = place;
  if (hook.run.cwd !== undefined || !source.process.cwdMayBeSubfolder)
    return folderOf(hook.run.cwd ?? ".", place);
  const launchedIn =
    host.process.cwdMayBeSubfolder === "launch" ? system.cwd : (hookEvent.launchedIn ?? root);
  const usual = source.process.cwdMayBeSubfolder === "agent" ? hookEvent.cwd : launchedIn;
  if (usual === root || !disk.exists(`${usual}/.`)) return root;
  const isOnlyInRoot = (path: string): boolean =>
    disk.exists(resolve(root, path)) && !disk.exists(resolve(usual, path));
  return relativePaths(commandLine(action)).some(isOnlyInRoot) ? root : usual;
}
