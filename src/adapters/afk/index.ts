import { distinct } from "../../formats/collections.ts";
import { editJson, type JsonEdits } from "../../formats/json-edit.ts";
import { asFields, compact } from "../../formats/values.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Fields } from "../../ir/json.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Adapter, EntryChange, FoundHandler } from "../adapter.ts";
import { scopes } from "../shared/files.ts";
import { mapEntry } from "../shared/hook-map.ts";
import { copyCommand, withPlugin } from "../shared/plugins.ts";
import { qualifiers } from "./definitions.ts";
import { facts } from "./facts.ts";
import { normalize } from "./normalize.ts";
import { protocol } from "./protocol.ts";
import { read, readMatcher } from "./read.ts";

/** Entries with the same handler become one definition with several keys. */
function definitions(entries: Entry[]): Fields[] {
  const byHandler = new Map<string, { name?: unknown; on: string[] }>();
  for (const { on, matcher, handler } of entries) {
    const keys =
      matcher === undefined ? [on] : matcher.split("|").map((qualifier) => `${on}:${qualifier}`);
    const known = byHandler.get(JSON.stringify(handler));
    byHandler.set(
      JSON.stringify(handler),
      compact({
        name: handler.name,
        on: distinct([...(known?.on ?? []), ...keys]),
        ...handler,
      }),
    );
  }
  return [...byHandler.values()];
}

function edit(file: SourceFile, { handlers, remove, add, empties }: EntryChange): string {
  const going = new Set<FoundHandler>(remove);
  const touched = new Map(remove.map(({ path }) => [path.join("/"), path]));
  // A definition that loses some of its keys is written again with the rest.
  const kept = handlers
    .filter((found) => !going.has(found) && touched.has(found.path.join("/")))
    .map(({ entry }) => entry);
  const paths = [...touched.values()];
  const vacant = paths.filter(
    (path) => path.length === 2 && typeof path[1] === "number" && path[0] === "hooks",
  );
  const edits: JsonEdits = { replace: [], append: [], remove: [] };
  for (const [index, definition] of definitions([...kept, ...add]).entries()) {
    const path = vacant[index];
    if (path) edits.replace.push([path, definition]);
    else edits.append.push([["hooks"], definition]);
  }
  const reused = new Set(edits.replace.map(([path]) => path));
  return editJson(file, { ...edits, remove: paths.filter((path) => !reused.has(path)) }, empties);
}

export const afk: Adapter<"afk"> = {
  facts,
  protocol,
  isLenient: true,
  paths: /(^|\/)\.afk\//,
  read: (file, project) => withPlugin(read(file), file.path, project, facts, [], "hooks.json"),
  readMatcher: (text) => ({ matcher: text ? readMatcher(text) : undefined }),
  // Any qualifier that is not documented is left to the bridge.
  formatMatcher: (selection, { key }) =>
    selection?.mcp.length === 0 && selection.names.every((name) => qualifiers[key]?.includes(name))
      ? { text: selection.names.join("|"), exact: true }
      : { exact: !selection },
  entryFor(hook, carries) {
    const { name, action, background, timeout, jsonOutput, key, on } = hook;
    const { type: _, ...runs } = asFields(action);
    const answersInJson =
      jsonOutput || (carries !== undefined && on === "BeforeCompact") || undefined;
    return {
      ...mapEntry(hook, {
        name,
        ...runs,
        blocking: background ? false : undefined,
        json_output: answersInJson,
        timeout_seconds: timeout && Math.ceil(timeout),
      }),
      on: key ?? on,
    };
  },
  acceptsMatcher: (matcher) => "names" in matcher,
  replacingScopes(scope) {
    const place = scopes.indexOf(scope);
    return { earlier: scopes.slice(0, place), later: scopes.slice(place + 1) };
  },
  edit,
  normalize,
  plugin: {
    hooks: "hooks.json",
    manifests: [],
    files: () => ({}),
    install: ({ name }, folder) => [copyCommand(folder, `~/.afk/plugins/${name}`)],
  },
};
