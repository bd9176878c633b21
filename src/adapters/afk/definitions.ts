// Finds the hook definitions in a file, in whichever of AFK's three forms they stand.
import { asFields, compact, isFields, omit } from "../../formats/values.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import { eventFact } from "../facts.ts";
import { spellings } from "../shared/hook-map.ts";
import { facts } from "./facts.ts";

export interface Definition {
  /** As an item of the list. */
  fields: unknown;
  path: JsonPath;
  form: "list" | "bucket" | "map";
  /** A Claude-style matcher, where no documented qualifier stands for it. */
  matcher?: string;
}

/** The nearest AFK event to each Claude-style name. */
const claudeEvents: Record<string, string> = {
  PreToolUse: "BeforeToolUse",
  PostToolUse: "AfterToolUse",
  PreCompact: "BeforeCompact",
  PostCompact: "AfterCompact",
  Notification: "Notify",
  UserPromptSubmit: "prompt",
  PermissionRequest: "permission",
  PostToolUseFailure: "tool-failure",
  Stop: "stop",
  SubagentStart: "subagent-start",
  SubagentStop: "subagent-stop",
};

export const qualifiers: Record<string, string[]> = {
  BeforeToolUse: ["bash"],
  AfterToolUse: ["bash"],
  SessionStart: ["spawn", "resume"],
  BeforeCompact: ["auto"],
};

function fromGroup(key: string, group: Fields, path: JsonPath): Definition[] {
  const event = Object.hasOwn(claudeEvents, key) ? (claudeEvents[key] ?? key) : key;
  const text = String(group.matcher ?? "");
  const names =
    ["", "*", ".*"].includes(text) || !eventFact(facts, event)?.matcher
      ? []
      : text.split("|").map((name) =>
          name
            .trim()
            .toLowerCase()
            .replace(/^startup$/, "spawn"),
        );
  const isKnown = names.every((name) => qualifiers[event]?.includes(name));
  const on = isKnown && names.length > 0 ? names.map((name) => `${event}:${name}`) : [event];
  const handlers = Array.isArray(group.hooks)
    ? group.hooks.map((handler, index) => [handler, [...path, "hooks", index]] as const)
    : [[omit(group, ["matcher"]), path] as const];
  return handlers.map(([handler, here]) => {
    const { type: _, timeout, async, ...rest } = asFields(handler);
    const fields = compact({
      ...(Array.isArray(group.hooks) && omit(group, ["matcher", "hooks"])),
      on,
      timeout_seconds: timeout,
      blocking: async === true ? false : undefined,
      ...rest,
    });
    return { fields, path: [...here], form: "map", matcher: isKnown ? undefined : text };
  });
}

function fromEvent(key: string, value: unknown, path: JsonPath): Definition[] {
  return [value].flat().flatMap((item: unknown, index): Definition[] => {
    const here = Array.isArray(value) ? [...path, index] : path;
    if (!isFields(item)) return [{ fields: item, path: here, form: "bucket" }];
    if ("hooks" in item || "matcher" in item || "type" in item || Object.hasOwn(claudeEvents, key))
      return fromGroup(key, item, here);
    return [
      { fields: compact({ name: item.name, on: [key], ...item }), path: here, form: "bucket" },
    ];
  });
}

/** The top-level keys that hold hooks. A settings file has others beside them. */
export function bucketsIn(file: Fields): string[] {
  const holdsHooks = (value: unknown): boolean =>
    [value]
      .flat()
      .some((item) => ["command", "prompt", "hooks"].some((field) => field in asFields(item)));
  const isEvent = (key: string): boolean =>
    spellings(facts, key.split(":")[0] ?? "").some((known) => /^[A-Z]/.test(known));
  return Object.keys(file).filter((key) =>
    isEvent(key) ? typeof file[key] === "object" : /^[A-Z]/.test(key) && holdsHooks(file[key]),
  );
}

export function definitionsIn(file: Fields): Definition[] {
  const { hooks } = file;
  const listed = Array.isArray(hooks)
    ? hooks.map((fields, index): Definition => ({ fields, path: ["hooks", index], form: "list" }))
    : Object.entries(asFields(hooks)).flatMap(([key, value]) =>
        fromEvent(key, value, ["hooks", key]),
      );
  return [...listed, ...bucketsIn(file).flatMap((key) => fromEvent(key, file[key], [key]))];
}
