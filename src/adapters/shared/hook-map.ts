// The layout that most hosts share: { hooks: { Event: [...] } }, where a list holds handlers or {
// matcher, hooks } groups.

import type * as z from "zod/mini";
import type { Document } from "../../formats/document.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { asFields, compact, isFields, omit } from "../../formats/values.ts";
import { suggest } from "../../formats/words.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert } from "../../ir/finding.ts";
import type { HostHook } from "../../ir/hook.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import type { FoundHandler, ParsedFile, ParsedMatcher } from "../adapter.ts";
import { type EventFact, eventFact, type Facts } from "../facts.ts";
import { syntaxFaults, unreadable } from "./faults.ts";
import { nameFor } from "./names.ts";

export type HandlerMeaning = Omit<HostHook, "name" | "protocol" | "on"> & { name?: string };

export interface Dialect {
  facts: Facts;
  /** The schema of each handler type. */
  handlers: Record<string, z.ZodMiniType>;
  /** A handler without `type` is a command. */
  typeIsOptional?: boolean;
  /** What an event's list holds, if not groups. */
  shape?(fact: EventFact | undefined): "groups" | "flat" | "either";
  /** A group in a flat list is read all the same, though the host does not run it. */
  forgivesGroups?: boolean;
  /** Called with a handler that has passed its schema. */
  readHandler(
    handler: Fields,
    fact: EventFact | undefined,
    context: { group: Fields; matcher?: string },
  ): HandlerMeaning;
  readMatcher(text: string, fact?: EventFact): ParsedMatcher;
  /** `""` and `*` are matchers like any other, not a way to say "all". */
  hasNoWildcard?: boolean;
  /** Whether a bad entry under this event makes the host drop the whole file. */
  voidsFile(key: string): boolean;
  /** The host reads a null matcher as none. */
  nullable?: boolean;
  /** Keys among the events that are settings. */
  settings?: string[];
}

const GROUPED =
  'The shape is {"Event": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}.';
const FLAT = 'The shape is {"Event": [{"command": "…"}]}.';

const emptyCommand = inert(
  "handler-missing",
  "The command is empty",
  "Fill it in, or remove the handler.",
);

export function unknownEvent(facts: Facts, key: string): Finding {
  const keys = facts.events.map((fact) => fact.key);
  const meant = suggest(key, keys);
  const help = meant ? `Did you mean "${meant}"?` : `Use one of ${keys.slice(0, 12).join(", ")}.`;
  return inert(
    "unknown-event",
    `${facts.label} has no event "${key}", so this hook never runs there`,
    help,
  );
}

/** The list of one event. With `voids`, a bad item in it makes the host drop the whole file. */
interface EventList {
  on: string;
  fact?: EventFact;
  shape: "groups" | "flat" | "either";
  voids: boolean;
}

const shapeHelp = ({ shape }: EventList): string => (shape === "groups" ? GROUPED : FLAT);

class MapReader implements ParsedFile {
  readonly handlers: FoundHandler[] = [];
  readonly faults: Finding[] = [];
  private readonly matchers = new Map<string, ParsedMatcher>();

  constructor(
    private readonly document: Document,
    private readonly dialect: Dialect,
  ) {}

  private fault(
    path: JsonPath,
    message: string,
    voidsFile: boolean,
    help: string,
    rest?: Partial<Finding>,
  ): void {
    this.faults.push({ ...unreadable(message, help, this.document.at(path), voidsFile), ...rest });
  }

  readEvent(on: string, items: unknown, path: JsonPath): void {
    const { facts, shape, voidsFile } = this.dialect;
    const fact = eventFact(facts, on);
    const list = {
      on,
      fact,
      shape: shape?.(fact) ?? "groups",
      voids: fact !== undefined && voidsFile(on),
    };
    if (Array.isArray(items))
      for (const [index, item] of items.entries()) this.readItem(list, item, [...path, index]);
    else if (fact) this.fault(path, `"${on}" must be a list`, list.voids, shapeHelp(list));
    else if (!/^[_$/]|^(description|comment|state)$/.test(on)) {
      this.fault(path, `${facts.label} has no event "${on}"`, false, unknownEvent(facts, on).help, {
        code: "unknown-event",
      });
    }
  }

  private readGroup(list: EventList, group: Fields, handlers: unknown[], path: JsonPath): void {
    const { facts, forgivesGroups } = this.dialect;
    if (list.shape === "flat") {
      const message = `${facts.label} takes a flat list of handlers under ${list.on}, not matcher groups`;
      this.fault(path, message, list.voids, FLAT, forgivesGroups ? { effect: undefined } : {});
    }
    for (const [index, handler] of handlers.entries())
      this.readHandler(list, asFields(handler), [...path, "hooks", index], group, path);
  }

  private readItem(list: EventList, value: unknown, path: JsonPath): void {
    const item = asFields(value);
    if (Array.isArray(item.hooks)) this.readGroup(list, item, item.hooks, path);
    else if (list.shape === "groups") {
      const isBare = item.hooks === undefined && ("command" in item || "type" in item);
      const message = isBare
        ? "This handler stands outside a matcher group"
        : 'A matcher group needs a list under "hooks"';
      const isSkipped = this.dialect.nullable && isFields(value) && item.hooks === undefined;
      this.fault(path, message, list.voids && !isSkipped, GROUPED);
    } else {
      const { matcher, ...handler } = item;
      this.readHandler(list, handler, path, { matcher }, path);
    }
  }

