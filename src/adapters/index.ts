import { suggest } from "../formats/words.ts";
import { InputError } from "../ir/source.ts";
import type { Adapter } from "./adapter.ts";
import { afk } from "./afk/index.ts";
import { antigravity } from "./antigravity/index.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { copilotCli } from "./copilot-cli/index.ts";
import { cursor } from "./cursor/index.ts";
import { geminiCli } from "./gemini-cli/index.ts";
import { opencode } from "./opencode/index.ts";
import type { Protocol } from "./protocol.ts";

const registry = {
  "claude-code": claudeCode,
  codex,
  opencode,
  antigravity,
  afk,
  "gemini-cli": geminiCli,
  "copilot-cli": copilotCli,
  cursor,
} satisfies Record<string, Adapter>;

export type HostId = keyof typeof registry;
export const hostIds = Object.keys(registry) as HostId[];
export const adapters: Adapter[] = Object.values(registry);

export function adapterOf(id: string): Adapter {
  if (Object.hasOwn(registry, id)) return registry[id as HostId];
  const meant = suggest(id, hostIds) ?? hostIds.find((known) => id.length > 2 && known.startsWith(id));
  throw new InputError(`There is no host "${id}"`, meant ? `Did you mean ${meant}?` : `The hosts are ${hostIds.join(", ")}.`);
}

export const protocolOf = (id: string): Protocol => adapterOf(id).protocol;
