import type { Occurrence } from "../ir/event.ts";
import type { Hook } from "../ir/hook.ts";
import type { Fields } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import type { EventFact, Facts } from "./facts.ts";

/** What a hook's process leaves behind. */
export interface Reply {
  status: number;
  stdout: string;
  stderr: string;
  /** Set when there is no status to speak of: a timeout, a signal, a failed request. */
  failure?: string;
}

export interface Surroundings {
  /** The event, as the protocol's own host has it. */
  fact: EventFact;
  root: string;
}

/**
 * How a host and its hooks talk. The bridge decodes the running host's event, encodes it for the script's host,
 * decodes the script's reply and encodes that for the running host. Calls and rewrites are in the protocol's own spelling.
 * Protocols are bundled into the bridge, so they import no third-party code.
 */
export interface Protocol {
  facts: Facts;
  /** Returns nothing for a firing that means nothing to other hosts. Throws on a payload that it cannot read. */
  decodeEvent(payload: Fields, around: Surroundings & { linesFromEnd(path: string): Iterable<string> }): Occurrence | undefined;
  /** Returns nothing if the host would not have run this hook. */
  encodeEvent(occurrence: Occurrence, around: Surroundings & { hook: Hook; home: string }): Fields | undefined;
  decodeVerdict(reply: Reply, around: { fact: EventFact; hook: Hook; occurrence?: Occurrence }): Verdict;
  /** The verdict holds only effects that the event `can` have. */
  encodeVerdict(verdict: Verdict, around: { fact: EventFact; occurrence?: Occurrence }): Reply;
}
