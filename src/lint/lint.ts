// Checks hook files, and runs nothing.

import { adapterOf, type HostId } from "../adapters/index.ts";
import { isFileOf, scopes } from "../adapters/shared/files.ts";
import { distinct, groupBy } from "../formats/collections.ts";
import { asFields, asList } from "../formats/values.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Layout, SourceFile } from "../ir/source.ts";
import { unlessBadInput } from "../ir/source.ts";
import { checkOptions } from "../translate/check-options.ts";
import { obstacleTo } from "../translate/gather.ts";
import type { PlanOptions, Settings } from "../translate/options.ts";
import { settingsOf, targetsOf } from "../translate/options.ts";
import { place } from "../translate/place/place.ts";
import { handAdded } from "../translate/read/hand-added.ts";
import { installationsOf } from "../translate/read/installations.ts";
import { readManifestHooks } from "../translate/read/manifest.ts";
import type { ManifestFile } from "../translate/read/manifest-file.ts";
import { readManifest } from "../translate/read/manifest-file.ts";
import { ProjectReader } from "../translate/read/project.ts";
import { manifestsAmong } from "../translate/read/sources.ts";
import { asEmptyTarget } from "../translate/read/targets.ts";
import { unwrap } from "../translate/read/unwrap.ts";
import type { Report } from "../translate/report.ts";
import { forReport, gradesOf } from "../translate/report.ts";
import { staleConversions } from "../translate/stale.ts";
import { ignoredStore, missingEntries } from "../translate/upkeep.ts";
import { PendingFiles } from "../translate/write/pending-files.ts";
import { reshaped, withFixes } from "./fix.ts";
import type { Fix, Subject } from "./rule.ts";
import { rules } from "./rules/index.ts";
import type { LintSource } from "./sources.ts";
import { readHostSource, readManifestSource } from "./sources.ts";
import { subjectsOf } from "./subjects.ts";

export interface LintOptions extends Omit<PlanOptions, "disk"> {
  sources: (SourceFile & { host?: HostId })[];
  /**
   * The hosts to check portability to. By default a manifest's targets, else the sources' hosts.
   */
  to?: HostId[] | "all";
  /** The project's hookport.yaml, for its targets and the rules that it switches off. */
  manifest?: SourceFile;
  /** Lets rules check that scripts exist and can be run. */
  disk?: Subject["disk"] & Layout;
  /** Also applies the rules for this system. */
  os?: "windows";
  /** Returns the repaired sources in `files`, and the findings that are left. */
  fix?: boolean;
}

/** The rules say these better. */
const coveredByRules = [
  "dead-matcher",
  "unknown-event",
  "hook-disabled",
  "scope-overrides",
  "file-not-loaded",
  "no-terminal",
];

/** A rule's finding, with the edit that mends it. */
type Mendable = Finding & { file: string; fix?: Fix };

function applyRules(
  subject: Subject,
  accept: readonly string[],
  os?: LintOptions["os"],
): Mendable[] {
  const { hook, entry, facts, source, file } = subject;
  const off = asList(asFields(entry.handler._hookport).off);
  return rules
    .filter((rule) => (rule.os ?? os) === os)
    .filter(({ code }) => !off.includes(code) && !accept.includes(code))
    .flatMap(({ code, checkHook }) =>
      [checkHook?.(subject) || []].flat().map((finding) => ({
        code,
        host: facts.id,
        hooks: [hook.name],
        file,
        ...finding,
        source: finding.source ?? source,
      })),
    );
}

/**
 * The converter's own grades and findings, for a project that has none of the targets' files yet.
 */
function checkPortability(
  sources: LintSource[],
  to: LintOptions["to"],
  usual: string[],
  settings: Settings,
): Pick<Report, "hooks" | "findings"> {
  const installations = sources.flatMap(({ set, targets = usual }) => {
    const hosts = to ? targetsOf(to) : distinct(targets).map(adapterOf);
    return set
      ? installationsOf(
          set,
          hosts.filter(({ facts }) => !set.foundOn.includes(facts.id)),
        )
      : [];
  });
  const hooks = sources.flatMap(({ set }) => set?.hooks ?? []);
  const graded = gradesOf(hooks, place(installations.map(asEmptyTarget), settings));
  return {
    ...graded,
    findings: graded.findings.filter(
      ({ severity, code }) => severity !== "info" && !coveredByRules.includes(code),
    ),
  };
}

