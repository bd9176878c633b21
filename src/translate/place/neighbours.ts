// What other files mean for a hook: those of other scopes, and those of another host that the target loads too.

import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { eventFact } from "../../adapters/facts.ts";
import { adapterOf, adapters } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import type { Destination, Hook, Scope } from "../../ir/hook.ts";
import { InputError, type Project } from "../../ir/source.ts";
import { readOnce } from "../read/readings.ts";
import { unwrap } from "../read/unwrap.ts";
import { identityOf } from "../store/identity.ts";
import { recordsOf } from "../store/ledger.ts";
import type { PendingFiles } from "../write/pending-files.ts";
import type { Placement } from "./place.ts";
import { lossSeverity, type Note } from "./route.ts";

/** A neighbour that cannot be read is no reason to stop. */
function handlersIn(adapter: Adapter, path: string, project: Project): FoundHandler[] {
  try {
    return readOnce(adapter, { path, text: project(path) ?? "{}" }, project).handlers;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The hosts that load this host's file in this scope. */
export const guestsOf = ({ facts }: Adapter, destination: Destination): Adapter[] =>
  adapters.filter(({ facts: { alsoLoads } }) => alsoLoads?.host === facts.id && alsoLoads.scopes.some((scope) => scope === destination));

/** The variables of those that have their own copy of an owner's hooks. */
export const guestsWithCopies = (adapter: Adapter, destination: Destination, owner: string, draft: PendingFiles): string[] =>
  guestsOf(adapter, destination).flatMap(
    (guest) =>
      (recordsOf(draft.read, destination, mainFile(guest, destination), owner).length > 0 && guest.facts.alsoLoads?.variable) || [],
  );

export function runsTwice(
  { facts: { alsoLoads, label }, skipsFile }: Adapter,
  destination: Destination,
  draft: PendingFiles,
): (hook: Hook) => Note[] {
  const host = alsoLoads && adapterOf(alsoLoads.host);
  const path = host && alsoLoads.scopes.some((scope) => scope === destination) && mainFile(host, destination);
  if (!host || !path) return () => [];
  const isRewritten = draft.read(path) !== draft.original(path);
  const handlers = handlersIn(host, path, isRewritten ? draft.read : draft.original);
  if (skipsFile?.(handlers)) return () => [];
  const handWritten = unwrap(handlers, path, draft.read).filter(({ owner }) => !owner);
  const originals = new Set(handWritten.flatMap(({ found: { hook } }) => (alsoLoads.events.includes(hook.on) ? hook : [])));
  let identities: Set<string> | undefined;
  const note: Note = {
    code: "runs-twice",
    severity: "warning",
    message: `${label} also runs the original in ${path}, so this hook runs twice. ${alsoLoads.beware}`,
    help: "Run hookport init, then hookport generate: entries that hookport owns run once on each host.",
  };
  const notes = [note];
  return (hook) => {
    if (originals.has(hook)) return notes;
    identities ??= new Set([...originals].map(identityOf));
    return identities.size > 0 && identities.has(identityOf(hook)) ? notes : [];
  };
}

/** The events that have hooks in the scopes before and after this one, each with its file. Nothing else is taken from them. */
export function overlaps(adapter: Adapter, destination: Destination, project: Project): Record<"earlier" | "later", Map<string, string>> {
  const { facts } = adapter;
  const { earlier = [], later = [] } = (destination !== "plugin" && adapter.replacingScopes?.(destination)) || {};
  const eventsIn = (among: Scope[]): Map<string, string> => {
    const paths = among.flatMap((scope) => facts.files[scope] ?? []);
    return new Map(paths.flatMap((path) => handlersIn(adapter, path, project).map(({ entry }): [string, string] => [entry.on, path])));
  };
  return { earlier: eventsIn(earlier), later: eventsIn(later) };
}

export function overridden(adapter: Adapter, destination: Destination, draft: PendingFiles): (hook: Hook, placement: Placement) => Note[] {
  const { facts } = adapter;
  if (!adapter.replacingScopes) return () => [];
  const { earlier, later } = overlaps(adapter, destination, draft.read);
  const help = "Keep all the hooks of an event in one scope.";
  const always: Note = {
    code: "scope-overrides",
    severity: "info",
    message: `On ${facts.label}, a later scope's hooks on an event replace an earlier scope's`,
    help,
    general: true,
  };
  return (hook, { direct, routes = [] }) =>
    [...(direct ? [{ on: direct.on, key: direct.key }] : []), ...routes.map(({ fact, key }) => ({ on: fact.key, key }))].flatMap(
      ({ on, key = on }): Note[] => {
        const severity = lossSeverity(hook, eventFact(facts, on));
        const [off, by] = [earlier.get(key), later.get(key)];
        return [
          ...(off
            ? [{ code: always.code, severity, message: `On ${facts.label} this switches off the ${key} hooks in ${off}`, help }]
            : []),
          by ? { code: always.code, severity, message: `On ${facts.label} the ${key} hooks in ${by} switch this one off`, help } : always,
        ];
      },
    );
}
