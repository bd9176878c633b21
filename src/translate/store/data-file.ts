// The file behind one bridged entry.

import * as z from "zod/mini";
import { hostHookOf } from "../../adapters/index.ts";
import { toStored } from "../../adapters/shared/host-hook.ts";
import { memo } from "../../formats/collections.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { BridgeData } from "../../ir/bridge-data.ts";
import type { Hook, HostHook } from "../../ir/hook.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { storedHookSchema } from "../../ir/stored-hook.ts";
import { digestText, identityOf } from "./identity.ts";

type Head = Omit<BridgeData, "hooks">;

const compiledFile = z.object({
  source: z.string(),
  imports: z.record(z.string(), z.nullable(z.string())),
  eager: z.array(z.string()),
  lines: z.array(z.string()),
});

const dataSchema: z.ZodMiniType<BridgeData> = z.object({
  version: z.literal(1),
  owner: z.string(),
  root: z.optional(z.string()),
  deadline: z.optional(z.number()),
  background: z.optional(z.boolean()),
  guests: z.optional(z.record(z.string(), z.string())),
  hooks: z.array(z.lazy(storedHookSchema)),
  modules: z.optional(z.record(z.string(), compiledFile)),
});

export const parseData = (text: string | undefined): BridgeData | undefined =>
  dataSchema.safeParse(tryParseJson(text?.trim() ?? "")).data;

/** Empty for most hooks, whose files so keep their names. */
function surroundingsOf({ inheritedEnv, plugin }: HostHook): string {
  const parts = [inheritedEnv, plugin?.options, plugin?.servers];
  return parts.some(Boolean) ? JSON.stringify(parts) : "";
}

/**
 * Stands in the file's name, and so in its entry: a host that trusts the entry trusts these hooks.
 */
export function dataDigest(
  { owner, root, deadline, background, modules }: Head,
  hooks: HostHook[],
): string {
  const identities = hooks.map((hook) => identityOf(hook) + surroundingsOf(hook));
  return digestText(
    JSON.stringify([owner, root, deadline, background, modules]) + identities.join(),
  );
}

export const storedHookOf = (hook: Hook): StoredHook =>
  toStored(hostHookOf(hook), hook.origin ?? "");

/** The same hook goes to each target, so it is laid out once. */
const lineOf = memo((hook: Hook) => `\n    ${JSON.stringify(storedHookOf(hook))}`);

/** One hook to a line. */
export function formatData(head: Head, hooks: Hook[]): string {
  return `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "hooks": [${hooks.map(lineOf).join(",")}\n  ]\n}\n`;
}
