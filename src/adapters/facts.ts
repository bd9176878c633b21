import { memo } from "../formats/collections.ts";
import type { Document } from "../formats/document.ts";
import type { EventName } from "../ir/event.ts";
import type { Action, Destination, Hook, RunOptions, Scope } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { Outcome, ToolInput, ToolKind } from "../ir/tool.ts";
import type { Effect } from "../ir/verdict.ts";

export interface EventFact {
  /** The host's name for the event. */
  key: string;
  /** Absent when no other host has it. */
  event?: EventName;
  /** What a matcher is tested against. Absent when matchers are ignored. */
  matcher?: "tool" | "cause" | "agent";
  /** A matcher here is tested against this one word. */
  subject?: string;
  /** The host's names for the event's causes, each with its shared name. */
  causes?: Record<string, string>;
  /** The tool results after which it fires. */
  outcomes?: Outcome[];
  can: Effect[];
  /**
   * The characters of context that it takes from one entry, where the protocol has no other way in
   * for more.
   */
  contextLimit?: number;
  /** The default and the largest timeout in seconds, where they are not the host's usual ones. */
  timeout?: number;
  maxTimeout?: number;
  /** Handler types that the event skips. */
  skips?: Action["type"][];

  /** The folder that its hooks start in, where that is not the host's usual one. */
  folder?: Facts["process"]["folder"];
  /** What a hook from another host finds different here. */
  caveat?: string;
  /** A difference that most hooks from other hosts would notice here, and so a loss. */
  loss?: string;
  /** What a hook that was written for this event finds different on other hosts. */
  lossElsewhere?: string;
  /**
   * `source`: other hosts' hooks are never put on it. `target`: only hookport's bridge offers it.
   */
  role?: "source" | "target";
  /** It is the event for MCP tools alone, or for all others. */
  serves?: "mcp" | "others";
  /** It cannot give context, so the bridge keeps that for the entry on this other event. */
  defers?: string;
  /**
   * `guessed`: the key is not documented. `unknown`: the key stands in for one that the user must
   * give.
   */
  naming?: "guessed" | "unknown";
}

export interface ToolFact {
  name: string;
  kind: ToolKind;
  /** Other names by which matchers select it. */
  aliases?: string[];
  /** The host's name for each shared argument. */
  fields: Partial<Record<keyof ToolInput, string>>;
  /** Arguments that the host lets no hook change. */
  fixed?: (keyof ToolInput)[];
  /** Another kind of call that it is used for. */
  also?: ToolKind;
  /** Arguments that the host always sends. */
  defaults?: Fields;
  /**
   * A special case of its kind, so other hosts' calls are not shown as this tool. The calls of a
   * `rare` one differ so much that `tools` in a manifest does not select it.
   */
  special?: true | "rare";
  /** The host's second shell tool, which Windows has beside the first or in its place. */
  isPowerShell?: boolean;
  /** How a model can get past a guard on this tool. */
  caveat?: string;
}

/** `bash` is Git Bash. */
export type WindowsShell = "bash" | "powershell" | "cmd";