/** Hooks that were added to one of a manifest's hosts, and that its other hosts could have too. */
function notInManifest(file: ManifestFile, project: ProjectReader): Finding[] {
  const targets = distinct(file.manifest.targets).map(adapterOf);
  const set = readManifestHooks(file, {}, project);
  return (targets.length > 1 ? handAdded(set, targets, project) : []).flatMap(
    ({ host, path, found }) => {
      const [hook] = unwrap([{ found }], path, project);
      if (!hook || typeof hook.event !== "string" || hook.run.disabled || obstacleTo(hook))
        return [];
      const message = `This hook is not in ${file.file.path}, so only ${host.facts.label} has it`;
      return {
        ...warning(
          "not-in-manifest",
          message,
          "Run hookport init --merge, then hookport generate.",
        ),
        host: host.facts.id,
        hooks: [hook.name],
        source: found.source,
      };
    },
  );
}

/** What concerns the generated files together, if some of them are being checked. */
function checkUpkeep(
  sources: LintSource[],
  manifest: ManifestFile | undefined,
  { disk }: LintOptions,
  project: ProjectReader,
  settings: Settings,
): Finding[] {
  const checked = scopes.filter((scope) =>
    sources.some(({ host, path }) => (host ? isFileOf(host, scope, path) : scope === "project")),
  );
  const paths = sources.map(({ path }) => path);
  const added =
    (manifest &&
      checked.includes("project") &&
      unlessBadInput(() => notInManifest(manifest, project))) ||
    [];
  return [
    ...checked.flatMap((scope) => staleConversions(scope, project, settings)),
    ...checked.flatMap((scope) => missingEntries(scope, project)),
    ...(checked.includes("project") ? ignoredStore(project, disk ?? {}) : []),
    ...added.filter(({ source }) => paths.includes(source?.file ?? "")),
  ];
}

function check(options: LintOptions): {
  report: Report;
  sources: LintSource[];
  mendable: Mendable[];
} {
  const own = options.manifest && readManifest(options.manifest);
  const manifests = manifestsAmong({ sources: options.sources.filter(({ host }) => !host) });
  const settings = settingsOf(options, [...(own ? [own] : []), ...manifests.values()]);
  const project = new ProjectReader(
    { ...options, disk: undefined },
    options.sources,
    settings.eventKeys,
  );
  const sources = options.sources.map((file) => {
    const manifest = manifests.get(file.path);
    return manifest ? readManifestSource(manifest, project) : readHostSource(file, project);
  });

  const subjects = subjectsOf(
    sources.flatMap(({ handlers }) => handlers),
    project,
    options.disk,
  );
  const mendable = subjects.flatMap((subject) => applyRules(subject, settings.accept, options.os));
  const present = sources.flatMap(({ host }) => host?.facts.id ?? []);
  const ported = checkPortability(sources, options.to, own?.manifest.targets ?? present, settings);

  const upkeep = checkUpkeep(
    sources,
    own ?? [...manifests.values()][0],
    options,
    project,
    settings,
  );

  const all = [
    ...sources.flatMap(({ faults }) => faults),
    ...mendable,
    ...upkeep,
    ...ported.findings,
  ];
  // Handlers in one group share its faults.
  const once = new Map(
    all.map((finding) => [
      JSON.stringify([finding.code, finding.message, finding.source, finding.hooks?.slice(1)]),
      finding,
    ]),
  );
  const findings = forReport([...once.values()], settings.accept).filter(
    ({ accepted }) => !accepted,
  );
  return { report: { hooks: ported.hooks, findings, files: [] }, sources, mendable };
}

export function lint(options: LintOptions): Report {
  checkOptions("lint", options, ["sources"]);
  const first = check(options);
  if (!options.fix) return first.report;

  // A file's shape is repaired first, since the rules can see only the hooks of a sound file.
  const project = new ProjectReader({ ...options, disk: undefined }, options.sources);
  const shaped = options.sources.map((file, index) => {
    const host = first.sources[index]?.host;
    return host
      ? { path: file.path, text: reshaped(host, file, project.read), host: host.facts.id as HostId }
      : file;
  });
  const fixes = groupBy(check({ ...options, sources: shaped }).mendable, ({ file }) => file);
  const sources = shaped.map((file) =>
    file.host
      ? {
          ...file,
          text: withFixes(file, fixes.get(file.path)?.flatMap(({ fix }) => fix ?? []) ?? []),
        }
      : file,
  );
  const files = new PendingFiles(project);
  for (const { path, text } of sources) files.put(path, text);
  return {
    ...check({ ...options, sources }).report,
    files: files.edits().filter(({ change }) => change !== "unchanged"),
  };
}
