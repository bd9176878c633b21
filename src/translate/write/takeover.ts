// Makes hand-written entries an owner's, and keeps them so that they can be put back.

import type { FoundHandler } from "../../adapters/adapter.ts";
import { eventFact } from "../../adapters/facts.ts";
import { blankOf, isFileOf, mainFile } from "../../adapters/shared/files.ts";
import { fromStored, toStored } from "../../adapters/shared/host-hook.ts";
import { distinct, takeOnceBy } from "../../formats/collections.ts";
import { splice } from "../../formats/json-edit.ts";
import { hasSecret } from "../../formats/secrets.ts";
import { omit } from "../../formats/values.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { Adoption } from "../read/adoption.ts";
import { canAdopt } from "../read/adoption.ts";
import type { Installation } from "../read/installations.ts";
import { hooksFor } from "../read/installations.ts";
import { withOwners } from "../read/owners.ts";
import type { OwnerData } from "../store/data-file.ts";
import { deliveriesOn, hooksOn, withHooksOn } from "../store/data-file.ts";
import { digest, digestText, identityOf } from "../store/identity.ts";
import type { Takeover } from "../store/originals.ts";
import { withFile, withoutConverted } from "../store/originals.ts";
import { isPlainlyOurs } from "../store/prefix.ts";
import type { Claims } from "../store/store.ts";
import type { PendingFiles } from "./pending-files.ts";

/** The one splice that turns `now` into `before`. */
function spliceBack(now: string, before: string): [number, number, string] {
  let start = 0;
  let end = 0;
  while (start < now.length && now[start] === before[start]) start++;
  while (end < now.length - start && now.at(-1 - end) === before.at(-1 - end)) end++;
  return [start, now.length - end, before.slice(start, before.length - end)];
}

/**
 * Notes which entries `init` has gathered, so that they are taken over even if the manifest is
 * edited first.
 */
export function claim(path: string, handlers: FoundHandler[], files: PendingFiles): void {
  const claims = handlers
    .filter((found) => canAdopt(path, found))
    .map(({ entry }) => digest(entry));
  const store = files.store("project");
  if (claims.length > 0)
    store.claims = {
      ...store.claims,
      [path]: distinct([...(store.claims[path] ?? []), ...claims]),
    };
}

/**
 * Gathered entries go even if the manifest has lost their hooks since. That should be no surprise.
 */
function withoutSuccessor(
  handlers: Adoption["handlers"],
  installation: Installation,
  data: OwnerData,
): Finding[] {
  const { facts } = installation.target;
  const known = new Set(hooksOn(data, facts.id).map(({ name }) => name));
  const edited = handlers.filter(({ name }) => name === undefined);
  const matched = new Set(handlers.map(({ name }) => name));
  const successors =
    edited.length > 0
      ? hooksFor(installation).filter(({ name }) => !matched.has(name) && !known.has(name))
      : [];
  const takeOn = takeOnceBy(successors, ({ event }) =>
    typeof event === "string" ? event : event.key,
  );
  return edited
    .filter(({ found: { hook } }) => !takeOn(eventFact(facts, hook.on)?.event ?? hook.on))
    .map(({ found: { hook, source } }) => ({
      ...warning(
        "entry-removed",
        `hookport init gathered ${hook.name}, which the manifest no longer has, so it is taken out`,
        "To keep it, add it to the manifest. hookport remove also puts it back.",
      ),
      host: facts.id,
      source,
    }));
}

/** The file must not have been edited yet. */
export function takeOver(
  { path, handlers, usesClaims }: Adoption,
  installation: Installation,
  files: PendingFiles,
): Finding[] {
  const { target, destination, owner } = installation;
  const store = files.store(destination);
  if (usesClaims) store.claims = (omit(store.claims, [path]) ?? {}) as Claims;
  if (handlers.length === 0) return [];
  // In the file that hookport writes they stay where they are, since a host may trust a handler by
  // its place. There they count as an earlier version of the owner's.
  const isMain = path === mainFile(target, destination);
  const holding = store.of(owner, target);
  const hooks = handlers.map(({ found: { entry, hook }, name = "" }) => ({
    ...toStored({ ...hook, name }, path),
    hosts: { [target.facts.id]: entry },
  }));
  const earlier = isMain ? [...holding.earlier, { ...holding.data, hooks }] : holding.earlier;
  const remove = handlers
    .map(({ found }) => found)
    .filter(({ entry }) => !isMain || !isPlainlyOurs(entry));
  files.hold({ ...holding, earlier });
  return [
    ...withoutSuccessor(handlers, installation, holding.data),
    ...(remove.length > 0 ? keepOriginals(path, remove, installation, files) : []),
  ];
}

