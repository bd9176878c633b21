// The part of the registry that is bundled into the bridge.
import { protocol as claudeCode } from "./claude-code/protocol.ts";
import { protocol as codex } from "./codex/protocol.ts";
import type { Protocol } from "./protocol.ts";

const protocols: Protocol[] = [claudeCode, codex];

export function protocolOf(id: string): Protocol {
  const protocol = protocols.find(({ facts }) => facts.id === id);
  if (!protocol) throw new Error(`this version of hookport does not know the host ${id}`);
  return protocol;
}