/** All that hookport knows about a host, apart from the syntax of its files and replies. */
export interface Facts<Id extends string = string> {
  id: Id;
  label: string;
  evidence: { version: string; checked: "real binary" | "documents" };
  /** The files that the host loads. hookport writes to the first of each scope. */
  files: Partial<Record<Scope, string[]>>;
  /** Project folders, searched in depth, in which files with this name can hold hooks too. */
  folders?: Record<string, RegExp>;
  /** The variable that moves the host's user folder, or the folder that it is `below`. */
  home?: { folder: string; variable: string; below?: string };
  /**
   * The host also runs these events from another host's files. Only its own hooks see `variable`.
   */
  alsoLoads?: { host: string; scopes: Scope[]; events: string[]; variable: string; beware: string };
  /** Why no hook that is bridged to or from it can be vouched for. */
  unverified?: string;
  events: EventFact[];
  tools: ToolFact[];
  /** The one among them that does nothing but delete a file. */
  deleteTool?: string;
  /** Tools that no other host has. */
  ownTools: string[];
  /** Tools of older versions, which matchers still name. */
  retiredTools?: string[];
  mcp: {
    prefix: string;
    /** Empty where names do not tell the server. */
    separator: string;
    /** The marks in a name that become `_`. */
    replaced?: RegExp;
    /** Matches the longer name of a plugin's server in a matcher, and captures the server's own. */
    pluginServer?: RegExp;
    /** The one tool through which most MCP calls go. */
    gateway?: string;
  };
  /** Loose syntax for which it drops a whole JSON file. */
  rejectedSyntax: Document["quirks"][number]["kind"][];
  generalAgent: string;
  handlers: Action["type"][];
  /** The keys that a handler may have. */
  handlerKeys: string[];
  /** What its entries can express, beyond event, matcher, command and timeout. */
  fields: (
    | "args"
    | "condition"
    | "cwd"
    | "env"
    | "failClosed"
    | "rounds"
    | "sequential"
    | "shell"
    | "windows"
  )[];
  /** The default timeout in seconds, and that of handler types that have their own. */
  timeout: number;
  timeouts?: Partial<Record<Action["type"], number>>;
  /**
   * How it reads a model's answer to a prompt handler, and the fields that bring that closest to
   * other hosts.
   */
  prompts?: { reading: string; fields?: Fields };
  /** It runs an event's hooks one after another, and the first block skips the rest. */
  sequential?: boolean;
  /** Whether the host can run a handler in the background, and whether it is timed there. */
  background?: "timed" | "untimed";
  /**
   * How often stop hooks can send the agent back: in one turn, or in a row with no tool use
   * between.
   */
  stopRounds?: { cap: number; counted: "in a turn" | "in a row" };
  /** The bridge can tell whether the agent has used a tool since it was sent back. */
  showsWork?: boolean;
  /** A stop hook's reason comes back as a prompt, and fires the prompt hooks. */
  stopEchoes?: boolean;
  process: {
    shell: string[];
    /** On macOS, where that is another. */
    macShell?: string[];
    /** It takes the login shell of the user's account instead, if that is one of these. */
    accountShells?: string[];
    windows: {
      /** The first of these that is installed. */
      shells: WindowsShell[];
      /** The same for the agent's own commands, where that differs. */
      agentShells?: WindowsShell[];
      /** The variables, beside a plugin's root, that it makes work as `${NAME}` in PowerShell. */
      variables?: string[];
      /** It sees a script's exit 2, which PowerShell by itself turns into 1. */
      keepsStatus?: boolean;
    };
    /**
     * Hooks may start in a subfolder of the project: where the agent now is, or where the host was
     * launched.
     */
    cwdMayBeSubfolder?: "agent" | "launch";
    /** The folder that hooks start in, where it is not the project. */
    folder?: Partial<Record<Destination, string>>;
    /**
     * It pastes these variables into a command, already quoted, where they stand without braces.
     */
    inlinesVariables?: string[];
    /** Those of `variables` that it only fills into a command's text, and does not set. */
    placeholders?: string[];
    /** Milliseconds that a hook must live on after writing, lest its answer be lost. */
    exitDelayMs?: number;
    /** Scripts can open `/dev/stdin` and `/dev/stderr`, which takes pipes rather than sockets. */
    pipes?: boolean;
    /**
     * Milliseconds that the host waits, after a script's exit, for output from its children.
     * Without it, until the timeout.
     */
    outputWaitMs?: number;
    /** The variables that the host sets for a hook. */
    variables: Record<
      string,
      "root" | "session" | "pluginRoot" | "pluginData" | { value: string; on?: string }
    >;
  };
  /** The step by which a user lets the host run new hooks. */
  trustStep?: string;
}

/** Causes that the host calls by their shared names. */
export const causes = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, name]));

const eventsByKey = memo(({ events }: Facts) => new Map(events.map((fact) => [fact.key, fact])));

export const eventFact = (facts: Facts, key: string): EventFact | undefined =>
  eventsByKey(facts).get(key);

export const namesOf = (tool: ToolFact): string[] => [tool.name, ...(tool.aliases ?? [])];

/** The host's name for a cause. */
export const causeName = (fact: EventFact, cause = ""): string =>
  Object.entries(fact.causes ?? {}).find(([, shared]) => shared === cause)?.[0] ?? cause;

/** The host's event for a shared name, or for one of its own. */
export const eventNamed = ({ events }: Facts, name: string): EventFact | undefined =>
  events.find(({ event, role }) => event === name && !role) ??
  events.find(({ key, role }) => key === name && role !== "target");

