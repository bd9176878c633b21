// The hooks in a manifest's hosts' files that the manifest does not have.

import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { filesOf } from "../../adapters/shared/files.ts";
import { unlessBadInput } from "../../ir/source.ts";
import { identityOf } from "../store/identity.ts";
import { adoptionsFor } from "./adoption.ts";
import { hooksFor, installationsOf } from "./installations.ts";
import { isHandWritten } from "./owners.ts";
import { readHostFile } from "./ownership.ts";
import type { ProjectReader } from "./project.ts";
import type { HookSet } from "./sources.ts";

export interface HandAdded {
  host: Adapter;
  path: string;
  found: FoundHandler;
}

/** Leaves out what `generate` is about to take over, and our own entries that have been edited. */
export function handAdded(
  { owner, scope, hooks }: HookSet,
  targets: Adapter[],
  project: ProjectReader,
): HandAdded[] {
  return installationsOf({ owner, scope, hooks, foundOn: [] }, targets).flatMap((installation) => {
    const { target: host } = installation;
    const written = filesOf(host, scope, project.list).flatMap((path) =>
      (unlessBadInput(() => readHostFile(installation, path, project).others) ?? [])
        .filter(isHandWritten)
        .map(({ found }) => ({ host, path, found })),
    );
    if (written.length === 0) return [];
    const adopted = new Set(
      adoptionsFor(installation, true, project).flatMap(({ handlers }) =>
        handlers.map(({ found }) => found),
      ),
    );
    const known = new Set(hooksFor(installation).map(identityOf));
    return written.filter(({ found }) => !adopted.has(found) && !known.has(identityOf(found.hook)));
  });
}