function keepOriginals(
  path: string,
  remove: FoundHandler[],
  { target, destination, owner }: Installation,
  files: PendingFiles,
): Finding[] {
  const text = files.read(path) ?? "";
  const without = target.edit(
    { path, text },
    { handlers: files.parse(target, path).handlers, remove, add: [], empties: {}, destination },
  );
  const entries = remove.map(({ entry }) => entry);
  const back = spliceBack(without, text);
  // The splice also holds the entries that stay between those that go.
  const leaks = hasSecret(back[2]) && !hasSecret(JSON.stringify(entries));
  const takeover = {
    entries,
    without: leaks ? "" : digestText(without),
    splice: leaks ? spliceBack("", "") : back,
  };
  if (path !== mainFile(target, destination)) files.put(path, without);
  const holding = files.store(destination).of(owner, target);
  const taken = [...(holding.originals.files[path]?.taken ?? []), takeover];
  files.hold({ ...holding, originals: withFile(holding.originals, path, { taken }) });

  const names = listed(distinct(remove.map(({ hook }) => hook.name)).slice(0, 12));
  const message = `Took over ${names} from ${path}; hookport remove puts ${remove.length > 1 ? "them" : "it"} back`;
  return [
    {
      ...note("taken-over", message, "Edit them in the manifest from now on."),
      host: target.facts.id,
    },
  ];
}

/** Byte for byte, if nothing else has changed. */
function restoredText(
  path: string,
  { entries, without, splice: back }: Takeover,
  { target, destination }: Installation,
  files: PendingFiles,
): string {
  const now = files.read(path);
  const text = now?.trim() ? now : blankOf(target, path);
  if (digestText(text) === without) return splice(text, [back]);
  // Git may have given the file other line ends than it had when they were taken.
  const withEnds = (lines: string, end: string): string => lines.replace(/\r?\n/g, end);
  const [own, other] = text.includes("\r\n") ? ["\r\n", "\n"] : ["\n", "\r\n"];
  if (digestText(withEnds(text, other)) === without)
    return withEnds(splice(withEnds(text, other), [back]), own);
  const { handlers } = files.parse(target, path, text);
  const present = new Set(
    withOwners(handlers, path, files).flatMap(({ owner, found }) =>
      owner ? [] : digest(found.entry),
    ),
  );
  const add = entries.filter((entry) => !present.has(digest(entry)));
  return target.edit({ path, text }, { handlers, remove: [], add, empties: {}, destination });
}

/**
 * Puts back what an owner took from a host's files, and returns their paths. Where its hooks are
 * released, they stand in for those.
 */
export function giveBack(installation: Installation, files: PendingFiles): string[] {
  const { target, destination, owner, purpose } = installation;
  const holding = files.store(destination).of(owner, target);
  // The data comes with a repository, so it is not trusted with any other path.
  const own = Object.entries(holding.originals.files).filter(
    ([path, { taken }]) => taken && isFileOf(target, destination, path),
  );
  let originals = withoutConverted(holding.originals, target.facts.id);
  for (const [path, { taken = [] }] of own) {
    for (const each of purpose === "release" ? [] : taken.toReversed())
      files.put(path, restoredText(path, each, installation, files));
    originals = withFile(originals, path, { taken: [] });
  }
  files.hold({ ...holding, originals });
  return purpose === "release" ? [] : own.map(([path]) => path);
}

/**
 * Notes the converted hooks that an installation gives up, with the owner that they give way to.
 */
export function keepDisplaced(
  { target, destination, owner, displaced }: Installation,
  files: PendingFiles,
): void {
  if (!displaced?.hooks.length) return;
  const { id } = target.facts;
  const store = files.store(destination);
  const identities = new Set(displaced.hooks.map(identityOf));
  const gone = store
    .of(owner, target)
    .data.hooks.filter((hook) => identities.has(identityOf(fromStored(hook))));
  const holding = store.of(displaced.by, target);
  const { converted } = holding.originals;
  const known = converted[owner] ?? [];
  const hooks = withHooksOn(id, deliveriesOn([...known, ...gone], id), known);
  files.hold({
    ...holding,
    originals: { ...holding.originals, converted: { ...converted, [owner]: hooks } },
  });
}
