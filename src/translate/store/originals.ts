// What `remove` needs to leave a project as it was before an owner's entries came.

import * as z from "zod/mini";
import { distinctBy } from "../../formats/collections.ts";
import { sidesOf } from "../../formats/conflicts.ts";
import { compact, tryParseJson } from "../../formats/values.ts";
import { InputError, type SourceFile, startOf } from "../../ir/source.ts";
import { dataHookSchema, entrySchema, formatShortLists, withHooksOn } from "./data-file.ts";

export const ORIGINALS_SUFFIX = ".originals.json";

const text = z.string();

/** Hand-written entries that the owner has taken over. */
export const takeoverSchema = () =>
  z.object({
    entries: z.array(entrySchema()),
    /** The digest of the file without them, and the splice that then brings back its very bytes. */
    without: text,
    splice: z.tuple([z.number(), z.number(), text]),
  });

const originalsSchema = z.lazy(() =>
  z.object({
    version: z.literal(2),
    files: z.record(
      text,
      z.object({
        /** The file was there with nothing in it, and so stays when the entries go. */
        wasBlank: z.optional(z.boolean()),
        empties: z.optional(z.record(text, text)),
        taken: z.optional(z.array(takeoverSchema())),
      }),
    ),
    /** What `convert` had made of the hooks that were taken over, by its owner. */
    converted: z.record(text, z.array(dataHookSchema())),
  }),
);

export type Originals = Omit<z.infer<typeof originalsSchema>, "version">;
export type FileOriginals = Originals["files"][string];
export type Takeover = z.infer<ReturnType<typeof takeoverSchema>>;

export const noOriginals: Originals = { files: {}, converted: {} };

/** With `changes` made to what is known of one file. */
export function withFile(originals: Originals, path: string, changes: FileOriginals): Originals {
  const { wasBlank, empties = {}, taken = [] } = { ...originals.files[path], ...changes };
  const file = compact({
    wasBlank: wasBlank || undefined,
    empties: Object.keys(empties).length > 0 ? empties : undefined,
    taken: taken.length > 0 ? distinctBy(taken, (each) => JSON.stringify(each)) : undefined,
  });
  const files = Object.entries({ ...originals.files, [path]: file })
    .filter(([, each]) => Object.keys(each).length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return { ...originals, files: Object.fromEntries(files) };
}

/** Without what `convert` had written for one host. */
export function withoutConverted(originals: Originals, host: string): Originals {
  const left = Object.entries(originals.converted)
    .map(([owner, hooks]) => [owner, withHooksOn(host, [], hooks)] as const)
    .filter(([, hooks]) => hooks.length > 0);
  return { ...originals, converted: Object.fromEntries(left) };
}

/** All that either has. */
export const joinOriginals = (a: Originals, b: Originals): Originals =>
  Object.entries(b.files).reduce(
    (joint, [path, file]) =>
      withFile(joint, path, {
        ...file,
        taken: [...(joint.files[path]?.taken ?? []), ...(file.taken ?? [])],
      }),
    { ...a, converted: { ...b.converted, ...a.converted } },
  );

export function parseOriginals({ path, text: given }: SourceFile): Originals {
  const sides = sidesOf(given).map((side) => tryParseJson(side.trim()));
  if (sides.every((side) => originalsSchema.safeParse(side).success))
    return (sides as Originals[]).reduce(joinOriginals, noOriginals);
  throw new InputError(
    "This file holds the hooks that hookport took over, and cannot be read",
    "Restore it from version control. If you delete it, hookport remove cannot put them back.",
    startOf(path),
  );
}

/** Nothing, where there is nothing to put back. */
export const formatOriginals = ({ files, converted }: Originals): string | undefined =>
  Object.keys({ ...files, ...converted }).length > 0
    ? formatShortLists({ version: 2, files, converted })
    : undefined;
