// Gathers the hooks of several hosts into one manifest.

import type { Adapter, FoundHandler } from "../adapters/adapter.ts";
import { adapterOf, type HostId, hostHookOf } from "../adapters/index.ts";
import { mainFile } from "../adapters/shared/files.ts";
import { distinct, groupBy } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import type { Position, SourceFile } from "../ir/source.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions, Settings } from "./options.ts";
import { settingsOf } from "./options.ts";
import { needsTerminal } from "./place/terminal.ts";
import { isManaged } from "./read/adoption.ts";
import { detectHost } from "./read/detect.ts";
import { handAdded } from "./read/hand-added.ts";
import { readManifestHooks } from "./read/manifest.ts";
import { readManifest } from "./read/manifest-file.ts";
import { ProjectReader } from "./read/project.ts";
import { readSource } from "./read/source.ts";
import type { HookRow, Report } from "./report.ts";
import { reportOf, rowsOf } from "./report.ts";
import { identityOf } from "./store/identity.ts";
import type { GatheredHook } from "./write/manifest.ts";
import { eventKeysIn, manifestHooks } from "./write/manifest.ts";
import { formatManifest, withMoreHooks } from "./write/manifest-text.ts";
import { PendingFiles } from "./write/pending-files.ts";
import type { Ports } from "./write/ports.ts";
import { joinPorts, overlap, programOf } from "./write/ports.ts";
import { claim } from "./write/takeover.ts";

export interface GatherOptions extends PlanOptions {
  sources: (SourceFile & { host?: HostId })[];
  name: string;
  /** By default, the sources' hosts. */
  targets?: HostId[];
  /** Comment lines for the top of the file. */
  header?: string;
}

/** Why a hook cannot be written in a manifest, if it cannot. */
export function obstacleTo(hook: Hook): string | undefined {
  const { action, run, findings } = hook;
  if (isManaged(hostHookOf(hook))) return "Another tool has marked it as its own";
  if (run.confinedTo) return `It belongs to ${run.confinedTo}`;
  const finding = findings?.find(({ effect, code }) =>
    action.type === "module"
      ? code === "module-unresolved" && !action.path.includes("/")
      : effect || code === "background-differs",
  );
  return (finding ?? needsTerminal(action, adapterOf(hook.protocol)))?.message;
}

const heldBackVariables = ({ findings = [] }: Hook): Finding[] =>
  findings.filter(({ code }) => code === "env-not-carried");

function findingsOf(hook: Hook, { name, source }: HookRow): Finding[] {
  const obstacle = obstacleTo(hook);
  const findings = obstacle
    ? [
        warning(
          "left-in-place",
          `${obstacle}. It is not in the manifest`,
          "It stays in its own file.",
        ),
      ]
    : heldBackVariables(hook);
  return findings.map((finding) => ({ ...finding, hooks: [name], source }));
}

/** A host's file, and the hooks to take from it. */
interface GatherSource {
  path: string;
  host: Adapter;
  hooks: Hook[];
  findings: Finding[];
}

function readGatherSource(file: SourceFile, host: Adapter, project: ProjectReader): GatherSource {
  const isPrivate = (): boolean => project.isPrivate(host, file.path);
  return { path: file.path, host, ...readSource(host, file, project, isPrivate) };
}

/** Every hook once, and those that a manifest can hold. Claims their entries in `files`. */
function collect(
  sources: GatherSource[],
  files: PendingFiles,
): { hooks: Hook[]; gathered: GatheredHook[] } {
  const hooks: Hook[] = [];
  const gathered = new Map<string, GatheredHook>();
  for (const { path, host, hooks: found } of sources) {
    for (const hook of found.filter((each) => !gathered.has(identityOf(each)))) {
      hooks.push(hook);
      const hasFileEnv = hook.run.inheritedEnv !== undefined || heldBackVariables(hook).length > 0;
      if (!obstacleTo(hook))
        gathered.set(identityOf(hook), {
          hook,
          followsSettings: hasFileEnv && path === mainFile(host, "project"),
        });
    }
    // One that is off stays in its file, where the host's own switch can turn it on again.
    const isTaken = ({ hook }: FoundHandler): boolean =>
      gathered.has(identityOf(hook)) && !gathered.get(identityOf(hook))?.hook.run.disabled;
    claim(path, files.parse(host, path).handlers.filter(isTaken), files);
  }
  return { hooks, gathered: [...gathered.values()] };
}

