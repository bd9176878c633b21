import * as z from "zod/mini";
import type { Document } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { asFields, isFields, omit } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert, unportable } from "../../ir/finding.ts";
import type { Action, HostHook, Matcher } from "../../ir/hook.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import { InputError, type SourceFile } from "../../ir/source.ts";
import type { FoundHandler, ParsedFile } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { syntaxFaults, unreadable } from "../shared/faults.ts";
import { spellings } from "../shared/hook-map.ts";
import { patternMatcher } from "../shared/matchers.ts";
import { nameFor } from "../shared/names.ts";
import { type Definition, definitionsIn } from "./definitions.ts";
import { facts } from "./facts.ts";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const schema = z
  .object({
    name: text,
    on: z.array(z.string()).check(z.minLength(1)),
    command: text,
    prompt: text,
    blocking: flag,
    json_output: flag,
    timeout_seconds: z.optional(z.number().check(z.positive())),
  })
  .check(
    z.refine(
      ({ command, prompt }) => (command === undefined) !== (prompt === undefined),
      'a definition with either "command" or "prompt"',
    ),
  );

export function readMatcher(text: string): Matcher {
  const names = text.split("|").map((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/^startup$/, "spawn"),
  );
  return /^[\w| -]+$/.test(text)
    ? { text: names.join("|"), names }
    : patternMatcher(text, text, "i");
}

/** AFK has events that its documentation does not name, so an unknown key may well work there. */
function unknownKey(key: string): Finding {
  const [meant] = spellings(facts, key).filter((known) => /^[A-Z]/.test(known));
  if (meant)
    return inert(
      "unknown-event",
      `AFK's event keys are case-sensitive, so "${key}" never fires`,
      `Did you mean "${meant}"?`,
    );
  return unportable(
    "event-unmapped",
    `AFK does not document what "${key}" means`,
    `Say which event it is, as in --map stop=${key}.`,
  );
}

const unknownQualifier: Finding = unportable(
  "filter-not-carried",
  "AFK does not document the qualifiers of this event",
  "Use the bare event, and make the test in the script.",
);

function findingsOf(event: string, isQualified: boolean): Finding[] | undefined {
  const fact = eventFact(facts, event);
  if (!fact) return [unknownKey(event)];
  return isQualified && !fact.matcher ? [unknownQualifier] : undefined;
}

/** One hook for each event, however many qualifiers of it the definition lists. */
function handlersOf(
  { fields, path, form, matcher }: Definition,
  document: Document,
): FoundHandler[] {
  const {
    on,
    name,
    command,
    prompt = "",
    blocking,
    json_output,
    timeout_seconds,
  } = fields as z.infer<typeof schema>;
  const action: Action =
    command === undefined ? { type: "prompt", prompt } : { type: "command", command };
  const events = new Map<string, (string | undefined)[]>();
  for (const [event = "", ...rest] of on.map((key) => key.split(":")))
    events.set(event, [...(events.get(event) ?? []), rest.join(":") || undefined]);
  const extras = omit(fields as Fields, [
    "on",
    "command",
    "prompt",
    "blocking",
    "json_output",
    "timeout_seconds",
  ]);
  return [...events].map(([event, given]): FoundHandler => {
    const names = given.includes(undefined) ? undefined : (given as string[]);
    const hook: HostHook = {
      name: name || nameFor(action),
      protocol: facts.id,
      on: event,
      matcher:
        matcher === undefined ? names && { text: names.join("|"), names } : readMatcher(matcher),
      action,
      timeout: timeout_seconds,
      background: blocking === false || undefined,
      jsonOutput: json_output || undefined,
      findings: findingsOf(event, names !== undefined),
      extras: extras && { handler: extras },
    };
    const entry = {
      on: event,
      matcher: hook.matcher?.text,
      handler: omit(fields as Fields, ["on"]) ?? {},
    };
    const keyPath =
      form === "list"
        ? [...path, "on", on.findIndex((key) => key.split(":")[0] === event)]
        : undefined;
    return {
      hook,
      entry,
      source: document.at(path),
      path,
      eventPath: keyPath,
      matcherPath: keyPath,
      at: document.at,
    };
  });
}

export function read(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  if (!isFields(document.value)) {
    const message = Array.isArray(document.value)
      ? 'A list of {event, script} is the format of another tool called "afk"'
      : "The file must hold an object";
    throw new InputError(
      message,
      'AFK\'s shape is {"hooks": [{"on": ["Event"], "command": "…"}]}.',
      document.at([]),
    );
  }
  const parsed: ParsedFile = { handlers: [], faults: syntaxFaults(document, facts, []) };
  const fault = (path: JsonPath, message: string): void => {
    const help = 'A definition is {"on": ["Event:qualifier"], "command": "…"}.';
    parsed.faults.push(unreadable(message, help, document.at(path)));
  };
  if (typeof (asFields(document.value).hooks ?? []) !== "object")
    fault(["hooks"], '"hooks" must be a list');
  for (const definition of definitionsIn(document.value)) {
    const issue = schema.safeParse(definition.fields).error?.issues[0];
    const problem = issue && describeIssue(issue, definition.fields);
    if (problem) fault([...definition.path, ...problem.path], problem.message);
    else parsed.handlers.push(...handlersOf(definition, document));
  }
  return parsed;
}
