// Hooks that were ported by hand to several hosts. One script is one hook, which each host runs as
// it did. Different scripts for one purpose stay apart, so that no host gets two.

import { posix } from "node:path";
import { nameFor, workerOf } from "../../adapters/shared/names.ts";
import { hasSharedFields } from "../../adapters/shared/spelling.ts";
import { distinct, groupBy, memo } from "../../formats/collections.ts";
import { pathWords } from "../../formats/shell/path-words.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import type { Hook } from "../../ir/hook.ts";
import { isScript } from "../../ir/hook.ts";
import { withoutPrefix } from "../store/prefix.ts";

/** The versions of one hook, each from another host. The first is the one that new hosts get. */
export interface Ports {
  hooks: [Hook, ...Hook[]];
  /** The hosts that do its work with another hook, and so must not get it. */
  barred: string[];
  /** It is for its own hosts alone, since new hosts get this other hook. */
  yieldsTo?: Hook;
}

const TO_ROOT =
  /^cd "?\$(\{?\w+_PROJECT_DIR[^\s/"]*|\(git rev-parse --show-toplevel\))"? *(&&|;) */;

/**
 * The same for two hooks that run one script or program, wherever they start and whatever they
 * pass.
 */
export const programOf = memo(({ action, run }: Hook): string => {
  if (action.type !== "command") return JSON.stringify(action);
  const line = withoutPrefix(commandLine(action));
  const command = line.replace(TO_ROOT, "");
  const script = pathWords(command).find(({ role }) => role !== "argument");
  if (script)
    return script.from === "cwd"
      ? posix.join((command === line && run.cwd) || ".", script.path)
      : script.path;
  return workerOf(command) ? nameFor(action) : command;
});

const eventKind = ({ event }: Hook): string =>
  typeof event === "string" ? event : JSON.stringify(event);

function selectedBy({ filter }: Hook): string[] {
  const { tools = [], mcp, causes = [], agents = [] } = filter;
  return hasSharedFields(filter)
    ? [...tools, ...(mcp ? ["mcp"] : []), ...causes, ...agents]
    : ["*"];
}

/** Whether one firing can meet both filters. */
export function overlap(a: Hook, b: Hook): boolean {
  if (eventKind(a) !== eventKind(b)) return false;
  const [first, second] = [selectedBy(a), selectedBy(b)];
  return [...first, ...second].includes("*") || first.some((each) => second.includes(each));
}

const hostsOf = ({ hooks }: Ports): string[] => hooks.map(({ protocol }) => protocol);

/** Pairs one script's hooks up: first those that are most alike, then any that are left. */
function joinScript(hooks: Hook[]): Ports[] {
  const tests: ((a: Hook, b: Hook) => boolean)[] = [
    (a, b) => overlap(a, b) && JSON.stringify(a.action) === JSON.stringify(b.action),
    overlap,
    () => true,
  ];
  const joined: Ports[] = [];
  for (const [host, own] of groupBy(hooks, ({ protocol }) => protocol)) {
    const left = new Set<Hook>(own);
    for (const isAlike of joined.length > 0 ? tests : []) {
      for (const hook of left) {
        const ports = joined.find(
          (each) => !hostsOf(each).includes(host) && isAlike(each.hooks[0], hook),
        );
        if (ports?.hooks.push(hook)) left.delete(hook);
      }
    }
    for (const hook of left) joined.push({ hooks: [hook], barred: [] });
  }
  return joined;
}

/**
 * Finds a hook's possible rivals without trying every pair, since most hooks are of a few kinds.
 */
class Field {
  private readonly kinds = new Map<string, Ports>();
  private readonly byProgram = new Map<string, Ports[]>();

  add(ports: Ports): void {
    const kind = JSON.stringify(ports.hooks.map((hook) => [hook.protocol, selectedBy(hook)]));
    const program = programOf(ports.hooks[0]);
    this.kinds.set(kind, this.kinds.get(kind) ?? ports);
    if (!this.byProgram.get(program)?.push(ports)) this.byProgram.set(program, [ports]);
  }

  /** Their hooks for the same calls as the first of `ports`, each with whether it is the first. */
  rivalsOf(ports: Ports): { hook: Hook; isFirst: boolean }[] {
    const [base] = ports.hooks;
    const sharesAHost = (other: Ports): boolean =>
      hostsOf(other).some((host) => hostsOf(ports).includes(host));
    // A host with both has two scripts on purpose. But one script is never to run twice.
    const rivals = [
      ...[...this.kinds.values()].filter((other) => !sharesAHost(other)),
      ...(this.byProgram.get(programOf(base)) ?? []).slice(0, 100),
    ];
    return rivals
      .flatMap(({ hooks }) => hooks.map((hook, place) => ({ hook, isFirst: place === 0 })))
      .filter(({ hook }) => !hostsOf(ports).includes(hook.protocol) && overlap(base, hook));
  }
}

/** For the hooks of one event. Earlier hosts go first, and scripts before modules. */
function keepApart(all: Ports[]): void {
  const isModule = ({ hooks: [{ action }] }: Ports): number => Number(action.type === "module");
  const present = new Field();
  const spreading = new Field();
  for (const ports of all) present.add(ports);
  for (const ports of all.toSorted((a, b) => isModule(a) - isModule(b))) {
    ports.barred = distinct(present.rivalsOf(ports).map(({ hook }) => hook.protocol));
    ports.yieldsTo = spreading.rivalsOf(ports).find(({ isFirst }) => isFirst)?.hook;
    if (!ports.yieldsTo) spreading.add(ports);
  }
}

/** In the order of their first hooks. */
export function joinPorts(hooks: Hook[]): Ports[] {
  const alone = (hook: Hook): Ports => ({ hooks: [hook], barred: [] });
  if (distinct(hooks.map(({ protocol }) => protocol)).length === 1) return hooks.map(alone);
  const canJoin = ({ action, run }: Hook): boolean => action.type !== "module" && !run.disabled;
  const joined = [
    ...groupBy(hooks.filter(canJoin), (hook) => `${eventKind(hook)} ${programOf(hook)}`).values(),
  ];
  const all = [...joined.flatMap(joinScript), ...hooks.filter((hook) => !canJoin(hook)).map(alone)];
  const places = new Map(hooks.map((hook, index) => [hook, index]));
  all.sort((a, b) => (places.get(a.hooks[0]) ?? 0) - (places.get(b.hooks[0]) ?? 0));
  const live = all.filter(({ hooks: [{ action, run }] }) => isScript(action) && !run.disabled);
  for (const onEvent of groupBy(live, ({ hooks: [base] }) => eventKind(base)).values())
    keepApart(onEvent);
  return all;
}
