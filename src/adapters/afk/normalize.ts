import { asFields, isFields, omit } from "../../formats/values.ts";
import type { Repairs } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { spellings } from "../shared/hook-map.ts";
import { bucketsIn, type Definition, definitionsIn } from "./definitions.ts";
import { facts } from "./facts.ts";

function repairKey(
  key: unknown,
  { path, form }: Definition,
  { note, refuse, eventKeys }: Repairs,
): unknown {
  if (typeof key !== "string") return key;
  const [event = "", ...qualifier] = key.split(":");
  const fact = eventFact(facts, event);
  if (form === "map" && fact?.naming) {
    const mapped = eventKeys[fact.event ?? ""];
    if (mapped) return [mapped, ...qualifier].join(":");
    if (fact.naming === "unknown")
      refuse(
        path,
        `AFK does not document its key for the ${event} event`,
        `Look it up in AFK's hook editor, and pass --map ${event}=KEY.`,
      );
    note(path, `Took the event to be "${event}", a name that AFK does not document`);
  }
  const meant = fact ? undefined : spellings(facts, event).find((known) => /^[A-Z]/.test(known));
  if (meant) note(path, `Renamed "${event}" to "${meant}"`);
  return [meant ?? event, ...qualifier].join(":");
}

/** Buckets and Claude-style maps become the list of definitions. */
export function normalize(value: unknown, repairs: Repairs): unknown {
  if (!isFields(value) || typeof (value.hooks ?? []) !== "object") return value;
  const hooks = definitionsIn(value).map((definition) => {
    const { fields, path, form, matcher } = definition;
    if (matcher !== undefined) {
      repairs.refuse(
        path,
        `AFK documents no qualifier for the matcher "${matcher}"`,
        "Write this hook as a definition, with the key that AFK's hook editor shows.",
      );
    }
    if (form !== "list")
      repairs.note(
        path,
        `Turned this ${form === "map" ? "Claude-style handler" : "legacy bucket"} into a definition`,
      );
    const { on } = asFields(fields);
    if (typeof on === "string") repairs.note([...path, "on"], 'Made "on" a list');
    return on === undefined
      ? fields
      : { ...asFields(fields), on: [on].flat().map((key) => repairKey(key, definition, repairs)) };
  });
  return hooks.length > 0 ? { ...omit(value, bucketsIn(value)), hooks } : value;
}
