// The protocols alone, which import no third-party code. The bridge loads each from a file of its own.

import { protocol as afk } from "./afk/protocol.ts";
import { protocol as antigravity } from "./antigravity/protocol.ts";
import { protocol as claudeCode } from "./claude-code/protocol.ts";
import { protocol as codex } from "./codex/protocol.ts";
import { protocol as copilotCli } from "./copilot-cli/protocol.ts";
import { protocol as cursor } from "./cursor/protocol.ts";
import { protocol as geminiCli } from "./gemini-cli/protocol.ts";
import { protocol as opencode } from "./opencode/protocol.ts";
import type { Protocol } from "./protocol.ts";

const protocols: Protocol[] = [claudeCode, codex, opencode, antigravity, afk, geminiCli, copilotCli, cursor];

export function protocolOf(id: string): Protocol {
  const protocol = protocols.find(({ facts }) => facts.id === id);
  if (!protocol) throw new Error(`this version of hookport does not know the host ${id}`);
  return protocol;
}
