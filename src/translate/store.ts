// The files in `.hookport/`: the bridge, its data, and the ledger of who owns which entry.
import * as z from "zod/mini";
import { parseJson } from "../adapters/documents/json.ts";
import { describeIssue } from "../adapters/shared/schema.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { Scope } from "../ir/hook.ts";
import { storedHook } from "../ir/hook-schema.ts";
import { tryParseJson } from "../ir/json.ts";
import { InputError, type Project } from "../ir/source.ts";
import { behaviourOf, digest } from "./digest.ts";
import type { Draft } from "./draft.ts";

/** `src/bridge`, bundled. The build fills it in. */
declare const BRIDGE_SOURCE: string;

export const storeFolders: Record<Scope, string> = { project: ".hookport", local: ".hookport/local", user: "~/.hookport" };

/** A data file's path, from its project or home. */
export const DATA_PATH = /\.hookport\/(?:local\/)?[a-z-]+\/[\w.-]+\.[0-9a-f]{12}\.json/;

const record = z.object({
  owner: z.string(),
  on: z.string(),
  /** The hooks behind the entry, for reporting its removal. */
  names: z.array(z.string()),
  /** Digests of the whole entry, and of what it runs. */
  entry: z.string(),
  runs: z.string(),
  data: z.optional(z.string().check(z.regex(new RegExp(`^(~/)?${DATA_PATH.source}$`)))),
  /** What an entry without the bridge was made from. */
  original: z.optional(storedHook),
});

const hostFile = z.object({
  path: z.string(),
  /** The file did not exist before hookport wrote it. */
  created: z.optional(z.boolean()),
  empties: z.record(z.string(), z.string()),
  entries: z.array(record),
});

const ledger = z.object({ version: z.literal(1), files: z.array(hostFile) });

const bridgeData: z.ZodMiniType<BridgeData> = z.object({
  version: z.literal(1),
  owner: z.string(),
  root: z.optional(z.string()),
  deadline: z.optional(z.number()),
  background: z.optional(z.boolean()),
  hooks: z.array(storedHook).check(z.minLength(1)),
});

export type EntryRecord = z.infer<typeof record>;
export type HostFileRecord = z.infer<typeof hostFile>;

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
export const dataDigest = ({ hooks, ...rest }: BridgeData): string => digest({ ...rest, hooks: hooks.map(behaviourOf) });
export const parseData = (text: string | undefined): BridgeData | undefined => bridgeData.safeParse(tryParseJson(text?.trim() ?? "")).data;

export function readLedger(project: Project, folder: string): HostFileRecord[] {
  const path = `${folder}/owners.json`;
  const text = project(path);
  if (text === undefined) return [];
  const { data, error } = ledger.safeParse(tryParseJson(text.trim()));
  if (data) return data.files;
  const document = parseJson({ path, text });
  const issue = error.issues[0] && describeIssue(error.issues[0], document.value);
  const help = issue?.path[0] === "version" ? "A newer hookport wrote it. Upgrade hookport." : "Restore the file from version control.";
  throw new InputError(`hookport's record of its entries cannot be read: ${issue?.message}`, help, document.at(issue?.path ?? []));
}

/** Saves one host file's record, and adds or removes the files that all entries of the scope share. */
export function writeLedger(draft: Draft, scope: Scope, file: HostFileRecord): void {
  const folder = storeFolders[scope];
  const others = readLedger(draft.read, folder).filter(({ path }) => path !== file.path);
  const files = [...others, ...(file.entries.length > 0 ? [file] : [])].sort((a, b) => (a.path < b.path ? -1 : 1));
  const needsBridge = files.some(({ entries }) => entries.some(({ data }) => data));
  if (scope === "local") draft.put("support", `${folder}/.gitignore`, files.length > 0 ? "*\n" : undefined);
  draft.put("support", `${folder}/bridge.cjs`, needsBridge ? BRIDGE_SOURCE : undefined);
  const text = files.length > 0 ? formatJson({ version: 1, files }) : undefined;
  draft.put("ledger", `${folder}/owners.json`, keepFormatting(draft.original(`${folder}/owners.json`), text));
}

/** The project's formatter may have laid a file out anew; that is no change. */
export function keepFormatting(current: string | undefined, next: string | undefined): string | undefined {
  return current !== undefined && current !== next && formatJson(tryParseJson(current.trim())) === next ? current : next;
}
