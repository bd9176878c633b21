import { memo } from "../formats/collections.ts";
import { suggest } from "../formats/words.ts";
import type { Destination, Hook, HostHook } from "../ir/hook.ts";
import { InputError } from "../ir/source.ts";
import type { Adapter } from "./adapter.ts";
import { afk } from "./afk/index.ts";
import { antigravity } from "./antigravity/index.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { copilotCli } from "./copilot-cli/index.ts";
import { cursor } from "./cursor/index.ts";
import type { Facts } from "./facts.ts";
import { geminiCli } from "./gemini-cli/index.ts";
import { opencode } from "./opencode/index.ts";
import type { Protocol } from "./protocol.ts";
import { spell } from "./shared/spelling.ts";

const registry = [claudeCode, codex, opencode, antigravity, afk, geminiCli, copilotCli, cursor];

export type HostId = (typeof registry)[number]["facts"]["id"];
export const hostIds: HostId[] = registry.map(({ facts }) => facts.id);
export const adapters: Adapter[] = registry;

const byId = new Map(adapters.map((adapter) => [adapter.facts.id, adapter]));

export function adapterOf(id: string): Adapter {
  const adapter = byId.get(id);
  if (adapter) return adapter;
  const meant =
    suggest(id, hostIds) ?? hostIds.find((known) => id.length > 2 && known.startsWith(id));
  throw new InputError(
    `There is no host "${id}"`,
    meant ? `Did you mean ${meant}?` : `The hosts are ${hostIds.join(", ")}.`,
  );
}

export const protocolOf = (id: string): Protocol => adapterOf(id).protocol;

/** A hook in the words of its protocol's host. */
export const hostHookOf: (hook: Hook) => HostHook = memo((hook) =>
  spell(hook, adapterOf(hook.protocol)),
);

/** The hosts that load this host's file, too. */
export const alsoLoadedBy = ({ facts }: Adapter, destination: Destination): Adapter[] =>
  adapters.filter((other) => borrowedHost(other, destination)?.facts === facts);

/** The host whose file this one loads beside its own, if any. */
export function borrowedHost(
  { facts: { alsoLoads } }: Adapter,
  destination: Destination,
): Adapter | undefined {
  return alsoLoads?.scopes.some((scope) => scope === destination)
    ? adapterOf(alsoLoads.host)
    : undefined;
}

/** All that hookport knows of each host. */
export const hosts = Object.fromEntries(adapters.map(({ facts }) => [facts.id, facts])) as Readonly<
  Record<HostId, Facts>
>;
