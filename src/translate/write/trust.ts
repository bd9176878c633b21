// What the user must trust before a host runs the new entries.

import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { distinct, groupBy } from "../../formats/collections.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { OwnedHandler } from "../read/owners.ts";
import { withOwners } from "../read/owners.ts";
import { storedBehind } from "../read/unwrap.ts";
import { digest } from "../store/identity.ts";
import type { PendingFiles } from "./pending-files.ts";

/** For a host that trusts each handler by itself: those that it will skip after the write. */
function untrustedHandlers(
  adapter: Adapter,
  path: string,
  files: PendingFiles,
  owners: string[],
): Finding[] {
  const { id: host, label, trustStep: help = "" } = adapter.facts;
  const trustOf = (found: FoundHandler): string => digest(adapter.trustedPart?.(found));
  const before = files.project.parse(adapter, path).handlers;
  const trusted = new Set(before.map(trustOf));
  const untrusted = withOwners(files.parse(adapter, path).handlers, path, files).filter(
    ({ found }) => !trusted.has(trustOf(found)),
  );
  if (untrusted.length === 0) return [];

  const namesIn = (each: OwnedHandler): string[] =>
    (each.data ? storedBehind(each) : [each.original ?? each.found.hook]).map(({ name }) => name);
  const known = new Set(before.map(({ entry }) => digest(entry)));
  const moved = untrusted
    .filter(({ found, owner }) => known.has(digest(found.entry)) && !owners.includes(owner ?? ""))
    .map((each) => {
      const { entry, source } = each.found;
      const message = `This write moves the ${entry.on} handler ${listed(namesIn(each).slice(0, 20))}, and ${label} skips it until it is trusted again`;
      return { ...warning("trust-lost", message, help), host, source };
    });
  const events = [...groupBy(untrusted, ({ found }) => found.entry.on)].map(([on, handlers]) => {
    const names = distinct(handlers.flatMap(namesIn));
    return `${on} (${names.slice(0, 20).join(", ")}${names.length > 20 ? ", …" : ""})`;
  });
  return [
    ...moved,
    {
      ...note(
        "trust-needed",
        `${label} silently skips these hooks until you trust them: ${events.join(", ")}`,
        help,
      ),
      host,
    },
  ];
}

/** `owners` are those whose entries this run writes. */
export function trustFindings(
  adapter: Adapter,
  path: string,
  files: PendingFiles,
  owners: string[],
): Finding[] {
  const { id: host, label, trustStep } = adapter.facts;
  const before = files.project.read(path);
  const after = files.read(path);
  if (!trustStep || before === after || after === undefined) return [];
  if (adapter.trustedPart) return untrustedHandlers(adapter, path, files, owners);
  if (path.startsWith("~/") || before !== undefined) return [];
  return [
    {
      ...note(
        "trust-needed",
        `${label} silently skips a project's hooks until its folder is trusted`,
        trustStep,
      ),
      host,
    },
  ];
}
