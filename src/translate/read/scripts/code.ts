// Reads the scripts that a hook runs, and runs none of them.

import { posix } from "node:path";
import type { ToolFact } from "../../../adapters/facts.ts";
import { eventOf, shellToolsOf } from "../../../adapters/facts.ts";
import { hostHookOf, protocolOf } from "../../../adapters/index.ts";
import { selectedShells } from "../../../adapters/shared/filters.ts";
import { distinct } from "../../../formats/collections.ts";
import { looksFirst, type PathWord, pathWords } from "../../../formats/shell/path-words.ts";
import { powerShellPathWords } from "../../../formats/shell/powershell.ts";
import { commandLine } from "../../../formats/shell/quoting.ts";
import { compact } from "../../../formats/values.ts";
import type { Finding } from "../../../ir/finding.ts";
import { warning } from "../../../ir/finding.ts";
import type { Hook } from "../../../ir/hook.ts";
import type { Project } from "../../../ir/source.ts";
import { unlessBadInput } from "../../../ir/source.ts";
import type { DiskFacts } from "../project.ts";

export interface Script extends Pick<PathWord, "path" | "from" | "role"> {
  /** It is named by the hook's command for Windows. */
  isForWindows?: boolean;
  /** Its path in the project, where that is known. */
  file?: string;
  /** Empty where it cannot be read. */
  code: string;
}

/** The scripts that a hook's commands name, on any system. */
function scriptWords({ action, run }: Hook): (PathWord & Pick<Script, "isForWindows">)[] {
  if (action.type !== "command") return [];
  const usual = (run.shell === "powershell" ? powerShellPathWords : pathWords)(commandLine(action));
  const forWindows = run.windows ? powerShellPathWords(run.windows) : [];
  return [...usual, ...forWindows.map((word) => ({ ...word, isForWindows: true }))].filter(
    ({ role }) => role !== "argument",
  );
}

/** With `isPlaced`, the config is where its host loads it, so the project's root is known. */
export function scriptsOf(hook: Hook, isPlaced: boolean, project: Project): Script[] {
  const { cwd = ".", plugin } = hook.run;
  const roots = {
    cwd: isPlaced || cwd === plugin?.root ? cwd : undefined,
    project: isPlaced ? "." : undefined,
    plugin: plugin?.root,
    elsewhere: undefined,
  };
  return scriptWords(hook).map((word) => {
    const root = roots[word.from];
    const file = root === undefined ? undefined : posix.join(root, word.path);
    const { path, from, role, isForWindows } = word;
    return {
      path,
      from,
      role,
      isForWindows,
      file,
      code: (file && unlessBadInput(() => project(file))) || "",
    };
  });
}

const ANNOUNCES_ASYNC = /\basync\\?["']?\s*[:=]\s*true/i;

/** Whether it may go to the background by itself, and have context to give from there. */
function mayDetach(hook: Hook, code: () => string): true | undefined {
  const { facts, detaches } = protocolOf(hook.protocol);
  const canTell = detaches && !hook.run.background && eventOf(hook, facts)?.can.includes("context");
  return (canTell && ANNOUNCES_ASYNC.test(code())) || undefined;
}

function knowsPowerShell(hook: Hook, code: () => string): boolean | undefined {
  const { facts } = protocolOf(hook.protocol);
  const [usual, second] = (eventOf(hook, facts)?.matcher === "tool" && shellToolsOf(facts)) || [];
  if (!usual || !second || !(hook.filter.tools?.includes("shell") ?? !hook.filter.mcp))
    return undefined;
  const names = ({ name }: ToolFact): boolean =>
    new RegExp(`[="'(|] *${name}\\b(?! [\\w./"$]| -\\w+ ['"])|\\b${name}\\)`).test(code());
  if (names(second)) return true;
  return names(usual) && selectedShells(hostHookOf(hook), facts).every(Boolean) ? false : undefined;
}

/** Adds what the bridge must know of a hook's script. */
export function withScriptTraits(hook: Hook, project: Project): Hook {
  const { action, run } = hook;
  if (action.type !== "command") return hook;
  let text: string | undefined;
  const code = (): string => {
    text ??= [
      commandLine(action),
      run.windows,
      ...scriptsOf(hook, true, project).map((script) => script.code),
    ].join("\n");
    return text;
  };
  const traits = compact({
    mayDetach: mayDetach(hook, code),
    knowsPowerShell: knowsPowerShell(hook, code),
  });
  return Object.keys(traits).length > 0 ? { ...hook, run: { ...run, ...traits } } : hook;
}

/** A misspelt script would be graded as if it ran. */
export function missingScripts(hook: Hook, disk: DiskFacts): Finding[] {
  const { name, action, run, source, accept } = hook;
  if (
    action.type !== "command" ||
    run.plugin ||
    looksFirst(action.command) ||
    accept?.includes("missing-script")
  )
    return [];
  const paths = scriptWords(hook)
    .filter(({ from }) => from === "cwd" || from === "project")
    .map(({ from, path }) => (from === "cwd" ? posix.join(run.cwd ?? ".", path) : path));
  return distinct(paths)
    .filter((path) => !disk.exists(path) && !disk.exists(`${path}.js`))
    .map((path) => ({
      ...warning("missing-script", `There is no ${path}`, "Mend the path, or add the script."),
      hooks: [name],
      source,
    }));
}
