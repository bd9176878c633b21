// What the hooks that a target has already mean for a new one.

import type { Adapter } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { eventFact } from "../../adapters/facts.ts";
import { groupBy, memo } from "../../formats/collections.ts";
import type { Finding } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import type { Installation } from "../read/installations.ts";
import type { PresentHook, TargetState } from "../read/targets.ts";
import { identityOf } from "../store/identity.ts";
import { lossSeverity } from "./gaps.ts";
import type { Placement } from "./placement.ts";
import { dropped } from "./placement.ts";
import { aboutHost } from "./quirks.ts";

/**
 * Returns a function that places the hooks that need no new entry, because the target has them or
 * has moved on from them.
 */
export function alreadyPresent(
  { target, purpose }: Installation,
  present: PresentHook[],
  accept: readonly string[],
): (hook: Hook) => Placement | undefined {
  if (present.length === 0) return () => undefined;
  const { id, label } = target.facts;
  const live = present.filter(({ hook }) => !hook.run.disabled);
  // Another owner's copy counts only if it has the same origin: otherwise removing that owner would
  // remove this hook.
  const copies = groupBy(
    live,
    ({ hook, owner }) => `${owner ? hook.origin : ""}\n${identityOf(hook)}`,
  );
  const handWritten = new Set(present.filter(({ owner }) => !owner).map(({ hook }) => hook.origin));
  const findings = [
    note(
      "already-there",
      `${label} already has this hook, so it gets no second copy`,
      "Nothing to do.",
    ),
  ];
  const takesStale = purpose === "keep" || accept.includes("stale-copy");
  return (hook) => {
    const { origin, source } = hook;
    const holders =
      copies.get(`\n${identityOf(hook)}`) ?? copies.get(`${origin}\n${identityOf(hook)}`);
    if (holders) {
      // The faults of a source have been reported when it was read.
      const runs = holders.some(({ path, silenced }) => !silenced || path === source?.file);
      const { silenced } = holders[0];
      return runs || !silenced
        ? { grade: hook.protocol === id ? "native" : "bridged", findings }
        : dropped(silenced);
    }
    if (takesStale || hook.run.disabled || !handWritten.has(origin)) return undefined;
    const message = `This is a copy of a hook that has since been changed, switched off or deleted in ${origin}`;
    return dropped(
      warning(
        "stale-copy",
        message,
        `Convert from ${id} to refresh the copy, or pass --accept stale-copy to put it back.`,
      ),
    );
  };
}

export function runsTwice(
  { label, alsoLoads }: Facts,
  { borrowed }: TargetState,
): (hook: Hook) => Finding[] {
  if (!borrowed?.handlers.length) return () => [];
  const findings = [
    warning(
      "runs-twice",
      `${label} also runs the original in ${borrowed.path}, so this hook runs twice. ${alsoLoads?.beware}`,
      "Run hookport init, then hookport generate: entries that hookport owns run once on each host.",
    ),
  ];
  const places = new Set(borrowed.handlers.flatMap(({ source }) => source ?? []));
  const identitiesOf = memo(
    (handlers: typeof borrowed.handlers) => new Set(handlers.map(({ hook }) => identityOf(hook))),
  );
  // Most hooks were read from that very file, which is quicker to see than what they do.
  const isBorrowed = (hook: Hook): boolean =>
    (hook.source && places.has(hook.source)) ||
    identitiesOf(borrowed.handlers).has(identityOf(hook));
  return (hook) => (isBorrowed(hook) ? findings : []);
}

/**
 * The target's events that a placement has entries on, each with the key that stands in the file.
 */
export function eventsWritten(
  { direct, routes = [] }: Placement,
  facts: Facts,
): { fact?: EventFact; key: string }[] {
  if (direct) return [{ fact: eventFact(facts, direct.on), key: direct.key ?? direct.on }];
  return routes.map(({ fact, key = fact.key }) => ({ fact, key }));
}

/** For a host on which a later scope's hooks on an event replace an earlier scope's. */
export function scopeClashes(
  hook: Hook,
  placement: Placement,
  { facts, replacingScopes }: Adapter,
  { scopes }: TargetState,
): Finding[] {
  if (!replacingScopes) return [];
  const code = "scope-overrides";
  const help = "Keep all the hooks of an event in one scope.";
  const rule = aboutHost(
    note(
      code,
      `On ${facts.label}, a later scope's hooks on an event replace an earlier scope's`,
      help,
    ),
  );
  return eventsWritten(placement, facts).flatMap(({ fact, key }) => {
    const clash = (message: string): Finding => ({
      code,
      severity: lossSeverity(hook, fact),
      message: `On ${facts.label} ${message}`,
      help,
    });
    const earlier = scopes?.earlier.get(key);
    const later = scopes?.later.get(key);
    return [
      ...(earlier ? [clash(`this switches off the ${key} hooks in ${earlier}`)] : []),
      later ? clash(`the ${key} hooks in ${later} switch this one off`) : rule,
    ];
  });
}
