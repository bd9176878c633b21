import type * as z from "zod/mini";
import type { findingSchema } from "./schema.ts";

export type Grade = "native" | "bridged" | "approximate" | "dropped";
export type Finding = z.output<ReturnType<typeof findingSchema>>;
export type Severity = Finding["severity"];

/** Every code that a conversion can report, with what it means. */
export const codes = {
  "agent-type": "The matcher names subagent types, and each host has its own.",
  "allow-grants-nothing":
    "The target's hooks cannot skip its approval prompt, so `allow` counts as no objection.",
  "already-there": "The target already runs this hook, so no second copy is written.",
  "ask-becomes-block": "The target's hooks cannot ask the user, so `ask` blocks.",
  "background-differs": "A background hook is started or answered differently on the target.",
  "bridge-data-missing":
    "The entry calls the bridge, but its file in `.hookport/` is gone or damaged.",
  "cannot-block": "The hook runs on the target, but cannot stop what it stops on its source.",
  "cause-missing": "The matcher selects a cause of the event that the target never reports.",
  "context-lost": "The target does not pass this event's context to the model.",
  "dead-matcher":
    "The matcher or condition, or part of it, selects nothing on the hook's own host.",
  "entry-missing":
    "`.hookport/` has hooks for a host whose file lacks their entries, so they do not run there.",
  "entry-removed":
    "An entry from an earlier run is removed, because its source no longer yields it.",
  "env-not-carried":
    "A variable of the source file looks like a secret, or is private, so it is not copied.",
  "event-differs": "The event that stands in on the target fires at other times, or tells less.",
  "event-missing": "The target has no such event.",
  "event-unmapped":
    "The host does not publish its name for this event. Give it with `--map` or under `events` in hookport.yaml.",
  "field-not-carried": "A field that only the source knows has no effect on the target.",
  "file-not-loaded": "The source host would drop this file whole; hookport read it all the same.",
  "file-skipped": "A local or user file was not read, because no scope asked for it.",
  "filter-not-carried":
    "The hook's filter cannot be kept, so the hook is left out rather than widened.",
  "git-ignored":
    "Git ignores files in `.hookport/` that committed entries need, so in a clone the guards block every call.",
  "halt-weakened": "The target's hooks cannot end the turn on this event.",
  "hand-edit": "An entry that hookport wrote has been changed by hand.",
  "handler-missing":
    "The target has no handler of this type, and the bridge cannot stand in for it.",
  "hook-disabled": "The hook is switched off on its source, and stays off.",
  "hooks-off":
    "The target has hooks switched off, or does not load the file that holds them, so they do not run.",
  "host-differs": "The target behaves differently in a way that only some scripts notice.",
  "hosts-differ":
    "Hosts have different scripts for one event and tool. Each keeps its own, and other hosts get one of them.",
  "left-in-place": "The hook cannot be written in hookport.yaml, so it stays in its own file.",
  "linked-file":
    "A file to write or delete is a link that leads out of the project, or stands in hookport's own folder. Only `--accept` allows it.",
  "misses-powershell":
    "The guard is for the usual shell tool alone, and on Windows the agent's commands can be PowerShell.",
  "module-api": "A plugin callback uses an API that only its own host supplies.",
  "module-import": "A plugin imports something that cannot be found.",
  "module-state":
    "A plugin keeps state between callbacks, but on other hosts each call loads it anew.",
  "module-unresolved": "Part of a plugin cannot be understood without running it.",
  "no-local-file": "The target has no private per-project file for a local hook.",
  "no-run-bit": "A plugin was written on Windows, where its scripts cannot be given their run bit.",
  "no-target": "The hook is switched on, but `only` and `targets` leave no host for it.",
  "no-terminal":
    "All that the hook does is to write to a terminal, which hooks do not have, so it is not written.",
  "not-in-manifest":
    "A host's file has a hook that hookport.yaml does not, so the other hosts lack it. `init --merge` takes it in.",
  "option-unset":
    "An option of the plugin has no default, and other hosts cannot ask for it. Give it as a variable.",
  "other-owner":
    "Entries of another owner, or in a folder that a variable has moved, need a run of their own.",
  "outcome-missing": "The target does not report every kind of tool result that the source does.",
  "output-kept":
    "The target cannot replace this tool result, so the model sees the replacement beside it.",
  "part-not-carried": "A plugin has parts besides its hooks, which hookport does not convert.",
  "path-outside": "A file that a hook needs is not copied into the plugin or the user's folder.",
  "plugin-root": "The plugin's folder is a guess, or lies outside the project.",
  "port-by-hand":
    "The hook is written without the bridge, so its script must speak the target's protocol.",
  repaired: "`normalize` has put this into the form that the host reads.",
  "private-secret":
    "A hook of a private file holds what looks like a secret, so it is not copied into a shared one.",
  "reply-not-bridged":
    "The host calls this handler itself, and reads its reply by the target's rules.",
  "rewrite-becomes-block": "The target cannot change a call on this event, so a rewrite blocks.",
  "runs-twice":
    "The target also loads the file that the hook was written in, so the original runs beside its copy.",
  "scope-overrides":
    "The host lets one scope's hooks replace another's, where other hosts add them up.",
  "scope-widened": "A skill's or subagent's hook would run in the whole project.",
  "stale-copy": "The hook is a copy whose original has since been changed or deleted.",
  "taken-over":
    "A hand-written hook is now generated from hookport.yaml. `hookport remove` puts the original back.",
  "timeout-capped": "The target ends hooks on this event sooner than the source does.",
  "tool-missing":
    "The hook selects a tool that the target does not have or does not show to hooks.",
  "trust-lost":
    "The write moves somebody else's handler, and the host will skip it until it is trusted again.",
  "trust-needed": "The host skips new and changed hooks until the user trusts them.",
  "unknown-event": "The hook's own host has no event of this name, and ignores it.",
  unverified:
    "This rests on a fact that the host does not document, or that has not been seen on the real host.",
  "windows-only":
    "The hook runs in PowerShell on every system, and most Linux and macOS machines do not have that.",
} as const;

