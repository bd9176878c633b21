// What the library's functions have in common.

import type { Adapter } from "../adapters/adapter.ts";
import type { HostId } from "../adapters/index.ts";
import { adapterOf, adapters } from "../adapters/index.ts";
import { distinct } from "../formats/collections.ts";
import { suggest } from "../formats/words.ts";
import { eventNames } from "../ir/event.ts";
import type { Code } from "../ir/finding.ts";
import { allCodes } from "../ir/finding.ts";
import { InputError } from "../ir/source.ts";
import type { PlacementOptions } from "./place/placer.ts";
import type { ManifestFile } from "./read/manifest-file.ts";
import type { ProjectOptions } from "./read/project.ts";

export interface PlanOptions extends ProjectOptions {
  accept?: Code[];
  /** Withholds the files on any loss that is not accepted. */
  strict?: boolean;
  /** Writes over hand edits to hookport's entries. */
  force?: boolean;
  /** Your own keys for events that a host does not name, as in `{stop: "AfterTurn"}`. */
  map?: Record<string, string>;
}

export interface Settings extends PlacementOptions, Pick<PlanOptions, "strict" | "force"> {}

function checkNames(kind: string, given: readonly string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const meant = suggest(unknown, known);
  throw new InputError(
    `There is no ${kind} "${unknown}"`,
    meant
      ? `Did you mean ${meant}?`
      : `Use one of ${known.slice(0, 14).join(", ")}${known.length > 14 ? ", …" : "."}`,
  );
}

/** The settings that were given, on top of those in the manifests. */
export function settingsOf(
  { accept = [], map = {}, strict, force }: Omit<PlanOptions, "disk">,
  files: Iterable<ManifestFile> = [],
): Settings {
  checkNames("finding", accept, allCodes);
  checkNames("event", Object.keys(map), eventNames);
  const manifests = [...files].map(({ manifest }) => manifest);
  return {
    accept: [...accept, ...manifests.flatMap((manifest) => manifest.accept ?? [])],
    eventKeys: Object.assign({}, ...manifests.map(({ events }) => events).reverse(), map),
    strict,
    force,
  };
}

/** `all` is every host but those that the hooks were found on. */
export const targetsOf = (to: HostId[] | "all", foundOn: string[] = []): Adapter[] =>
  to === "all"
    ? adapters.filter(({ facts }) => !foundOn.includes(facts.id))
    : distinct(to).map(adapterOf);