function keptApart({ hooks: [hook], yieldsTo }: Ports, rows: Map<Hook, HookRow>): Finding[] {
  if (!yieldsTo) return [];
  const [own, other] = [hook, yieldsTo].map(({ protocol }) => adapterOf(protocol).facts.label);
  const message = !rows.has(yieldsTo)
    ? `The manifest runs this script already, as ${yieldsTo.name}, so this hook stays on ${own} alone`
    : `${own} and ${other} have different hooks for the same calls. Each keeps its own, and other hosts get the one in ${yieldsTo.source?.file}:${yieldsTo.source?.line}`;
  const help = 'If both should run everywhere, delete "only" and "enabled: false" in the manifest.';
  return [
    {
      ...warning("hosts-differ", message, help),
      hooks: [rows.get(hook)?.name ?? hook.name],
      source: hook.source,
    },
  ];
}

function reportOn(
  sources: GatherSource[],
  hooks: Hook[],
  ports: Ports[],
  files: PendingFiles,
  settings: Settings,
): Report {
  const rows = rowsOf(hooks);
  const findings = [
    ...sources.flatMap((each) => each.findings),
    ...[...rows].flatMap(([hook, row]) => findingsOf(hook, row)),
    ...ports.flatMap((each) => keptApart(each, rows)),
  ];
  return reportOf({ hooks, findings, files: files.edits() }, settings);
}

/**
 * Returns the manifest's `text`. Its `files` record which entries a later `generate` is to take
 * over.
 */
export function gather(options: GatherOptions): Report & { text: string } {
  checkOptions("gather", options, ["sources", "name"]);
  const { name, header = "" } = options;
  const settings = settingsOf(options);
  const project = new ProjectReader(options, options.sources, settings.eventKeys);
  const sources = options.sources.map((file) =>
    readGatherSource(
      file,
      file.host ? adapterOf(file.host) : detectHost(file, [], project),
      project,
    ),
  );
  const files = new PendingFiles(project);
  // What was claimed for an earlier manifest is not in this one.
  files.store("project").claims = {};
  const { hooks, gathered } = collect(sources, files);
  const ports = joinPorts(gathered.map(({ hook }) => hook));
  const hosts = distinct(
    sources.filter((each) => each.hooks.length > 0).map(({ host }) => host.facts.id),
  );
  const text = formatManifest({
    version: 1,
    name,
    targets: options.targets ?? hosts,
    events: eventKeysIn(gathered),
    hooks: manifestHooks(ports, gathered),
  });
  return { ...reportOn(sources, hooks, ports, files, settings), text: header + text };
}

/**
 * The same for the hooks that have been added by hand to a manifest's hosts. `text` has them too.
 */
export function gatherMore(
  options: PlanOptions & { manifest: SourceFile },
): Report & { text: string } {
  checkOptions("gatherMore", options, ["manifest"]);
  const file = readManifest(options.manifest);
  const settings = settingsOf(options, [file]);
  const project = new ProjectReader(options, [options.manifest], settings.eventKeys);
  project.store("project").inherit(file.manifest.name, file.file.path);
  const set = readManifestHooks(file, {}, project);
  const added = handAdded(set, distinct(file.manifest.targets).map(adapterOf), project);
  const sources = [...groupBy(added, ({ path }) => path)].map(([path, own]) => {
    const source = readGatherSource({ path, text: project.read(path) ?? "" }, own[0].host, project);
    const places = new Set<Position | undefined>(own.map(({ found }) => found.source));
    return {
      ...source,
      hooks: source.hooks.filter((hook) => places.has(hook.source) && !hook.run.disabled),
    };
  });
  const files = new PendingFiles(project);
  const { hooks, gathered } = collect(sources, files);
  const known = groupBy(set.hooks, programOf);
  const alone = gathered.map(({ hook }): Ports => {
    const yieldsTo = known
      .get(programOf(hook))
      ?.find((other) => !other.only && overlap(hook, other));
    return { hooks: [hook], barred: [], yieldsTo };
  });
  const ports = [
    ...joinPorts(alone.flatMap(({ hooks, yieldsTo }) => (yieldsTo ? [] : hooks))),
    ...alone.filter(({ yieldsTo }) => yieldsTo),
  ];
  const text = withMoreHooks(
    file,
    manifestHooks(ports, gathered, file.manifest),
    eventKeysIn(gathered),
  );
  return { ...reportOn(sources, hooks, ports, files, settings), text };
}
