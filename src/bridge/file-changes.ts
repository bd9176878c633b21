// Between a patch and the single writes and edits that it amounts to.

import {
  type FileChange,
  formatPatch,
  hunkLines,
  hunkTexts,
  type Patch,
  parsePatch,
} from "../formats/patch.ts";
import { shellWord } from "../formats/shell/quoting.ts";
import type { ToolInput, ToolKind } from "../ir/tool.ts";

export interface Part {
  /** The tools that it can be shown as, best first. */
  kinds: ToolKind[];
  input: ToolInput;
  deletes?: boolean;
  apply(input: ToolInput, changed: string[]): void;
}

type Setters = Record<string, (input: ToolInput) => unknown>;

function part(kinds: ToolKind[], input: ToolInput, setters: Setters): Part {
  const apply: Part["apply"] = (next, changed) => {
    for (const name of changed) {
      if (!Object.hasOwn(setters, name))
        throw new Error(`a patch cannot express the change to "${name}"`);
      setters[name]?.(next);
    }
  };
  return { kinds, input, apply };
}

function partsOfChange(
  change: FileChange,
  draft: FileChange,
  absolute: (path: string) => string,
  joinHunks: boolean,
): Part[] {
  const path = absolute(change.path);
  const set = (field: string, from: keyof ToolInput) => (input: ToolInput) =>
    Object.assign(draft, { [field]: input[from] ?? "" });
  if (change.type === "add")
    return [
      part(
        ["write"],
        { path, content: change.content },
        { path: set("path", "path"), content: set("content", "content") },
      ),
    ];
  if (change.type === "delete")
    return [
      {
        ...part(
          ["write", "edit"],
          { path, content: "", oldText: "", newText: "" },
          { path: set("path", "path") },
        ),
        deletes: true,
      },
    ];

  const all = change.hunks.flatMap(({ lines }) => lines);
  const pieces =
    joinHunks || change.hunks.length === 0 ? [all] : change.hunks.map(({ lines }) => lines);
  const edits = pieces.map((lines, index) => {
    const setLines = ({ oldText = "", newText = "" }: ToolInput): unknown =>
      draft.type === "update" &&
      Object.assign(draft.hunks[index] ?? {}, { lines: hunkLines(oldText, newText) });
    // A move takes the file away from its old path, which concerns a guard on writes too.
    const kinds: ToolKind[] = change.moveTo ? ["edit", "write"] : ["edit"];
    return part(
      kinds,
      { path, content: "", ...hunkTexts(lines) },
      { path: set("path", "path"), oldText: setLines, newText: setLines },
    );
  });
  if (!change.moveTo) return edits;
  const texts = hunkTexts(all);
  return [
    ...edits,
    part(
      ["write", "edit"],
      { path: absolute(change.moveTo), content: texts.newText, ...texts },
      { path: set("moveTo", "path") },
    ),
  ];
}

/**
 * The pieces of `patch`. Rewriting one changes `draft`, a copy of it, so that every hook still sees
 * the original.
 */
export function partsOf(
  patch: Patch,
  draft: Patch,
  absolute: (path: string) => string,
  joinHunks: boolean,
): Part[] {
  return patch.changes.flatMap((change, index) =>
    partsOfChange(change, draft.changes[index] ?? change, absolute, joinHunks),
  );
}

/** One write, or the edits to one file. */
export function asPatch(kind: string, pieces: ToolInput[]): string {
  const { path = "", content = "" } = pieces[0] ?? {};
  const hunks = pieces.map(({ oldText = "", newText = "" }) => ({
    lines: hunkLines(oldText, newText),
  }));
  return formatPatch({
    changes: [kind === "write" ? { type: "add", path, content } : { type: "update", path, hunks }],
  });
}

/** Throws unless the patch is still one write or one edit, as `kind` says. */
export function fromPatch(kind: string, text: string): ToolInput {
  const [change, ...others] = parsePatch(text).changes;
  if (others.length === 0 && change?.type === "add" && kind === "write")
    return { path: change.path, content: change.content };
  if (
    others.length === 0 &&
    change?.type === "update" &&
    kind === "edit" &&
    !change.moveTo &&
    change.hunks.length === 1
  ) {
    return { path: change.path, ...hunkTexts(change.hunks[0]?.lines ?? []) };
  }
  throw new Error(`the new patch is not a single ${kind}`);
}

/**
 * A patch's deletes and moves, as the shell commands that do the same. `spell` gives a path as a
 * model would write it.
 */
export function shellCommandsOf(
  { changes }: Patch,
  kinds: string[],
  spell: (path: string) => string,
): string[] {
  const word = (path: string): string => shellWord(spell(path).replace(/^-/, "./-"));
  return changes.flatMap((change) => {
    if (change.type === "delete" && kinds.includes("delete")) return `rm ${word(change.path)}`;
    return change.type === "update" && change.moveTo && kinds.includes("move")
      ? `mv ${word(change.path)} ${word(change.moveTo)}`
      : [];
  });
}
