// The bridge inside a host's own process.
import { eventFact } from "../adapters/facts.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import { combine } from "../ir/verdict.ts";
import { Answer } from "./answer.ts";
import type { System } from "./system.ts";

/** `data` stands in for the file, in a module that carries everything inline. */
export type EmbeddedEntry = { on: string; file: string; data?: BridgeData };

export function embedIn(host: string, entries: EmbeddedEntry[], given: System): object | undefined {
  const system = { ...given, isResident: true };
  const protocol = system.protocolOf(host);
  return protocol.embed?.(async (key, payload) => {
    const fact = eventFact(protocol.facts, key);
    if (!fact) return {};
    const due = entries.filter(({ on }) => on === key);
    const verdicts = await Promise.all(
      due.map(({ file, data }) =>
        new Answer(protocol, fact, system).verdict(file, () => payload, data),
      ),
    );
    return { ...combine(verdicts), args: verdicts.findLast(({ args }) => args)?.args };
  });
}
