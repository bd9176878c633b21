// What a bridged entry tells the bridge, and which of its owner's hooks it stands for.

import type { BridgeData } from "../../ir/bridge-data.ts";
import type { Hook } from "../../ir/hook.ts";
import type { EventFact } from "../facts.ts";
import { eventFact, runsInTurn, standsFor } from "../facts.ts";
import type { Protocol } from "../protocol.ts";

export interface BridgeCall {
  host: string;
  /** The host's name for the event. */
  on: string;
  /** The owner's data file. */
  data: string;
  /** The host runs the entry in the background, and it stands for the hooks that run so. */
  background?: boolean;
  /** Where an event's hooks are spread over several entries: this one's number, and their count. */
  part?: [number, number];
  /** The seconds that the host waits, where that is more than usual. */
  timeout?: number;
}

/**
 * The longest default of any host. An entry allows for it whatever its hooks ask for, so that it
 * stays the same when they are edited. The bridge times each hook by itself.
 */
export const USUAL_SECONDS = 600;
/** For hooks that run in turn, and for one in the background that has no limit of its own. */
export const LONG_SECONDS = 3600;
/** For Node to start and for the bridge to answer. */
export const MARGIN_SECONDS = 10;

export const timeoutOfCall = ({ timeout }: BridgeCall, { maxTimeout }: EventFact): number =>
  Math.min(timeout ?? USUAL_SECONDS + MARGIN_SECONDS, maxTimeout ?? Number.POSITIVE_INFINITY);

export const wordsOf = ({ host, on, data, background, part, timeout }: BridgeCall): string[] => [
  host,
  on,
  data,
  ...(background ? ["async"] : []),
  ...(part ? [`part=${part.join("/")}`] : []),
  ...(timeout ? [`timeout=${timeout}`] : []),
];

export function parseCall([host = "", on = "", data = "", ...options]: string[]): BridgeCall {
  const { part, timeout } = Object.fromEntries(options.map((word) => word.split("=")));
  return {
    host,
    on,
    data,
    background: options.includes("async"),
    part: part?.split("/").map(Number),
    timeout: timeout && Number(timeout),
  };
}

/** Whether the host can run an entry on this event in the background. */
export const canDetach = ({ facts, alwaysWaits }: Protocol, fact: EventFact): boolean =>
  Boolean(facts.background) && !alwaysWaits?.(fact);

/**
 * Numbers an event's hooks from 0, for spreading them over entries. Hooks that run in turn share a
 * number, as do those that run only once.
 */
export function partNumbers(hooks: Hook[], protocolOf: (id: string) => Protocol): number[] {
  const numbers = new Map<string, number>();
  return hooks.map(({ run, protocol, action }) => {
    const key = runsInTurn(run, protocolOf(protocol).facts) ? "" : JSON.stringify(action);
    numbers.set(key, numbers.get(key) ?? numbers.size);
    return numbers.get(key) ?? 0;
  });
}

/** The stored hooks behind a host's entries on one event, those in the background or the others. */
export function hooksBehind<Stored extends BridgeData["hooks"][number]>(
  hooks: Stored[],
  { host, on, background = false }: Omit<BridgeCall, "data">,
  protocolOf: (id: string) => Protocol,
): Stored[] {
  const protocol = protocolOf(host);
  const fact = eventFact(protocol.facts, on);
  if (!fact) return [];
  const hasOwnEntry = canDetach(protocol, fact);
  return hooks.filter((hook) => {
    if (hook.hosts[host] !== "bridged") return false;
    const from = eventFact(protocolOf(hook.protocol).facts, hook.on);
    // One whose event is not known is kept, so that its trouble is told.
    return (
      (!from || standsFor(fact, from)) && Boolean(hasOwnEntry && hook.background) === background
    );
  });
}
