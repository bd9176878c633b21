// The bridge inside a host's own process.

import type { BridgeData } from "../ir/bridge-data.ts";
import { combine } from "../ir/verdict.ts";
import { Answer } from "./answer.ts";
import { disk } from "./disk.ts";
import type { System } from "./system.ts";

export interface Embedding {
  host: string;
  entries: { on: string; file: string }[];
  /** Stands in for the file, in a module that carries everything inline. */
  inline?: BridgeData;
  /** Whether the host's module, as it is on the disk now, still names this file. */
  isListed?(file: string): boolean;
}

export function embedIn(
  { host, entries, inline, isListed }: Embedding,
  given: System,
): object | undefined {
  const system = { ...given, isResident: true };
  const protocol = system.protocolOf(host);
  // The host keeps the module that it started with, also on a branch that does not have it.
  const isInCheckout = (file: string): boolean => disk.exists(file) || (isListed?.(file) ?? true);
  return protocol.embed?.(async (key, payload) => {
    const due = entries.filter(({ on, file }) => on === key && isInCheckout(file));
    const verdicts = await Promise.all(
      due.map(({ on, file }) =>
        new Answer({ host, on, data: file }, system, inline).verdict(() => payload),
      ),
    );
    return { ...combine(verdicts), args: verdicts.findLast(({ args }) => args)?.args };
  });
}
