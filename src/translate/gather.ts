// Gathers the hooks of several hosts into one manifest.

import { adapterOf, type HostId } from "../adapters/index.ts";
import { mainFile } from "../adapters/shared/files.ts";
import type { Hook } from "../ir/hook.ts";
import type { SourceFile } from "../ir/source.ts";
import type { PlanOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import { detectHost, readFile, readSource } from "./read/sources.ts";
import type { Report } from "./report.ts";
import { identityOf } from "./store/identity.ts";
import { formatManifest, obstacleTo } from "./write/manifest.ts";
import { claim } from "./write/takeover.ts";

export interface GatherOptions extends PlanOptions {
  sources: (SourceFile & { host?: HostId })[];
  name: string;
  /** By default, the sources' hosts. */
  targets?: HostId[];
  /** Comment lines for the top of the file. */
  header?: string;
}

/** Returns the manifest's `text`. Its `files` record which entries a later `generate` is to take over. */
export function gather(options: GatherOptions): Report & { text: string } {
  const { sources, name, header } = options;
  const plan = new Plan(options, draftOf(options, sources));
  const { draft, keys } = plan;
  const hosts = new Set<string>();
  const gathered = new Map<string, Hook>();
  for (const file of sources) {
    const host = file.host ? adapterOf(file.host) : detectHost(file, [], draft.original);
    const { hooks, findings } = readSource(host, file, draft.original, keys, () => plan.isPrivate(host, file.path));
    if (hooks.length > 0) hosts.add(host.facts.id);
    plan.findings.push(...findings);
    for (const each of hooks.filter(({ hook }) => !gathered.has(identityOf(hook)))) {
      const { hook, source } = each;
      const [row, obstacle] = [plan.addRow(each), obstacleTo(hook)];
      for (const { code, message, help } of (!obstacle && each.omissions) || [])
        plan.findings.push({ code, severity: "warning", hook: row.name, message, help, source });
      if (obstacle)
        plan.findings.push({
          code: "left-in-place",
          severity: "warning",
          hook: row.name,
          message: `${obstacle}. It is not in the manifest`,
          help: "It stays in its own file.",
          source,
        });
      else gathered.set(identityOf(hook), file.path === mainFile(host, "project") && each.omissions ? { ...hook, inheritedEnv: {} } : hook);
    }
    const { handlers } = readFile(host, file, draft.original, keys);
    claim(
      file.path,
      "project",
      // One that is off stays in its file, where the host's own switch can turn it on again.
      handlers.filter(({ hook }) => gathered.has(identityOf(hook)) && !gathered.get(identityOf(hook))?.disabled),
      draft,
    );
  }
  return { ...plan.report(), text: formatManifest(name, options.targets ?? [...hosts], [...gathered.values()], header) };
}
