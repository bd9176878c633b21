// The rules of docs/architecture.md, checked on the source.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { hostIds, hosts } from "../src/index.ts";
import { checkout } from "./support/process.js";

const files = readdirSync(`${checkout}src`, { recursive: true })
  .filter((path) => /\.(ts|cjs)$/.test(path))
  .map((path) => path.replaceAll("\\", "/"))
  .map((path) => ({ path, text: readFileSync(`${checkout}src/${path}`, "utf8") }));

const imports = files.flatMap(({ path: from, text }) =>
  [
    ...text.matchAll(/^(?:import|export)( type)?\b[^;]*?from "([^"]+)";|\bimport\("([^"]+)"\)/gm),
  ].map(([, isType, named, name = named]) => ({
    from,
    to: name.startsWith(".") ? posix.join(from, "..", name) : name,
    isLocal: name.startsWith("."),
    isType,
  })),
);
const local = imports.filter(({ isLocal }) => isLocal);
const shown = (list) => list.map(({ from, to }) => `${from} imports ${to}`);

/** Those in one row do not know each other. */
const layers = [
  ["ir/"],
  ["formats/"],
  ["adapters/"],
  ["bridge/"],
  ["translate/store/"],
  ["translate/read/"],
  ["translate/place/"],
  ["translate/write/"],
  ["translate/"],
  ["lint/", "play/", "workspace/"],
  ["cli/", "index.ts"],
];
const folderOf = (path) => layers.flat().find((folder) => path.startsWith(folder));
const rowOf = (path) => layers.findIndex((row) => row.includes(folderOf(path)));
const hostOf = (path) => hostIds.find((id) => path.startsWith(`adapters/${id}/`));

test("each layer imports only those above it", () => {
  expect(files.filter(({ path }) => !folderOf(path))).toEqual([]);
  expect(
    shown(
      local.filter(({ from, to }) => folderOf(from) !== folderOf(to) && rowOf(to) >= rowOf(from)),
    ),
  ).toEqual([]);
});

test("no file imports itself by way of others, but for types", () => {
  let left = local.filter(({ isType }) => !isType);
  for (let before = 0; before !== left.length;) {
    before = left.length;
    const importers = new Set(left.map(({ from }) => from));
    left = left.filter(({ to }) => importers.has(to));
  }
  expect(shown(left)).toEqual([]);
});

test("placing sees no file", () => {
  const ofPlacing = imports.filter(({ from }) => folderOf(from) === "translate/place/");
  expect(shown(ofPlacing.filter(({ isLocal }) => !isLocal))).toEqual([]);
  const readers = files.filter(
    ({ path, text }) =>
      folderOf(path) === "translate/place/" &&
      /\bProject(Reader|View)?\b|\bSourceFile\b/.test(text),
  );
  expect(readers.map(({ path }) => path)).toEqual([]);
});

test("planning touches neither the disk nor a process", () => {
  expect(
    shown(
      imports.filter(
        ({ from, to }) =>
          /^(translate|lint)\//.test(from) && /^node:(fs|child_process|os)/.test(to),
      ),
    ),
  ).toEqual([]);
});

test("only the registry imports a host's folder, and no other code has a host's id", () => {
  const crossings = local.filter(
    ({ from, to }) => hostOf(to) && hostOf(to) !== hostOf(from) && from !== "adapters/index.ts",
  );
  expect(shown(crossings)).toEqual([]);
  const naming = files.filter(
    ({ path, text }) => !hostOf(path) && hostIds.some((id) => text.includes(`"${id}"`)),
  );
  // The default protocol, and an example in an error message.
  expect(naming.map(({ path }) => path).sort()).toEqual([
    "ir/hook.ts",
    "translate/check-options.ts",
  ]);
});

test("a flag in the facts table is set by two hosts or more", () => {
  const flagsIn = (value) =>
    Object.entries(value).flatMap(([key, inner]) =>
      inner === true
        ? key
        : typeof inner === "object" && key !== "defaults" && key !== "fields"
          ? flagsIn(inner)
          : [],
    );
  const flags = Object.values(hosts).flatMap((facts) => [...new Set(flagsIn(facts))]);
  expect(flags).toContain("sequential");
  expect(flags.filter((flag) => flags.indexOf(flag) === flags.lastIndexOf(flag))).toEqual([]);
});
