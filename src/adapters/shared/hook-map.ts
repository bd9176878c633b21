// The layout that Claude Code introduced: { hooks: { Event: [{ matcher, hooks: [handler] }] } }.
import type * as z from "zod/mini";
import type { Caveat, Hook, Matcher } from "../../ir/hook.ts";
import { asFields, compact, type Fields, isFields, type JsonPath, omit } from "../../ir/json.ts";
import type { Entry, Fault, Listing, Reading } from "../adapter.ts";
import type { Document } from "../documents/document.ts";
import { type EventFact, eventFact, type Facts } from "../facts.ts";
import { nameFor, suggest } from "./names.ts";
import { describeIssue } from "./schema.ts";

export type HandlerMeaning = Omit<Hook, "name" | "protocol" | "on" | "matcher">;

export interface Dialect {
  facts: Facts;
  /** The schema of each handler type. */
  handlers: Record<string, z.ZodMiniType>;
  /** Called with a handler that has passed its schema. */
  readHandler(handler: Fields, fact: EventFact | undefined): HandlerMeaning;
  readMatcher(text: string): { matcher?: Matcher; caveat?: Caveat };
  /** Whether a bad entry under this event makes the host drop the whole file. */
  voidsFile(key: string): boolean;
  /** Syntax that makes the host drop the whole file. */
  rejects: Document["quirks"][number]["kind"][];
  /** The host reads a null matcher as none. */
  nullable?: boolean;
}

const SHAPE = 'The shape is {"hooks": {"Event": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}.';

const emptyCommand: Caveat = {
  effect: "inert",
  code: "handler-missing",
  message: "The command is empty",
  help: "Fill it in, or remove the handler.",
};

export function unknownEvent(facts: Facts, key: string): Caveat {
  const keys = facts.events.map((fact) => fact.key);
  const meant = suggest(key, keys);
  return {
    effect: "inert",
    code: "unknown-event",
    message: `${facts.label} has no event "${key}", so this hook never runs there`,
    help: meant ? `Did you mean "${meant}"?` : `Use one of ${keys.slice(0, 12).join(", ")}.`,
  };
}

/** Faults in the file's syntax. A key that stands twice among the hooks would hide some of them. */
export function syntaxFaults({ quirks }: Document, { facts, rejects }: Pick<Dialect, "facts" | "rejects">, base: JsonPath): Fault[] {
  return quirks.flatMap(({ kind, source, path = [] }): Fault[] => {
    const voidsFile = rejects.includes(kind);
    if (kind !== "duplicate key")
      return voidsFile ? [{ message: `${facts.label} does not accept a ${kind}`, help: "Remove it.", source, voidsFile }] : [];
    if (!base.every((step, index) => path[index] === step)) return [];
    return [
      {
        message: `The key "${path.at(-1)}" stands twice, so one of the two is lost`,
        help: "Merge them.",
        source,
        voidsFile,
        unreadable: true,
      },
    ];
  });
}

/** Reads the map of events at `base`. */
export function readHookMap(document: Document, base: string[], dialect: Dialect): Reading {
  const { facts } = dialect;
  const listings: Listing[] = [];
  const faults = syntaxFaults(document, dialect, base);
  const fault = (path: JsonPath, message: string, voidsFile: boolean, help = SHAPE): void => {
    faults.push({ message, help, source: document.at(path), unreadable: true, voidsFile });
  };

  const readGroup = (group: unknown, path: JsonPath, on: string): void => {
    const fact = eventFact(facts, on);
    const voids = fact !== undefined && dialect.voidsFile(on);
    const { matcher: given, hooks: handlers } = asFields(group);
    const text = dialect.nullable ? (given ?? undefined) : given;
    if (!Array.isArray(handlers)) {
      const isBare = handlers === undefined && isFields(group) && ("command" in group || "type" in group);
      const message = isBare ? "This handler stands outside a matcher group" : 'A matcher group needs a list under "hooks"';
      fault(path, message, voids && !(dialect.nullable && isFields(group) && handlers === undefined));
      return;
    }
    if (text !== undefined && typeof text !== "string") {
      fault([...path, "matcher"], '"matcher" must be a string', voids, 'Write the tools as "Edit|Write".');
      return;
    }
    const { matcher, caveat } = text && text !== "*" && (!fact || fact.matcher) ? dialect.readMatcher(text) : {};
    const groupExtras = omit(asFields(group), ["matcher", "hooks"]);
    for (const [index, value] of handlers.entries()) {
      const [here, handler] = [[...path, "hooks", index], asFields(value)];
      const schema = typeof handler.type === "string" && Object.hasOwn(dialect.handlers, handler.type) && dialect.handlers[handler.type];
      if (!schema) {
        const message =
          handler.type === undefined ? 'This handler has no "type"' : `${facts.label} has no handler type ${JSON.stringify(handler.type)}`;
        fault([...here, "type"], message, voids, `Set "type" to one of ${facts.handlers.join(", ")}.`);
        continue;
      }
      const issue = schema.safeParse(handler).error?.issues[0];
      if (issue) {
        const problem = describeIssue(issue, handler);
        fault([...here, ...problem.path], problem.message, voids, `${facts.label} rejects the handler as it is. Mend this field.`);
        continue;
      }
      const meaning = dialect.readHandler(handler, fact);
      const empty = meaning.action.type === "command" && !meaning.action.command.trim() ? emptyCommand : undefined;
      const caveats = [fact ? caveat : unknownEvent(facts, on), empty, ...(meaning.caveats ?? [])].filter((each) => each !== undefined);
      const extras = meaning.extras?.handler || groupExtras ? { handler: meaning.extras?.handler, group: groupExtras } : undefined;
      const hook = { name: nameFor(meaning.action), protocol: facts.id, on, matcher, ...meaning, caveats: caveats[0] && caveats, extras };
      listings.push({ hook, entry: { on, matcher: text, handler, group: groupExtras }, source: document.at(here), path: here });
    }
  };

  const parent = base.slice(0, -1).reduce((value, step) => asFields(value)[step], document.value);
  const map = asFields(parent)[base.at(-1) ?? ""];
  const stray = Object.keys(asFields(parent)).find((key) => eventFact(facts, key));
  if (!isFields(parent)) fault([], "The file must hold an object", true);
  else if (stray) fault([stray], `"${stray}" stands outside "hooks", where ${facts.label} does not look`, false);
  else if (map !== undefined && !isFields(map)) fault(base, '"hooks" must be an object with a key for each event', true);
  for (const [on, groups] of Object.entries(asFields(map))) {
    if (Array.isArray(groups)) for (const [index, group] of groups.entries()) readGroup(group, [...base, on, index], on);
    else if (eventFact(facts, on)) fault([...base, on], `"${on}" must be a list of matcher groups`, dialect.voidsFile(on));
    else if (!/^[_$/]|^(description|comment|state)$/.test(on)) fault([...base, on], `${facts.label} has no event "${on}"`, false);
  }
  return { listings, faults };
}

/** The entry for a hook whose handler has these fields, with the hook's extras put back. */
export function mapEntry({ on, matcher, extras }: Hook, handler: Fields): Entry {
  return compact({ on, matcher: matcher?.text, handler: { ...compact(handler), ...extras?.handler }, group: extras?.group });
}
