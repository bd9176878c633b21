// The text of hookport.yaml.

import type { Document } from "yaml";
import lazy from "#lazy";
import { parseJson } from "../../formats/json.ts";
import { editJson } from "../../formats/json-edit.ts";
import { syncJson } from "../../formats/json-sync.ts";
import { asFields, compact, omit } from "../../formats/values.ts";
import type { Manifest, ManifestHook } from "../../ir/manifest.ts";
import { joinTexts } from "../../ir/verdict.ts";
import type { ManifestFile } from "../read/manifest-file.ts";

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false };

/** With lists of words on one line, and a blank line between hooks. */
function tidy(value: unknown): Document {
  const { Document, visit, isScalar, isNode } = lazy.yaml();
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item));
      for (const item of list.flow ? [] : list.items.slice(1))
        if (isNode(item)) item.spaceBefore = true;
    },
  });
  return document;
}

export const formatManifest = (manifest: Manifest): string => tidy(manifest).toString(LAYOUT);

/**
 * For a list that is empty or in brackets, or new keys for events. Comments stay; spacing may not.
 */
function rewritten(document: Document, hooks: ManifestHook[], events: Manifest["events"]): string {
  const { isSeq } = lazy.yaml();
  const known = document.get("hooks", true);
  const list = tidy(hooks).contents;
  if (isSeq(known) && isSeq(list) && known.items.length > 0) known.items.push(...list.items);
  else if (isSeq(list)) {
    const { comment, commentBefore } = Object(known);
    document.set(
      "hooks",
      Object.assign(list, { commentBefore: joinTexts(commentBefore, comment) }),
    );
  }
  for (const [event, key] of Object.entries(events ?? {})) document.setIn(["events", event], key);
  return document.toString(LAYOUT);
}

/** The manifest with more hooks at the end of its list. All else keeps its bytes. */
export function withMoreHooks(
  { file, manifest }: ManifestFile,
  hooks: ManifestHook[],
  eventKeys: Manifest["events"],
): string {
  const { path, text } = file;
  if (hooks.length === 0) return text;
  const events = omit({ ...eventKeys }, Object.keys(manifest.events ?? {})) as Manifest["events"];
  if (path.endsWith(".json")) {
    const before = asFields(parseJson(file).value);
    const keyed = {
      ...before,
      hooks: before.hooks ?? [],
      events: omit({ ...manifest.events, ...events }, []),
    };
    const ready = syncJson(file, before, compact(keyed));
    const append = hooks.map((hook): [string[], unknown] => [["hooks"], hook]);
    return editJson({ path, text: ready }, { replace: [], append, remove: [] }, {});
  }
  const { parseDocument, isSeq } = lazy.yaml();
  const document = parseDocument(text);
  const list = document.get("hooks", true);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  if (!isSeq(list) || list.flow || !list.range || events)
    return rewritten(document, hooks, events).replace(/\r?\n/g, newline);

  const [start, end] = list.range;
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
  const lineEnd = text.indexOf("\n", end - 1) + 1 || text.length;
  const before = text.slice(0, lineEnd).replace(/(?<!\n)$/, newline);
  const lines = tidy(hooks)
    .toString(LAYOUT)
    .replace(/^(?=.)/gm, indent);
  // A blank line would become part of a text that keeps its last ones.
  const gap = /[|>]\+/.test(text) ? "" : "\n";
  return before + (gap + lines).replaceAll("\n", newline) + text.slice(lineEnd);
}
