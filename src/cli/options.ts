import type { Options } from "yargs";
import { adapterOf, type HostId, hostIds } from "../adapters/index.ts";
import { InputError } from "../ir/source.ts";

/** `--to a,b` and `--to a --to b` mean the same. */
const list = (value: string | string[]): string[] =>
  [value].flat().flatMap((each) => each.split(",").flatMap((item) => item.trim() || []));

function pairs(value: string | string[]): Record<string, string> {
  const items = list(value).map((item) => /^([^=]+)=([^:]+)$/.exec(item)?.slice(1));
  if (items.includes(undefined)) throw new Error("--map takes EVENT=KEY");
  return Object.fromEntries(items as string[][]);
}

const once =
  (name: string) =>
  <Value extends string>(value: Value | Value[]): Value => {
    if (Array.isArray(value) || (value === "" && name !== "content"))
      throw new Error(`--${name} takes one value`);
    return value;
  };

const text = { type: "string", requiresArg: true } as const;

export const textOption = (name: string, describe: string) =>
  ({ ...text, coerce: once(name)<string>, describe }) as const;

/** The options that several commands share. */
export const options = {
  directory: {
    ...text,
    alias: "C",
    coerce: once("directory")<string>,
    describe: "The project's folder",
  },
  format: {
    ...text,
    choices: ["text", "json"],
    coerce: once("format")<"text" | "json">,
    describe: "How to print the report",
  },
  from: {
    ...text,
    coerce: once("from")<string>,
    describe: "The host that the hooks are written for",
  },
  to: { ...text, coerce: list, describe: `Any of ${hostIds.join(", ")}; or all` },
  scope: {
    ...text,
    choices: ["project", "local", "user"],
    coerce: once("scope")<"project" | "local" | "user">,
    describe: "Which of a host's files to use",
  },
  owner: {
    ...text,
    coerce: once("owner")<string>,
    describe: "Whose entries these are; a rerun replaces only that owner's",
  },
  accept: {
    ...text,
    coerce: list,
    describe: "A finding's code that should no longer fail the run",
  },
  map: {
    ...text,
    coerce: pairs,
    describe: "Your own key for an event that AFK does not name, as in stop=AfterTurn",
  },
  strict: { type: "boolean", describe: "On any loss, write nothing and exit 1" },
  force: { type: "boolean", describe: "Write over hand edits to hookport's entries" },
  "dry-run": { type: "boolean", describe: "Show the diff and write nothing" },
  check: { type: "boolean", describe: "Write nothing; exit 1 if a file would change" },
  plugin: {
    ...text,
    coerce: once("plugin")<string>,
    describe: "Write an installable plugin for each target below this folder",
  },
  verbose: { type: "boolean", describe: "List every note" },
} as const satisfies Record<string, Options>;

const {
  directory,
  format,
  verbose,
  accept,
  strict,
  force,
  map,
  check,
  "dry-run": dryRun,
} = options;
export const reporting = { directory, format, verbose };
export const writing = { "dry-run": dryRun, check, strict, accept, force, map };

export const hostOf = (id: string | undefined): HostId | undefined =>
  id === undefined ? undefined : (adapterOf(id).facts.id as HostId);

export function hostsOf(ids: string[]): HostId[] | "all" {
  if (ids.length === 0) throw new InputError("--to names no host", "Try --to all.");
  return ids.includes("all") ? "all" : ids.flatMap((id) => hostOf(id) ?? []);
}
