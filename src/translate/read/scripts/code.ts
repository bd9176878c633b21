// Reads the scripts that a hook runs, and runs none of them.
import { posix } from "node:path";
import { eventFact } from "../../../adapters/facts.ts";
import { protocolOf } from "../../../adapters/index.ts";
import { type PathWord, pathWords } from "../../../formats/shell/path-words.ts";
import { commandLine } from "../../../formats/shell/quoting.ts";
import type { Hook } from "../../../ir/hook.ts";
import { InputError, type Project } from "../../../ir/source.ts";

export interface Script extends PathWord {
  /** Its path in the project, where that is known. */
  file?: string;
  text: string;
  code: string;
}

function codeOf(path: string | undefined, project: Project): string {
  try {
    return (path && project(path)) || "";
  } catch (error) {
    if (error instanceof InputError) return "";
    throw error;
  }
}

/** With `isPlaced`, the config is where its host loads it, so the project's root is known. */
export function scriptsOf({ action, cwd = ".", plugin }: Hook, isPlaced: boolean, project: Project): Script[] {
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
      return { ...word, file, code: codeOf(file, project) };
    });
}

const ANNOUNCES_ASYNC = /\basync\\?["']?\s*[:=]\s*true/i;

/** Marks a hook that may go to the background by itself, and have context to give from there. */
export function withDetaching(hook: Hook, project: Project): Hook {
  const { facts, detaches } = protocolOf(hook.protocol);
  const { action, background, on } = hook;
  if (!detaches || background || action.type !== "command" || !eventFact(facts, on)?.can.includes("context")) return hook;
  const texts = [commandLine(action), ...scriptsOf(hook, true, project).map(({ code }) => code)];
  return texts.some((text) => ANNOUNCES_ASYNC.test(text)) ? { ...hook, mayDetach: true } : hook;
}
