import { distinct } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf } from "./options.ts";
import { ProjectReader } from "./read/project.ts";
import type { SourceOptions } from "./read/sources.ts";
import { manifestsAmong, readSources } from "./read/sources.ts";
import { forReport } from "./report.ts";

export type ParseOptions = SourceOptions & Pick<PlanOptions, "project" | "list" | "disk" | "map">;

export interface Parsed {
  hooks: Hook[];
  /** What is wrong with the files. What concerns one hook on other hosts is in that hook's own `findings`. */
  findings: Finding[];
}

/** The hooks in hosts' files and manifests, as plain JSON data. */
export function parse(options: ParseOptions): Parsed {
  checkOptions("parse", options, ["sources"]);
  const manifests = manifestsAmong(options);
  const settings = settingsOf(options, manifests.values());
  const project = new ProjectReader(options, options.sources, settings.eventKeys);
  const { sets, findings } = readSources(options, manifests, [], project);
  // What a manifest accepts for all its hooks must travel with each.
  const accepting = (hook: Hook): Hook =>
    settings.accept.length > 0
      ? { ...hook, accept: distinct([...(hook.accept ?? []), ...settings.accept]) }
      : hook;
  const hooks = sets.flatMap(({ owner, scope, foundOn: [foundOn], hooks: own }) =>
    own.map((hook) => {
      const overrides =
        hook.overrides &&
        Object.fromEntries(
          Object.entries(hook.overrides).map(([id, each]) => [id, each && accepting(each)]),
        );
      return { ...accepting(hook), overrides, owner, scope, foundOn };
    }),
  );
  // Through JSON, so that no two hooks share a part that the caller may edit.
  return JSON.parse(JSON.stringify({ hooks, findings: forReport(findings, settings.accept) }));
}
