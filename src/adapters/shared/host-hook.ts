// From a hook as it is stored, to its host's words, to the IR, and back to storage.

import type { Finding } from "../../ir/finding.ts";
import type { Hook, HostHook } from "../../ir/hook.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { residueOf } from "./filters.ts";

/** The hook with its event and filter still in its host's words, which a reader then resolves. */
export function unresolvedHook(written: HostHook): Hook {
  const {
    name,
    protocol: host,
    on,
    key,
    matcher,
    condition,
    filter,
    action,
    findings,
    extras,
    ...run
  } = written;
  return {
    name,
    event: { host, key: on },
    filter: filter ?? { residue: residueOf(host, matcher, condition) },
    action,
    protocol: host,
    run,
    native: { host, on, key, ...extras },
    findings,
  };
}

export function fromStored(stored: StoredHook & { hosts?: unknown }): HostHook {
  const { origin: _origin, hosts: _hosts, caveats, ...hook } = stored;
  const findings = caveats?.map(
    ({ effect, harmless, ...rest }): Finding => ({
      ...rest,
      severity: effect === "unportable" && !harmless ? "error" : "warning",
      effect: effect === "approximate" ? undefined : effect,
    }),
  );
  return { ...hook, findings };
}

export function toStored(hook: HostHook, origin: string): StoredHook {
  // The names of variables that were held back can be private too. Positions are left out, since
  // they move with every edit above them.
  const caveats = hook.findings
    ?.filter(({ code }) => code !== "env-not-carried")
    .map(({ effect, severity, code, message, help }) => ({
      effect: effect === "inert" || effect === "unportable" ? effect : ("approximate" as const),
      code,
      message,
      help,
      harmless: (effect === "unportable" && severity !== "error") || undefined,
    }));
  if (!caveats) return { ...hook, origin };
  const { findings: _, ...rest } = hook;
  return { ...rest, caveats: caveats.length > 0 ? caveats : undefined, origin };
}
