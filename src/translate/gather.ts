// Gathers the hooks of several hosts into one manifest.

import type { FoundHandler } from "../adapters/adapter.ts";
import { adapterOf, type HostId, hostHookOf } from "../adapters/index.ts";
import { mainFile } from "../adapters/shared/files.ts";
import { distinct } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import type { SourceFile } from "../ir/source.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf } from "./options.ts";
import { needsTerminal } from "./place/terminal.ts";
import { isManaged } from "./read/adoption.ts";
import { detectHost } from "./read/detect.ts";
import { ProjectReader } from "./read/project.ts";
import { readSource } from "./read/source.ts";
import type { HookRow, Report } from "./report.ts";
import { reportOf, rowsOf } from "./report.ts";
import { identityOf } from "./store/identity.ts";
import type { GatheredHook } from "./write/manifest.ts";
import { formatManifest } from "./write/manifest.ts";
import { PendingFiles } from "./write/pending-files.ts";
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

/**
 * Returns the manifest's `text`. Its `files` record which entries a later `generate` is to take
 * over.
 */
export function gather(options: GatherOptions): Report & { text: string } {
  checkOptions("gather", options, ["sources", "name"]);
  const settings = settingsOf(options);
  const project = new ProjectReader(options, options.sources, settings.eventKeys);
  const sources = options.sources.map((file) => {
    const host = file.host ? adapterOf(file.host) : detectHost(file, [], project);
    return {
      path: file.path,
      host,
      ...readSource(host, file, project, () => project.isPrivate(host, file.path)),
    };
  });

  const files = new PendingFiles(project);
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
    claim(path, project.parse(host, path).handlers.filter(isTaken), files);
  }
  const hosts = distinct(
    sources.filter((each) => each.hooks.length > 0).map(({ host }) => host.facts.id),
  );
  const text = formatManifest(
    options.name,
    options.targets ?? hosts,
    [...gathered.values()],
    options.header,
  );
  const findings = [
    ...sources.flatMap((each) => each.findings),
    ...[...rowsOf(hooks)].flatMap(([hook, row]) => findingsOf(hook, row)),
  ];
  return { ...reportOf({ hooks, findings, files: files.edits() }, settings), text };
}
