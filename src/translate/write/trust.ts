import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { scopeOf } from "../../adapters/shared/files.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { type Unwrapped, unwrap } from "../read/unwrap.ts";
import { digest } from "../store/identity.ts";
import { fileRecord } from "../store/ledger.ts";
import type { PendingFiles } from "./pending-files.ts";

/** The handlers in a file that the host will skip after the planned write, until the user trusts them. */
export function trustFindings(adapter: Adapter, path: string, draft: PendingFiles, owners: string[]): Finding[] {
  const { id: host, label, trustStep } = adapter.facts;
  const { trustedPart } = adapter;
  const [before, after] = [draft.original(path), draft.read(path)];
  if (!trustStep || before === after || after === undefined) return [];
  if (!trustedPart) {
    const message = `${label} silently skips a project's hooks until its folder is trusted`;
    return path.startsWith("~/") || before !== undefined
      ? []
      : [{ code: "trust-needed", severity: "info", host, message, help: trustStep }];
  }
  const handlersIn = (text = ""): FoundHandler[] => (text.trim() ? adapter.read({ path, text }, draft.read).handlers : []);
  const identity = (found: FoundHandler): string => digest(trustedPart(found));
  const earlier = handlersIn(before);
  const trusted = new Set(earlier.map(identity));
  const untrusted = unwrap(handlersIn(after), path, draft.read).filter(({ found }) => !trusted.has(identity(found)));
  const known = new Set(earlier.map(({ entry }) => digest(entry)));
  const moved = untrusted.filter(({ found, owner }) => known.has(digest(found.entry)) && !owners.includes(owner ?? ""));

  const recorded = new Map(fileRecord(draft.read, scopeOf(adapter, path), path).entries.map(({ data, names }) => [data, names]));
  const namesIn = (each: Unwrapped): string[] => (each.data && recorded.get(each.data)) || each.hooks.map(({ hook }) => hook.name);
  const findings = moved.map((each): Finding => {
    const { found } = each;
    const message = `This write moves the ${found.entry.on} handler ${listed(namesIn(each).slice(0, 20))}, and ${label} skips it until it is trusted again`;
    return { code: "trust-lost", severity: "warning", host, message, help: trustStep, source: found.source };
  });
  const byEvent = new Map<string, Set<string>>();
  for (const each of untrusted) {
    const { found } = each;
    const names = byEvent.get(found.entry.on) ?? new Set();
    byEvent.set(found.entry.on, names);
    for (const name of namesIn(each)) names.add(name);
  }
  const handlers = [...byEvent].map(([on, names]) => `${on} (${[...names].slice(0, 20).join(", ")}${names.size > 20 ? ", …" : ""})`);
  const message = `${label} silently skips these hooks until you trust them: ${handlers.join(", ")}`;
  return handlers.length > 0 ? [...findings, { code: "trust-needed", severity: "info", host, message, help: trustStep }] : [];
}
