import { distinctBy, takeOnceBy } from "../../formats/collections.ts";
import { editJson, type JsonEdits } from "../../formats/json-edit.ts";
import { compact } from "../../formats/values.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { JsonPath } from "../../ir/json.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Adapter, EntryChange, FoundHandler } from "../adapter.ts";

export interface ListLayout extends Pick<JsonEdits, "respell"> {
  /** The list that an entry belongs in, and its form there. */
  place(entry: Entry): [list: string[], item: unknown];
  /** The list item that holds a handler: its group, or the handler itself. */
  itemOf(found: FoundHandler): JsonPath;
}

/** The same for matchers that differ only in the order of their names, or in how they say "all". */
export const matcherKey = (matcher = ""): string =>
  /^[\w|]+$/.test(matcher) ? matcher.split("|").sort().join("|") : matcher || "*";

/** The same for entries that can stand in one group. */
const groupKey = ({ on, matcher, group, under }: Entry): string =>
  JSON.stringify([on, matcherKey(matcher), group, under]);

/**
 * A new entry takes the place of one that goes, in its group or else in its list. So its neighbours
 * do not move, and branches that change different entries merge.
 */
export function editLists(
  file: SourceFile,
  { handlers, remove, add, empties }: EntryChange,
  { place, itemOf, respell }: ListLayout,
): string {
  const edits: JsonEdits = { replace: [], append: [], remove: [], respell };
  const going = new Set(remove);
  const inGroups = remove.filter((found) => found.path.length > itemOf(found).length);
  const takeInGroup = takeOnceBy(inGroups, ({ entry }) => groupKey(entry));
  const homeless = add.filter((entry) => {
    const found = inGroups.length > 0 && takeInGroup(groupKey(entry));
    if (found && going.delete(found)) edits.replace.push([found.path, entry.handler]);
    return !found;
  });

  const keyOf = (found: FoundHandler): string => itemOf(found).join("/");
  const inUse = new Set(handlers.filter((found) => !going.has(found)).map(keyOf));
  const emptied = distinctBy(
    [...going].filter((found) => !inUse.has(keyOf(found))),
    keyOf,
  ).map(itemOf);
  const vacant = new Set(emptied);
  const takeVacant = takeOnceBy(emptied, (item) => item.slice(0, -1).join("/"));
  for (const entry of homeless) {
    const [list, item] = place(entry);
    const path = takeVacant(list.join("/"));
    if (path && vacant.delete(path)) edits.replace.push([path, item]);
    else edits.append.push([list, item]);
  }
  const lone = [...going].filter((found) => inUse.has(keyOf(found))).map(({ path }) => path);
  return editJson(file, { ...edits, remove: [...lone, ...vacant] }, empties);
}

export const groupOf = ({ matcher, group, handler }: Entry): unknown =>
  compact({ matcher, ...group, hooks: [handler] });

export const editHookMap: Adapter["edit"] = (file, change) =>
  editLists(file, change, {
    place: (entry) => [["hooks", entry.on], groupOf(entry)],
    itemOf: ({ path }) => path.slice(0, -2),
  });

export const flatLists: ListLayout = {
  place: ({ on, matcher, handler }) => [["hooks", on], compact({ ...handler, matcher })],
  itemOf: ({ path }) => path.slice(0, 3),
};
