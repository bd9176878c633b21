// Reads the scripts that a hook runs, and runs none of them.

import { posix } from "node:path";
import { eventOf } from "../../../adapters/facts.ts";
import { protocolOf } from "../../../adapters/index.ts";
import { looksFirst, type PathWord, pathWords } from "../../../formats/shell/path-words.ts";
import { commandLine } from "../../../formats/shell/quoting.ts";
import type { Finding } from "../../../ir/finding.ts";
import { warning } from "../../../ir/finding.ts";
import type { Hook } from "../../../ir/hook.ts";
import type { Project } from "../../../ir/source.ts";
import { unlessBadInput } from "../../../ir/source.ts";
import type { DiskFacts } from "../project.ts";

export interface Script extends Pick<PathWord, "path" | "from" | "role"> {
  /** Its path in the project, where that is known. */
  file?: string;
  /** Empty where it cannot be read. */
  code: string;
}

/** With `isPlaced`, the config is where its host loads it, so the project's root is known. */
export function scriptsOf({ action, run }: Hook, isPlaced: boolean, project: Project): Script[] {
  const { cwd = ".", plugin } = run;
  if (action.type !== "command") return [];
  const roots = {
    cwd: isPlaced || cwd === plugin?.root ? cwd : undefined,
    project: isPlaced ? "." : undefined,
    plugin: plugin?.root,
    elsewhere: undefined,
  };
  return pathWords(commandLine(action))
    .filter(({ role }) => role !== "argument")
    .map((word) => {
      const root = roots[word.from];
      const file = root === undefined ? undefined : posix.join(root, word.path);
      const { path, from, role } = word;
      return { path, from, role, file, code: (file && unlessBadInput(() => project(file))) || "" };
    });
}

const ANNOUNCES_ASYNC = /\basync\\?["']?\s*[:=]\s*true/i;

/** Marks a hook that may go to the background by itself, and have context to give from there. */
export function withDetaching(hook: Hook, project: Project): Hook {
  const { facts, detaches } = protocolOf(hook.protocol);
  const { action, run } = hook;
  if (
    !detaches ||
    run.background ||
    action.type !== "command" ||
    !eventOf(hook, facts)?.can.includes("context")
  )
    return hook;
  const texts = [commandLine(action), ...scriptsOf(hook, true, project).map(({ code }) => code)];
  return texts.some((text) => ANNOUNCES_ASYNC.test(text))
    ? { ...hook, run: { ...run, mayDetach: true } }
    : hook;
}

/** A misspelt script would be graded as if it ran. */
export function missingScripts(
  { name, action, run, source, accept }: Hook,
  disk: DiskFacts,
): Finding[] {
  if (
    action.type !== "command" ||
    run.plugin ||
    looksFirst(action.command) ||
    accept?.includes("missing-script")
  )
    return [];
  return pathWords(commandLine(action))
    .filter(({ role, from }) => role !== "argument" && (from === "cwd" || from === "project"))
    .map(({ from, path }) => (from === "cwd" ? posix.join(run.cwd ?? ".", path) : path))
    .filter((path) => !disk.exists(path) && !disk.exists(`${path}.js`))
    .map((path) => ({
      ...warning("missing-script", `There is no ${path}`, "Mend the path, or add the script."),
      hooks: [name],
      source,
    }));
}