  /** What keeps the host from taking a handler, if anything. */
  private faultIn(handler: Fields): { path: JsonPath; message: string; help: string } | undefined {
    const { facts, handlers, typeIsOptional } = this.dialect;
    const { type = typeIsOptional ? "command" : undefined } = handler;
    const schema = typeof type === "string" && Object.hasOwn(handlers, type) && handlers[type];
    if (!schema) {
      const message =
        type === undefined
          ? 'This handler has no "type"'
          : `${facts.label} has no handler type ${JSON.stringify(type)}`;
      return {
        path: ["type"],
        message,
        help: `Set "type" to one of ${facts.handlers.join(", ")}.`,
      };
    }
    const issue = schema.safeParse(handler).error?.issues[0];
    return (
      issue && {
        ...describeIssue(issue, handler),
        help: `${facts.label} rejects the handler as it is. Mend this field.`,
      }
    );
  }

  private matcherOf(text: string | undefined, on: string, fact?: EventFact): ParsedMatcher {
    if (
      text === undefined ||
      (fact && !fact.matcher) ||
      (!this.dialect.hasNoWildcard && (text === "" || text === "*"))
    )
      return {};
    const parsed = this.matchers.get(`${on} ${text}`) ?? this.dialect.readMatcher(text, fact);
    this.matchers.set(`${on} ${text}`, parsed);
    return parsed;
  }

  private hookOf({ on, fact }: EventList, handler: Fields, group: Fields, text?: string): HostHook {
    const { facts, readHandler } = this.dialect;
    const { matcher, finding } = this.matcherOf(text, on, fact);
    const meaning = readHandler(handler, fact, { group, matcher: text });
    const { action, extras } = meaning;
    const empty = action.type === "command" && !action.command.trim() ? emptyCommand : undefined;
    const findings = [
      fact ? finding : unknownEvent(facts, on),
      empty,
      ...(meaning.findings ?? []),
    ].filter((each) => each !== undefined);
    const groupExtras = omit(group, ["matcher", "hooks"]);
    return {
      protocol: facts.id,
      on,
      matcher,
      ...meaning,
      name: meaning.name || nameFor(action),
      findings: findings[0] && findings,
      extras:
        extras?.handler || extras?.spelling || groupExtras
          ? { ...extras, group: groupExtras }
          : undefined,
    };
  }

  private readHandler(
    list: EventList,
    handler: Fields,
    path: JsonPath,
    group: Fields,
    groupPath: JsonPath,
  ): void {
    const { at } = this.document;
    const matcher = this.dialect.nullable ? (group.matcher ?? undefined) : group.matcher;
    const matcherPath = [...groupPath, "matcher"];
    if (matcher !== undefined && typeof matcher !== "string") {
      this.fault(
        matcherPath,
        '"matcher" must be a string',
        list.voids,
        'Write several tools as "a|b".',
      );
      return;
    }
    const fault = this.faultIn(handler);
    if (fault) {
      this.fault([...path, ...fault.path], fault.message, list.voids, fault.help);
      return;
    }
    const hook = this.hookOf(list, handler, group, matcher);
    const entry = { on: list.on, matcher, handler, group: hook.extras?.group };
    this.handlers.push({
      hook,
      entry,
      source: at(path),
      path,
      eventPath: groupPath.slice(0, -1),
      matcherPath,
      at,
    });
  }
}

/** Reads the events in `map`, which stands at `base`. */
export function readEvents(
  document: Document,
  map: Fields,
  base: string[],
  dialect: Dialect,
): ParsedFile {
  const reader = new MapReader(document, dialect);
  for (const [on, items] of Object.entries(map))
    if (!dialect.settings?.includes(on)) reader.readEvent(on, items, [...base, on]);
  return { handlers: reader.handlers, faults: reader.faults };
}

/** Reads a file whose map of events is at `base`. */
export function readHookMap(document: Document, base: string[], dialect: Dialect): ParsedFile {
  const { facts } = dialect;
  const faults = syntaxFaults(document, facts, base);
  const fault = (path: JsonPath, message: string, voidsFile: boolean): void => {
    const help = 'The shape is {"hooks": {"Event": […]}}.';
    faults.push(unreadable(message, help, document.at(path, "key"), voidsFile));
  };
  const parent = base.slice(0, -1).reduce((value, step) => asFields(value)[step], document.value);
  const map = asFields(parent)[base.at(-1) ?? ""];
  const stray = Object.entries(asFields(parent)).find(
    ([key, value]) => typeof value === "object" && spelledRight(facts, key),
  )?.[0];
  const misspelt =
    map === undefined && Object.keys(asFields(parent)).find((key) => /^hooks?$/i.test(key));
  if (!isFields(parent)) fault([], "The file must hold an object", true);
  else if (stray)
    fault([stray], `"${stray}" stands outside "hooks", where ${facts.label} does not look`, false);
  else if (misspelt)
    fault([misspelt], `${facts.label} looks for "hooks", not "${misspelt}"`, false);
  else if (map !== undefined && !isFields(map))
    fault(base, '"hooks" must be an object with a key for each event', true);
  const parsed = readEvents(document, asFields(map), base, dialect);
  return { handlers: parsed.handlers, faults: [...faults, ...parsed.faults] };
}

/** The events that differ from `key` at most in case and in `_` or `-`. */
export function spellings({ events }: Facts, key: string): string[] {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  return events.flatMap((fact) => (plain(fact.key) === plain(key) ? fact.key : []));
}

const spelledRight = (facts: Facts, key: string): boolean => spellings(facts, key).length > 0;

/** The entry for a hook whose handler has these fields, with the hook's extras put back. */
export function mapEntry({ on, matcher, extras }: HostHook, handler: Fields): Entry {
  const spelled = Object.entries(compact(handler)).map(([field, value]) => [
    extras?.spelling?.[field] ?? field,
    value,
  ]);
  return compact({
    on,
    matcher: matcher?.text || undefined,
    handler: { ...Object.fromEntries(spelled), ...extras?.handler },
    group: extras?.group,
  });
}
