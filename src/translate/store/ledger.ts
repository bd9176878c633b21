// The files in `.hookport/`: the bridge, its data, and the ledger of who owns which entry.

import * as z from "zod/mini";
import { parseJson } from "../../formats/json.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { BridgeData } from "../../ir/bridge-data.ts";
import type { Destination, Hook, SourceHook } from "../../ir/hook.ts";
import { storedHook } from "../../ir/hook-schema.ts";
import { InputError, type Project } from "../../ir/source.ts";
import type { PendingFiles } from "../write/pending-files.ts";
import { digestText, identityOf } from "./identity.ts";
import { runtimeFor, runtimeNames } from "./runtime.ts";

export const storeFolders: Record<Destination, string> = {
  plugin: ".hookport",
  project: ".hookport",
  local: ".hookport/local",
  user: "~/.hookport",
};

/** A data file's path, from its project or home. */
export const DATA_PATH = /\.hookport\/(?:local\/)?[a-z-]+\/[\w.-]+\.[0-9a-f]{12}\.json/;

const record = z.object({
  owner: z.string(),
  on: z.string(),
  /** The hooks behind the entry, for reporting its removal. */
  names: z.array(z.string()),
  /** The protocols that the bridge needs for it. */
  uses: z.optional(z.array(z.string())),
  /** Digests of the whole entry, and of what it runs. */
  entry: z.string(),
  runs: z.string(),
  data: z.optional(z.string().check(z.regex(new RegExp(`^(~/)?${DATA_PATH.source}$`)))),
  /** What an entry without the bridge was made from. */
  original: z.optional(storedHook),
});

const fields = z.record(z.string(), z.unknown());

/** Hand-written entries that an owner has taken over. */
const takeover = z.object({
  owner: z.string(),
  entries: z.array(
    z.object({
      on: z.string(),
      matcher: z.optional(z.string()),
      handler: fields,
      group: z.optional(fields),
      under: z.optional(z.string()),
    }),
  ),
  /** The digest of the file without them, and the splice that then brings back its very bytes. */
  without: z.string(),
  splice: z.tuple([z.number(), z.number(), z.string()]),
});

const hostFile = z.object({
  path: z.string(),
  /** Its real place, where a variable has moved it. */
  at: z.optional(z.string()),
  /** The file did not exist before hookport wrote it. */
  created: z.optional(z.boolean()),
  empties: z.record(z.string(), z.string()),
  entries: z.array(record),
  /** Digests of the entries that `init` gathered, for `generate` to take over. */
  claims: z.optional(z.array(z.string())),
  taken: z.optional(z.array(takeover)),
});

const ledger = z.object({ version: z.literal(1), files: z.array(hostFile) });

const bridgeData: z.ZodMiniType<BridgeData> = z.object({
  version: z.literal(1),
  owner: z.string(),
  root: z.optional(z.string()),
  deadline: z.optional(z.number()),
  background: z.optional(z.boolean()),
  guests: z.optional(z.record(z.string(), z.string())),
  hooks: z.array(storedHook),
  modules: z.optional(
    z.record(
      z.string(),
      z.object({
        source: z.string(),
        imports: z.record(z.string(), z.nullable(z.string())),
        eager: z.array(z.string()),
        lines: z.array(z.string()),
      }),
    ),
  ),
});

export type EntryRecord = z.infer<typeof record>;
export type HostFileRecord = z.infer<typeof hostFile>;

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
/** Empty for most hooks, whose files so keep their names. */
const surroundingsOf = ({ inheritedEnv, plugin }: Hook): string =>
  inheritedEnv || plugin?.options || plugin?.servers ? JSON.stringify([inheritedEnv, plugin?.options, plugin?.servers]) : "";
export const dataDigest = ({ owner, root, deadline, background, modules }: Omit<BridgeData, "hooks">, hooks: Hook[]): string =>
  digestText(
    JSON.stringify([owner, root, deadline, background, modules]) + hooks.map((hook) => identityOf(hook) + surroundingsOf(hook)).join(),
  );

/** The same hook goes to each target, so it is laid out once. */
const layouts = new WeakMap<Hook, { origin: string; text: string }>();

