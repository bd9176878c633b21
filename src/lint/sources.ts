// Reads a file for lint. Unlike a conversion, it goes on past what is broken.

import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, hostHookOf } from "../adapters/index.ts";
import { dropsFile, fileDropped } from "../adapters/shared/faults.ts";
import type { Finding } from "../ir/finding.ts";
import { isInert } from "../ir/finding.ts";
import { hookOn } from "../ir/hook.ts";
import type { Position, SourceFile } from "../ir/source.ts";
import { InputError } from "../ir/source.ts";
import { nativeHook } from "../translate/place/native.ts";
import { detectHost } from "../translate/read/detect.ts";
import { readManifestHooks } from "../translate/read/manifest.ts";
import type { ManifestFile } from "../translate/read/manifest-file.ts";
import type { OwnedHandler } from "../translate/read/owners.ts";
import { isHandWritten, withOwners } from "../translate/read/owners.ts";
import type { ProjectReader } from "../translate/read/project.ts";
import type { HookSet } from "../translate/read/sources.ts";
import { unwrap } from "../translate/read/unwrap.ts";
import { hooksOn } from "../translate/store/data-file.ts";
import { bridgeFor } from "../translate/store/runtime.ts";
import type { WrittenHandler } from "./subjects.ts";

export interface LintSource {
  path: string;
  /** Absent for a manifest. */
  host?: Adapter;
  /** What is wrong with the file itself. */
  faults: Finding[];
  handlers: WrittenHandler[];
  /**
   * The hooks that run, to be checked for portability, and the hosts that a manifest wants them on.
   */
  set?: HookSet;
  targets?: string[];
}

export function readManifestSource(file: ManifestFile, project: ProjectReader): LintSource {
  const {
    manifest,
    at,
    file: { path: name },
  } = file;
  const { findings, ...set } = readManifestHooks(file, {}, project);
  const indexes = new Map(manifest.hooks?.map((written, index) => [written.name, index]));
  const handlers = set.hooks.map((hook): WrittenHandler => {
    const index = indexes.get(hook.name) ?? 0;
    const path = ["hooks", index];
    const written = { ...hostHookOf(hook), extras: undefined };
    const entry = {
      on: written.on,
      handler: { ...manifest.hooks?.[index], _hookport: { off: hook.accept } },
    };
    const found = {
      hook: written,
      entry,
      source: at(path),
      path,
      at,
      matcherPath: [...path, "matcher"],
    };
    const adapter = adapterOf(hook.protocol);
    const isBridged =
      !manifest.targets.includes(hook.protocol) ||
      hookOn(hook.protocol, hook) === undefined ||
      !nativeHook(written, adapter, { destination: "project", withOwnCopies: [] });
    return { adapter, file: name, found, hook, isInManifest: true, isBridged };
  });
  return { path: name, faults: findings, handlers, set, targets: manifest.targets };
}

/** What keeps hookport's own entries from running. */
function bridgeFaults(path: string, handlers: OwnedHandler[], project: ProjectReader): Finding[] {
  const bridged = handlers
    .filter(({ data }) => data)
    .map((each) => ({ ...each, hooks: unwrap([each], path, project) }));
  const invalid = (message: string, help: string, source?: Position): Finding => ({
    code: "invalid-entry",
    severity: "error",
    message,
    help,
    source,
  });
  const damaged = bridged
    .flatMap(({ hooks }) => hooks)
    .flatMap(({ findings = [], source }) =>
      findings
        .filter(({ code }) => code === "bridge-data-missing")
        .map(({ message, help }) => invalid(message, help, source)),
    );
  const idle = bridged.find(
    ({ data, found }) =>
      data?.content?.hookport && hooksOn(data.content, found.hook.protocol).length === 0,
  );
  if (idle)
    damaged.push(
      invalid(
        `This entry calls hookport's bridge, but ${idle.data?.path} has no hooks for it`,
        "Run hookport again for this host.",
        idle.found.source,
      ),
    );
  const unserved = bridged.find(({ data }) => !project.read(bridgeFor(data?.path ?? "")));
  if (damaged.length > 0 || !unserved) return damaged;
  return [
    invalid(
      "This entry calls hookport's bridge, which is missing or empty",
      "Restore .hookport/, or run hookport again.",
      unserved.found.source,
    ),
  ];
}

function readHandlers(
  host: Adapter,
  { path, text }: SourceFile,
  project: ProjectReader,
): LintSource {
  const { handlers: all, faults, switchedOff } = project.parse(host, path, text);
  const owned = withOwners(all, path, project);
  const handlers = owned.filter(isHandWritten).flatMap((each) =>
    unwrap([each], path, project).map((hook) => ({
      adapter: host,
      file: path,
      found: each.found,
      hook,
    })),
  );
  const hooks = switchedOff
    ? []
    : handlers.map(({ hook }) => hook).filter((hook) => !isInert(hook));
  const set: HookSet = { owner: path, scope: "project", foundOn: [host.facts.id], hooks };
  return {
    path,
    host,
    faults: [...faults, ...bridgeFaults(path, owned, project)],
    handlers,
    set,
  };
}

function readOrFail(host: Adapter, file: SourceFile, project: ProjectReader): LintSource {
  try {
    return readHandlers(host, file, project);
  } catch (error) {
    if (!(error instanceof InputError && error.source)) throw error;
    return {
      path: file.path,
      host,
      faults: [fileDropped(error.message, error.help ?? "", error.source)],
      handlers: [],
    };
  }
}

export function readHostSource(
  file: SourceFile & { host?: string },
  project: ProjectReader,
): LintSource {
  const host = file.host ? adapterOf(file.host) : detectHost(file, [], project);
  const { id, label } = host.facts;
  const source = readOrFail(host, file, project);
  const faults = source.faults.map((fault) => ({
    ...fault,
    host: id,
    message: dropsFile(fault)
      ? `${fault.message}, so ${label} runs no hook in this file`
      : fault.message,
  }));
  return { ...source, faults };
}
