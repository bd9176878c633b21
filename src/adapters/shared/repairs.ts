// Puts a sloppy map of events into its host's form, where only one reading makes sense.
import { compact, isFields, omit } from "../../formats/values.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import type { Repairs } from "../adapter.ts";
import { type EventFact, eventFact } from "../facts.ts";
import { type Dialect, spellings } from "./hook-map.ts";

const isWildcard = (matcher: unknown): boolean =>
  [undefined, "", "*", ".*"].includes(matcher as string);

function repairHandler(
  handler: unknown,
  path: JsonPath,
  dialect: Dialect,
  { note }: Repairs,
): unknown {
  if (
    !isFields(handler) ||
    dialect.typeIsOptional ||
    "type" in handler ||
    typeof handler.command !== "string"
  )
    return handler;
  note(path, 'Added "type": "command"');
  return { type: "command", ...handler };
}

function ungroup(
  group: Fields,
  handlers: unknown[],
  path: JsonPath,
  fact: EventFact,
  { note, refuse }: Repairs,
): unknown[] {
  const other = Object.keys(omit(group, ["matcher", "hooks"]) ?? {})[0];
  if (other)
    refuse(
      [...path, other],
      `A flat list has no place for the group's "${other}"`,
      "Move it into the handlers, or remove it.",
    );
  const matcher = isWildcard(group.matcher) ? undefined : group.matcher;
  if (matcher !== undefined && !fact.matcher) {
    refuse(
      [...path, "matcher"],
      `${fact.key} takes no matcher, so without its group this hook would run every time`,
      "Remove the matcher if that is right.",
    );
  }
  note(path, `Took the handlers out of their group, as ${fact.key} takes a flat list`);
  return handlers.map((handler) =>
    isFields(handler) ? compact({ ...handler, matcher: handler.matcher ?? matcher }) : handler,
  );
}

function repairList(
  value: unknown,
  path: JsonPath,
  fact: EventFact,
  dialect: Dialect,
  repairs: Repairs,
): unknown {
  if (isFields(value)) repairs.note(path, `Made ${fact.key} a list`);
  else if (!Array.isArray(value)) return value;
  const shape = dialect.shape?.(fact) ?? "groups";
  return [value].flat().flatMap((item: unknown, index): unknown[] => {
    const here = isFields(value) ? path : [...path, index];
    if (!isFields(item)) return [item];
    if (Array.isArray(item.hooks)) {
      const hooks = item.hooks.map((handler: unknown, place) =>
        repairHandler(handler, [...here, "hooks", place], dialect, repairs),
      );
      return shape === "flat" ? ungroup(item, hooks, here, fact, repairs) : [{ ...item, hooks }];
    }
    if (shape !== "groups" || "hooks" in item || !("command" in item || "type" in item))
      return [item];
    const { matcher, ...handler } = item;
    repairs.note(here, "Put the handler into a matcher group");
    return [compact({ matcher, hooks: [repairHandler(handler, here, dialect, repairs)] })];
  });
}

function eventFor(
  key: string,
  path: JsonPath,
  { facts }: Dialect,
  { note, refuse }: Repairs,
): EventFact | undefined {
  const [only, other] = eventFact(facts, key) ? [key] : spellings(facts, key);
  if (other)
    refuse(
      path,
      `"${key}" could be "${only}" or "${other}", which get different payloads`,
      "Write the one that the script expects.",
    );
  if (only && only !== key) note(path, `Renamed "${key}" to "${only}"`);
  return eventFact(facts, only ?? key);
}

/** `events` pairs the path of each event with its value. Two spellings of one event are joined. */
export function repairEvents(
  events: [JsonPath, unknown][],
  dialect: Dialect,
  repairs: Repairs,
): Fields {
  const repaired = new Map<string, unknown>();
  for (const [path, value] of events) {
    const fact = eventFor(String(path.at(-1)), path, dialect, repairs);
    const [key, list] = fact
      ? [fact.key, repairList(value, path, fact, dialect, repairs)]
      : [String(path.at(-1)), value];
    repaired.set(key, repaired.has(key) ? [repaired.get(key), list].flat() : list);
  }
  return Object.fromEntries(repaired);
}

/** The top-level keys of a file that are events. */
export const strayEvents = (file: Fields, { facts }: Dialect): string[] =>
  Object.keys(file).filter(
    (key) => typeof file[key] === "object" && spellings(facts, key).length > 0,
  );

export function repairHookMap(value: unknown, dialect: Dialect, repairs: Repairs): unknown {
  if (!isFields(value) || !isFields(value.hooks ?? {})) return value;
  const stray = strayEvents(value, dialect);
  for (const key of stray) repairs.note([key], `Moved "${key}" under "hooks"`);
  const events = [
    ...Object.entries(value.hooks ?? {}).map(([key, list]): [JsonPath, unknown] => [
      ["hooks", key],
      list,
    ]),
    ...stray.map((key): [JsonPath, unknown] => [[key], value[key]]),
  ];
  return events.length > 0
    ? { ...omit(value, stray), hooks: repairEvents(events, dialect, repairs) }
    : value;
}

export function withVersion(value: unknown, { note }: Repairs): unknown {
  if (!isFields(value) || "version" in value) return value;
  note([], 'Added "version": 1');
  return { version: 1, ...value };
}
