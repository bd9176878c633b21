// The files that a script seems to read. It is only text that is searched, in any language.

import { posix } from "node:path";
import { distinct } from "../../../formats/collections.ts";

export interface Reference {
  /** Where the file may be, from the source folder. */
  paths: string[];
  /**
   * `plain` is `./x`, which may as well be a file that the script guards. `plugin` starts from the
   * plugin's root, and may be a folder. `maybe` starts from a variable that could hold any folder.
   */
  kind: "plain" | "own" | "plugin" | "maybe";
}

/** A path after what stands for a folder: as in a shell, or as a string that is joined to it. */
const after = (folder: RegExp): RegExp =>
  new RegExp(`(?:${folder.source})\\}?"?/([\\w./@-]+)`, "g");
const joinedTo = (folder: RegExp): RegExp =>
  new RegExp(`(?:${folder.source})\\s*[,/+]\\s*["']/?([\\w./@-]+)`, "g");
const VARIABLE = /\$\{?(?!HOME\b|PWD\b|\w*PROJECT_DIR|\w*_ROOT)\w+/;

const patterns: [Reference["kind"], "script" | "root", RegExp][] = [
  ["plain", "script", /(?<![\w.$}/)-])(\.\.?\/[\w./@-]+)/g],
  ["own", "script", after(VARIABLE)],
  ["own", "script", after(/dirname(?:[^)\n]*\))?|DIR/)],
  ["own", "script", joinedTo(/__dirname|__file__\)+|\.dirname|\.parent/)],
  ["own", "root", after(/_ROOT"?/)],
  ["plugin", "root", after(/PLUGIN_ROOT"?|extensionPath/)],
  ["plugin", "root", joinedTo(/PLUGIN_ROOT["'\])]*/)],
  ["maybe", "root", after(VARIABLE)],
];
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", "/index.js"];

/**
 * Writes `"a", "b"` and `"a" / "b"` as the path that they are joined to, and a second `.parent` as
 * `..`.
 */
const withJoinedParts = (text: string): string =>
  text
    .replace(/(?<=["'][\w.@-]{1,80})(?<!_ROOT)["']\s*[,/]\s*["'](?=[\w.@-])/g, "/")
    .replace(
      /\.parent((?:\.parent)+)\s*\/\s*(["'])/g,
      (_, more, quote) => `.parent / ${quote}${more.replaceAll(".parent", "../")}`,
    );

/** Writes the paths of PowerShell and cmd as those of a shell script. */
const withPosixPaths = (text: string): string =>
  text
    .replaceAll("\\", "/")
    .replace(/Join-Path +\$PSScriptRoot +["']?|%~dp0\/?/gi, "$PSScriptRoot/");

export function referencesIn(script: string, given: string): Reference[] {
  const text = /\.(psm?1|cmd|bat)$/i.test(script) ? withPosixPaths(given) : given;
  const folder = posix.dirname(script);
  const named = distinct([text, withJoinedParts(text)]).flatMap((code) =>
    patterns.flatMap(([kind, from, pattern]) =>
      [...code.matchAll(pattern)].map(([, path = ""]): Reference => {
        const base = posix.join(from === "root" ? "." : folder, path).replace(/\/$/, "");
        return { kind, paths: ENDINGS.map((ending) => base + ending) };
      }),
    ),
  );
  const imported = [
    ...(script.endsWith(".py") ? text.matchAll(/^\s*(?:from|import)\s+\.?(\w[\w.]*)/gm) : []),
  ].map(([, name = ""]): Reference => {
    const base = posix.join(folder, name.replaceAll(".", "/"));
    return { kind: "own", paths: [`${base}.py`, `${base}/__init__.py`] };
  });
  return [...named, ...imported];
}
