import type { Adapter, Fault, FoundHandler } from "../adapters/adapter.ts";
import type { EventFact, Facts } from "../adapters/facts.ts";
import type { ruleCodes, Severity } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import type { Fields, JsonPath } from "../ir/json.ts";
import type { Position } from "../ir/source.ts";
import type { Script } from "../translate/read/scripts/code.ts";

export interface Problem {
  /** An error means that the hook does not work as written. */
  severity: Severity;
  message: string;
  help: string;
  /** By default, the handler's place. */
  source?: Position;
  /** Only where the author's intent is certain. */
  fix?: { path: JsonPath; value: unknown } | { path: JsonPath; key: string };
}

/** One hook, with what rules need to know of it. */
export interface Subject extends FoundHandler {
  adapter: Adapter;
  facts: Facts;
  fact?: EventFact;
  file: string;
  /** The shell command, or nothing for other handlers and for commands with `args`. */
  command: string;
  /** The key that holds the command. */
  commandKey: string;
  scripts: Script[];
  /** The command and its scripts' code. */
  code: string;
  /** The place of one of the handler's fields. */
  field(name: string): Position;
  matcherSource: Position;
  /** The same hook in another hand-written entry that its host runs, or that a host runs beside it. */
  twins(): { hook: Hook; source: Position; host: Facts }[];
  /** The file of a later scope that replaces the hooks of this event. */
  overriddenBy?: string;
  /** Absent when the files around the config are not at hand. */
  disk?: { exists(path: string): boolean; isExecutable(path: string): boolean };
}

/** A project: JSON files as objects, others as text. */
export type Example = Record<string, Fields | string>;

export interface Rule {
  code: (typeof ruleCodes)[number];
  summary: string;
  explanation: string;
  bad: Example;
  good: Example;
  checkHook?(subject: Subject): Problem[] | Problem | undefined | false;
  checkFault?(fault: Fault, facts: Facts): Problem | undefined | false;
}

/** Examples have one handler. */
export const claudeExample = (event: string, matcher: string | undefined, handler: Fields): Example => ({
  ".claude/settings.json": { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: "guard", ...handler }] }] } },
});

export const codexExample = (...given: Parameters<typeof claudeExample>): Example => ({
  ".codex/hooks.json": Object.values(claudeExample(...given))[0] ?? {},
});

/** The caveats of a hook that its host never runs, for this cause. */
export const inertFor = ({ caveats = [] }: Hook, code: string): Problem[] =>
  caveats.flatMap((caveat) =>
    caveat.effect === "inert" && caveat.code === code ? { severity: "error", message: caveat.message, help: caveat.help } : [],
  );
