import type { Adapter, FoundHandler } from "../adapters/adapter.ts";
import type { EventFact, Facts } from "../adapters/facts.ts";
import type { Finding, ruleCodes } from "../ir/finding.ts";
import type { Filter, HostHook } from "../ir/hook.ts";
import type { Fields, JsonPath } from "../ir/json.ts";
import type { Position } from "../ir/source.ts";
import type { Script } from "../translate/read/scripts/code.ts";

/** An edit to a JSON file: a new value, or a new name for a key. */
export type Fix = { path: JsonPath; value: unknown } | { path: JsonPath; key: string };

/**
 * A finding, less what the linter fills in. An error means that the hook does not work as written.
 * `source` is by default the handler's place, and `fix` is only for where the author's intent is
 * certain.
 */
export type RuleFinding = Pick<Finding, "severity" | "message" | "help" | "source"> & { fix?: Fix };

/** One hook, with what rules need to know of it. */
export interface Subject extends FoundHandler {
  adapter: Adapter;
  facts: Facts;
  fact?: EventFact;
  filter: Filter;
  file: string;
  isInManifest?: boolean;
  /** Every host that gets it runs it through the bridge. */
  isBridged?: boolean;
  knowsPowerShell?: boolean;
  /** The command for a POSIX shell, or nothing for other handlers, `args` and PowerShell. */
  command: string;
  /** The key that holds the command. */
  commandKey: string;
  scripts: Script[];
  /** The command and its scripts' code. */
  code: string;
  /** The place of one of the handler's fields. */
  field(name: string): Position;
  matcherSource: Position;
  /**
   * The same hook in another hand-written entry that its host runs, or that a host runs beside it.
   */
  twins(): { source: Position; host: Facts }[];
  /** The file of a later scope that replaces the hooks of this event. */
  overriddenBy?: string;
  /** Absent when the files around the config are not at hand. */
  disk?: {
    exists(path: string): boolean;
    isExecutable(path: string): boolean;
    isWindows?: boolean;
  };
}

/** A project: JSON files as objects, others as text. */
export type Example = Record<string, Fields | string>;

export interface Rule {
  code: (typeof ruleCodes)[number];
  /** It is applied only when this system is asked for. */
  os?: "windows";
  summary: string;
  explanation: string;
  bad: Example;
  good: Example;
  /** A rule without it only explains a fault that readers find. */
  checkHook?(subject: Subject): RuleFinding[] | RuleFinding | undefined | false;
}

/** Examples have one handler. */
export const claudeExample = (
  event: string,
  matcher: string | undefined,
  handler: Fields,
): Example => ({
  ".claude/settings.json": {
    hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: "guard", ...handler }] }] },
  },
});

export const codexExample = (...given: Parameters<typeof claudeExample>): Example => ({
  ".codex/hooks.json": Object.values(claudeExample(...given))[0] ?? {},
});

/** What says that a hook's host never runs it, for this cause. */
export const inertFor = ({ findings = [] }: HostHook, cause: string): RuleFinding[] =>
  findings.flatMap(({ effect, code, message, help }) =>
    effect === "inert" && code === cause ? { severity: "error", message, help } : [],
  );