/** One hook to a line. */
export function formatData(head: Omit<BridgeData, "hooks">, members: SourceHook[]): string {
  const lines = members.map(({ hook, origin }) => {
    const known = layouts.get(hook);
    const text = known?.origin === origin ? known.text : `\n    ${JSON.stringify({ ...hook, origin })}`;
    layouts.set(hook, { origin, text });
    return text;
  });
  return `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "hooks": [${lines.join(",")}\n  ]\n}\n`;
}
export const parseData = (text: string | undefined): BridgeData | undefined => bridgeData.safeParse(tryParseJson(text?.trim() ?? "")).data;

/** A plan asks for the ledger many times. */
let lastLedger: { text: string; files: HostFileRecord[] } | undefined;

function readWholeLedger(project: Project, folder: string): HostFileRecord[] {
  const path = `${folder}/owners.json`;
  const text = project(path);
  if (text === undefined) return [];
  if (text === lastLedger?.text) return lastLedger.files;
  const stored = tryParseJson(text.trim());
  const { error } = ledger.safeParse(stored);
  if (!error) {
    // As stored, since parsing would reorder the keys.
    lastLedger = { text, files: (stored as z.infer<typeof ledger>).files };
    return lastLedger.files;
  }
  const document = parseJson({ path, text });
  const issue = error.issues[0] && describeIssue(error.issues[0], document.value);
  const help = issue?.path[0] === "version" ? "A newer hookport wrote it. Upgrade hookport." : "Restore the file from version control.";
  throw new InputError(`hookport's record of its entries cannot be read: ${issue?.message}`, help, document.at(issue?.path ?? []));
}

const isHere = (project: Project, { path, at }: HostFileRecord): boolean => at === project.movedTo?.(path);

/** A project's ledger comes with its repository, so what it says of files outside the project is passed over. */
const isInScope = (folder: string, path: string): boolean =>
  folder.startsWith("~/") === path.startsWith("~/") && !path.startsWith("/") && !path.split("/").includes("..");

export const readLedger = (project: Project, folder: string): HostFileRecord[] =>
  readWholeLedger(project, folder).filter((file) => isHere(project, file) && isInScope(folder, file.path));

/** The entries in hosts' folders that are not in use now, as with another CODEX_HOME. */
export const movedRecords = (project: Project, destination: Destination): EntryRecord[] =>
  readWholeLedger(project, storeFolders[destination]).flatMap((file) => (isHere(project, file) ? [] : file.entries));

/** What is known of one host file. It is a copy, to change and save. */
export function fileRecord(project: Project, destination: Destination, path: string): HostFileRecord {
  const known = readLedger(project, storeFolders[destination]).find((file) => file.path === path);
  return { path, entries: [], ...known, empties: { ...known?.empties } };
}

export const recordsOf = (project: Project, destination: Destination, path: string | undefined, owner: string): EntryRecord[] =>
  path ? fileRecord(project, destination, path).entries.filter((each) => each.owner === owner) : [];

/** Saves one host file's record, and adds or removes the files that all entries of the scope share. */
export function writeLedger(draft: PendingFiles, destination: Destination, file: HostFileRecord): void {
  const folder = storeFolders[destination];
  const others = readWholeLedger(draft.read, folder).filter((each) => each.path !== file.path || !isHere(draft.read, each));
  const { path, created, empties, entries, claims, taken } = file;
  const isNeeded = entries.length > 0 || claims?.length || taken?.length;
  const files = [...others, ...(isNeeded ? [{ path, at: draft.read.movedTo?.(path), created, empties, entries, claims, taken }] : [])].sort(
    (a, b) => (a.path + a.at < b.path + b.at ? -1 : 1),
  );
  const needed = runtimeFor(files.flatMap(({ entries }) => entries.flatMap(({ uses = [] }) => uses)));
  if (destination === "local") draft.put("support", `${folder}/.gitignore`, files.length > 0 ? "*\n" : undefined);
  for (const name of runtimeNames()) draft.put("support", `${folder}/${name}`, needed[name]);
  const text = files.length > 0 ? formatJson({ version: 1, files }) : undefined;
  if (text) lastLedger = { text, files };
  draft.put("ledger", `${folder}/owners.json`, keepFormatting(draft.original(`${folder}/owners.json`), text));
}

/** The project's formatter may have laid a file out anew; that is no change. */
export function keepFormatting(current: string | undefined, next: string | undefined): string | undefined {
  return current !== undefined &&
    current !== next &&
    next !== undefined &&
    formatJson(tryParseJson(current.trim())) === formatJson(tryParseJson(next))
    ? current
    : next;
}
