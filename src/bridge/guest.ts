// Some hosts also run the entries in another host's file.
import { markOf } from "../adapters/facts.ts";
import type { Protocol } from "../adapters/protocol.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { Fields } from "../ir/json.ts";
import type { System } from "./system.ts";

export interface Guest {
  protocol: Protocol;
  /** It gets this owner's hooks from its own file, so they must not run here too. */
  hasOwnEntries: boolean;
  /** The payload is in its own protocol, and not in that of the file's host. */
  speaksForItself: boolean;
}

/** The host that runs this entry, if that is not the one that it was written for. */
export function guestOf(
  { guests = {}, hooks }: BridgeData,
  { facts }: Protocol,
  payload: Fields,
  { env, protocolOf }: System,
): Guest | undefined {
  const candidates = Object.entries(guests)
    .flatMap(([variable, id]) => (env[variable] ? protocolOf(id) : []))
    .filter((other) => other.facts.alsoLoads?.host === facts.id);
  const speaker = candidates.find(({ isOwnPayload }) => isOwnPayload?.(payload));
  // The file's own host may have been started from inside one of the others.
  const protocol = speaker ?? (env[markOf(facts) ?? ""] ? undefined : candidates[0]);
  return (
    protocol && {
      protocol,
      hasOwnEntries: hooks.some(({ hosts }) => hosts[protocol.facts.id]),
      speaksForItself: protocol === speaker,
    }
  );
}