/** The name of the event whose payload a hook's script reads. `facts` are its protocol's. */
export function eventKeyOf({ event, native }: Hook, facts: Facts): string {
  if (native) return native.on;
  return typeof event === "string" ? (eventNamed(facts, event)?.key ?? event) : event.key;
}

export const eventOf = (hook: Hook, facts: Facts): EventFact | undefined =>
  eventFact(facts, eventKeyOf(hook, facts));

/** The seconds that a hook gets on this host and event. */
export function timeoutOn(
  facts: Facts,
  fact: EventFact | undefined,
  { type }: Action,
  { timeout, background }: RunOptions,
): number {
  if (background && facts.background === "untimed") return Number.POSITIVE_INFINITY;
  const wanted = timeout ?? facts.timeouts?.[type] ?? fact?.timeout ?? facts.timeout;
  return Math.min(wanted, fact?.maxTimeout ?? Number.POSITIVE_INFINITY);
}

/** The seconds that a hook gets on its own host. */
export const timeoutOf = (hook: Hook, facts: Facts): number =>
  timeoutOn(facts, eventOf(hook, facts), hook.action, hook.run);

export const variableFor = (facts: Facts, wanted: "root" | "pluginRoot"): string | undefined =>
  Object.entries(facts.process.variables).find(([, meaning]) => meaning === wanted)?.[0];

/** The host's usual shell tool and its PowerShell tool, if it has both. */
export function shellToolsOf({ tools }: Facts): [ToolFact, ToolFact] | undefined {
  const usual = tools.find(({ kind, special }) => kind === "shell" && !special);
  const second = tools.find(({ isPowerShell }) => isPowerShell);
  return usual && second && [usual, second];
}

/** The kinds of call that a tool makes. */
export const kindsOf = ({ kind, also }: ToolFact): ToolKind[] => (also ? [kind, also] : [kind]);

/** How often a stop hook may send the agent back on its own host. */
export const roundsOf = ({ rounds }: RunOptions, facts: Facts): number =>
  (rounds === undefined ? facts.stopRounds?.cap : rounds) ?? Number.POSITIVE_INFINITY;

/** The folder in which the host starts the hooks of an event, from the project's root. */
export const startFolder = (facts: Facts, on: string, destination: Destination): string =>
  eventFact(facts, on)?.folder?.[destination] ?? facts.process.folder?.[destination] ?? ".";

/** Whether the host spells a `-` in an MCP name as `_`. */
export const losesDashes = ({ mcp }: Facts): boolean =>
  mcp.replaced !== undefined && "-".search(mcp.replaced) === 0;

/**
 * Whether a hook runs for this cause: its own host reports it, or the hook's filter asks for it.
 */
export const runsForCause = ({ filter }: Hook, { causes }: EventFact, cause = ""): boolean =>
  !causes || [...Object.values(causes), ...(filter.causes ?? [])].includes(cause);

/** Whether a hook that was written for the event `from` runs on another host's event `to`. */
export function standsFor(to: EventFact, { event, outcomes }: EventFact): boolean {
  if (to.role === "source") return false;
  if (!outcomes) return event !== undefined && to.event === event;
  return to.outcomes?.some((outcome) => outcomes.includes(outcome)) ?? false;
}

/** Whether a hook waits for those before it. `facts` are its protocol's. */
export const runsInTurn = ({ sequential }: Pick<RunOptions, "sequential">, facts: Facts): boolean =>
  Boolean(sequential || facts.sequential);

/** The variable by which a hook can tell that this host runs it. */
export const markOf = ({ process: { variables } }: Facts): string | undefined =>
  Object.keys(variables).find((name) => typeof variables[name] === "object");

/** Whether the host makes `${NAME}` work in a command for PowerShell. */
export const fillsForPowerShell = ({ process }: Facts, name: string): boolean =>
  process.variables[name] === "pluginRoot" ||
  [...(process.windows.variables ?? []), ...(process.placeholders ?? [])].includes(name);

/** Whether the host's hooks get PowerShell on Windows, and it then misses their exit 2. */
export const losesStatus = ({ process: { windows } }: Facts): boolean =>
  windows.shells[0] === "powershell" && !windows.keepsStatus;

/** Whether a hook of this host needs bash on Windows, unless it has a command for it. */
export const needsWindowsCommand = ({ process, fields }: Facts): boolean =>
  fields.includes("windows") && !process.windows.shells.includes("powershell");
