import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname } from "node:path";
import lazy from "#lazy";
import { onceReleased } from "../bridge/platform.ts";
import { asList, tryParseJson } from "../formats/values.ts";
import { InputError } from "../ir/source.ts";
import { DATA_PATH, JOURNAL_SUFFIX } from "../translate/store/folders.ts";
import { isLink, landing } from "./links.ts";
import { withLock } from "./lock.ts";
import { causeOf, type Workspace } from "./workspace.ts";

type Content = string | Buffer | undefined;

export interface Edit {
  path: string;
  change: "created" | "updated" | "deleted" | "unchanged";
  text?: Content;
  before?: Content;
  mode?: number;
}

/** A file changed between the plan and the write. */
export class Conflict extends InputError {
  constructor(path: string) {
    super(
      `${path} is not as it was when the edits were planned`,
      "Plan again, with the project's files as they are now.",
    );
  }
}

function prune(workspace: Workspace, path: string): void {
  for (let folder = dirname(path); !/^[.~/]$|\.\.$/.test(folder); folder = dirname(folder)) {
    const place = workspace.locate(`${folder}/`);
    try {
      if (readdirSync(place).length > 0) return;
      rmdirSync(place);
    } catch {
      // A linked folder stays.
      return;
    }
  }
}

function put(workspace: Workspace, path: string, content: Content, mode?: number): void {
  // A link, as into a dotfiles folder, is written through even if nothing is behind it, and is
  // never removed.
  const file = landing(workspace.locate(path));
  if (content === undefined && isLink(workspace.locate(path))) {
    lazy.writeFileAtomic().sync(file, path.endsWith(".json") ? "{}\n" : "");
    return;
  }
  if (content === undefined) {
    rmSync(file, { force: true });
    prune(workspace, path);
    return;
  }
  mkdirSync(dirname(file), { recursive: true, mode: path.startsWith("~/") ? 0o700 : undefined });
  // An atomic write replaces the file, and so would pass over its read-only bit.
  const exists = existsSync(file);
  if (exists) accessSync(file, constants.W_OK);
  // Only a file that replaces another has anything to lose in a power cut.
  onceReleased(() => lazy.writeFileAtomic().sync(file, content, { mode, fsync: exists }));
}

function isAsPlanned(workspace: Workspace, { path, before }: Edit): boolean {
  const file = workspace.locate(path);
  return existsSync(file)
    ? before !== undefined &&
        (typeof before === "string"
          ? readFileSync(file, "utf8") === before
          : readFileSync(file).equals(before))
    : before === undefined;
}

/** The edits, between those that make and delete a journal for each data file that changes. */
function withJournals(workspace: Workspace, changes: Edit[]): Edit[] {
  const journals = changes
    .filter(({ path }) => changes.length > 1 && new RegExp(`^(~/)?${DATA_PATH.source}$`).test(path))
    .map(({ path, before = "" }) => ({ path: path + JOURNAL_SUFFIX, data: String(before) }))
    .filter(({ path }) => !isLink(workspace.locate(path)))
    .map(({ path, data }): Edit => {
      const before = workspace.read(path);
      const text = JSON.stringify([...asList(tryParseJson(before ?? "")), data]);
      return { path, change: "updated", text, before };
    });
  const ends = journals.map(({ path, text }): Edit => ({ path, change: "deleted", before: text }));
  return [...journals, ...changes, ...ends];
}

/** Makes all the edits, in order, or puts back those that it has made. */
export function apply(workspace: Workspace, edits: Edit[]): void {
  const changes = edits.filter(({ change }) => change !== "unchanged");
  if (changes.length === 0) return;
  withLock(
    workspace.locate(
      changes.some(({ path }) => path.startsWith("~/")) ? "~/.hookport.lock" : ".hookport.lock",
    ),
    () => {
      const changed = edits.find((edit) => !isAsPlanned(workspace, edit));
      if (changed) throw new Conflict(changed.path);
      const steps = withJournals(workspace, changes);
      for (const [index, { path, text, mode }] of steps.entries()) {
        try {
          put(workspace, path, text, mode);
        } catch (error) {
          prune(workspace, path);
          for (const done of steps.slice(0, index).reverse())
            put(workspace, done.path, done.before);
          throw new InputError(
            `Cannot write ${path}: ${causeOf(error)}`,
            "No file has been changed.",
          );
        }
      }
    },
  );
}
