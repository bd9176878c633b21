// Turns placements into pending edits.

import { bridgeCode } from "#assets";
import type { Facts } from "../../adapters/facts.ts";
import { filesOf, mainFile, newFileWith } from "../../adapters/shared/files.ts";
import { fromStored } from "../../adapters/shared/host-hook.ts";
import { distinct, groupBy, takeOnceBy } from "../../formats/collections.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { note, warning } from "../../ir/finding.ts";
import type { Position, Project } from "../../ir/source.ts";
import { unlessBadInput } from "../../ir/source.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import type { PlacedInstallation } from "../place/placement.ts";
import { isWritten } from "../place/placement.ts";
import type { Installation } from "../read/installations.ts";
import type { HostFile } from "../read/ownership.ts";
import { readHostFile } from "../read/ownership.ts";
import { hooksOff } from "../read/targets.ts";
import type { OwnerData } from "../store/data-file.ts";
import { hooksOn, storedHookOf } from "../store/data-file.ts";
import { identityOf } from "../store/identity.ts";
import type { PlannedEntry } from "./entries.ts";
import { planEntries } from "./entries.ts";
import { handEdits } from "./hand-edits.ts";
import { asWritten, replaceEntries } from "./host-file.ts";
import { dataWith, modulesOf } from "./owner-data.ts";
import type { PendingFiles } from "./pending-files.ts";
import { giveBack, keepDisplaced, takeOver } from "./takeover.ts";
import { trustFindings } from "./trust.ts";

/** The hooks that the owner had in a file, and no longer has. */
function takenOut({ path, holding }: HostFile, installation: PlacedInstallation): Finding[] {
  const { owner, target, placed, displaced, purpose } = installation;
  const had = hooksOn(holding.data, target.facts.id);
  if (had.length === 0) return [];
  const staying = [
    ...placed.filter(isWritten).map(({ hook }) => hook),
    ...(displaced?.hooks ?? []),
  ];
  const label = ({ on, name }: StoredHook): string => `${on} hook ${name}`;
  const takeStaying = takeOnceBy(staying.map(storedHookOf), label);
  const unnamed = had.filter((hook) => !takeStaying(label(hook)));
  const dropped = groupBy(
    placed.filter(({ grade }) => grade === "dropped"),
    ({ hook }) => label(storedHookOf(hook)),
  );
  // One that has only got another name stays too.
  const identities = new Set(unnamed.length > 0 ? staying.map(identityOf) : []);
  return unnamed
    .filter((hook) => !identities.has(identityOf(fromStored(hook))))
    .map((hook) => {
      const gone = `The ${label(hook)} is taken out of ${path}`;
      // A hook that is only kept has no row in the report, where its findings would stand.
      const cause = purpose === "keep" && dropped.get(label(hook))?.[0].findings[0];
      return cause
        ? warning("entry-removed", `${gone}: ${cause.message}`, cause.help)
        : note(
            "entry-removed",
            `${gone}, as ${owner} no longer yields it`,
            "Put it back at its source to keep it.",
          );
    });
}

function removed({ holding }: HostFile, restored: string[], { id, label }: Facts): Finding[] {
  const names = distinct(hooksOn(holding.data, id).map(({ name }) => name));
  const messages = [
    ...(names.length > 0
      ? [
          `Removed ${listed(names.slice(0, 20))}${names.length > 20 ? ", and more," : ""} from ${label}`,
        ]
      : []),
    ...restored.map((path) => `Put your original hooks back into ${path}`),
  ];
  return messages.map((message) => note("entry-removed", message, "Nothing to do."));
}

/** The setting that keeps the host from running the planned entries, if there is one. */
function offSwitch(
  planned: PlannedEntry[],
  file: HostFile,
  { target, destination }: Installation,
  files: PendingFiles,
): Position | undefined {
  if (planned.length === 0) return undefined;
  const settings = filesOf(target, destination, files.project.list)
    .slice(1)
    .map((path) => unlessBadInput(() => files.parse(target, path).switchedOff));
  const groups = new Set(planned.map(({ entry }) => entry.under));
  const gated = file.handlers.find(
    ({ hook, entry }) => hook.disabled && entry.under && groups.has(entry.under),
  );
  return file.switchedOff ?? settings.find(Boolean) ?? gated?.source;
}

/**
 * Puts one installation's entries into its target's file. Returns what there is to say of that
 * file.
 */
export function writeEntries(
  installation: PlacedInstallation,
  files: PendingFiles,
  force = false,
): Finding[] {
  const { target, destination, purpose } = installation;
  const path = mainFile(target, destination);
  if (!path) return [];
  keepDisplaced(installation, files);
  // An earlier owner's edits may have moved what was read for placing.
  const file = readHostFile(installation, path, files);
  const planned = asWritten(planEntries(installation, file.holding.data.name), file, target);
  const edits = force ? [] : handEdits(file, planned, installation, files.project);
  const off = offSwitch(planned, file, installation, files);
  replaceEntries(planned, file, installation, files);
  const isLeaving = purpose === "remove" || purpose === "release";
  const restored = isLeaving ? giveBack(installation, files) : [];
  const findings = [
    ...edits,
    ...(isLeaving ? [] : takenOut(file, installation)),
    ...(purpose === "remove" ? removed(file, restored, target.facts) : []),
    ...(off ? [hooksOff(target.facts.label, off)] : []),
  ];
  return findings.map((finding) => ({ ...finding, host: target.facts.id }));
}

/** Makes all the edits in `files`, and returns the findings about the files. */
export function write(
  installations: PlacedInstallation[],
  files: PendingFiles,
  force = false,
): Finding[] {
  const findings: Finding[][] = [];
  // Takeovers come first, since they were found in the files as they stand.
  for (const installation of installations) {
    for (const adoption of installation.adoptions ?? [])
      findings.push(takeOver(adoption, installation, files));
  }
  for (const installation of installations) findings.push(writeEntries(installation, files, force));
  const owners = installations.map(({ owner }) => owner);
  const hosts = new Map(
    installations.map(({ target, destination }) => [mainFile(target, destination), target]),
  );
  const trust = [...hosts].flatMap(([path, host]) =>
    path ? trustFindings(host, path, files, owners) : [],
  );
  return [...findings.flat(), ...trust];
}

/**
 * One target's file with no other files beside it: plain entries, or a module with the bridge
 * inline.
 */
export function writeAlone(installation: PlacedInstallation, read: Project): string {
  const { target, destination, owner } = installation;
  const planned = planEntries(installation, owner);
  const entries = planned.map(({ entry }) => entry);
  if (!target.modules)
    return newFileWith(entries, target, mainFile(target, destination) ?? "", destination);
  const empty: OwnerData = { version: 2, name: owner, owner, scope: destination, hooks: [] };
  const data = dataWith(empty, installation, planned);
  return target.modules.standalone(
    distinct(entries.map(({ on }) => on)),
    { ...data, modules: modulesOf(data, read, () => undefined) },
    bridgeCode,
  );
}
