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

/** The same for entries that can stand in one group. */
const groupKey = ({ on, matcher, group, under }: Entry): string =>
  JSON.stringify([on, matcher || "*", group, under]);

/**
 * A new entry takes the place of one that goes from the same list, so that its neighbours do not
 * move.
 */
export function editLists(
  file: SourceFile,
  { handlers, remove, add, empties }: EntryChange,
  { place, itemOf, respell }: ListLayout,
): string {
  const going = new Set(remove);
  const shared = new Set(
    handlers.filter((found) => !going.has(found)).map((found) => itemOf(found).join("/")),
  );
  const edits: JsonEdits = { replace: [], append: [], remove: [], respell };
  const vacant = new Map<string, Map<string, JsonPath>>();
  const inGroups: FoundHandler[] = [];
  for (const found of remove) {
    const item = itemOf(found);
    const list = item.slice(0, -1).join("/");
    if (shared.has(item.join("/"))) inGroups.push(found);
    else vacant.set(list, (vacant.get(list) ?? new Map()).set(item.join("/"), item));
  }
  const places = new Map([...vacant].map(([list, items]) => [list, [...items.values()].reverse()]));
  for (const entry of add) {
    const [list, item] = place(entry);
    const at = inGroups.findIndex((found) => groupKey(found.entry) === groupKey(entry));
    const path = at >= 0 ? inGroups.splice(at, 1)[0]?.path : places.get(list.join("/"))?.pop();
    if (path) edits.replace.push([path, at >= 0 ? entry.handler : item]);
    else edits.append.push([list, item]);
  }
  return editJson(
    file,
    { ...edits, remove: [...inGroups.map(({ path }) => path), ...[...places.values()].flat()] },
    empties,
  );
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