/** The rules of `lint`, which explain themselves. */
export const ruleCodes = [
  "file-dropped",
  "invalid-entry",
  "duplicate-key",
  "unknown-event",
  "unknown-key",
  "unsupported-handler",
  "dead-matcher",
  "ignored-matcher",
  "wide-matcher",
  "timeout-unit",
  "unset-variable",
  "relative-script",
  "unquoted-path",
  "missing-script",
  "bash-syntax",
  "dev-stdin",
  "no-terminal",
  "guard-cannot-block",
  "patch-slips-past",
  "fires-twice",
  "scope-overrides",
  "literal-secret",
  "needs-posix-shell",
  "exit-status-lost",
  "misses-powershell",
] as const;

export type Code = keyof typeof codes | (typeof ruleCodes)[number];

export const allCodes = [...new Set([...Object.keys(codes), ...ruleCodes])] as Code[];

type Maker = (code: Code, message: string, help: string) => Finding;

/** For what only some scripts would notice. */
export const note: Maker = (code, message, help) => ({ code, severity: "info", message, help });
export const warning: Maker = (code, message, help) => ({
  code,
  severity: "warning",
  message,
  help,
});

/** For a hook that never runs, even on its own host. */
export const inert: Maker = (...parts) => ({ ...warning(...parts), effect: "inert" });

/**
 * For a hook that runs only on its own host. It is reported as a warning if the hook could not
 * block.
 */
export const unportable: Maker = (code, message, help) => ({
  code,
  severity: "error",
  effect: "unportable",
  message,
  help,
});

export const isInert = ({ findings }: { findings?: Finding[] }): boolean =>
  findings?.some(({ effect }) => effect === "inert") ?? false;
