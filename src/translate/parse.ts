import type { HostId } from "../adapters/index.ts";
import { distinct } from "../formats/collections.ts";
import type { Finding } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf } from "./options.ts";
import { ProjectReader } from "./read/project.ts";
import type { HookSet, SourceOptions } from "./read/sources.ts";
import { manifestsAmong, readSources } from "./read/sources.ts";
import { forReport } from "./report.ts";

export type ParseOptions = SourceOptions & Pick<PlanOptions, "project" | "list" | "disk" | "map">;

export interface Parsed {
  hooks: Hook<HostId>[];
  /**
   * What is wrong with the files. What concerns one hook on other hosts is in that hook's own
   * `findings`.
   */
  findings: Finding[];
}

/** The hook with all that its set and its manifest say of it. */
function standingAlone(
  hook: Hook,
  { owner, scope, foundOn: [foundOn] }: HookSet,
  accept: readonly string[],
): Hook {
  const complete = (variant: Hook): Hook => ({
    ...variant,
    accept: accept.length > 0 ? distinct([...(variant.accept ?? []), ...accept]) : variant.accept,
    private: (scope !== "project" && foundOn !== undefined) || undefined,
  });
  const overrides = Object.entries(hook.overrides ?? {}).map(([host, variant]) => [
    host,
    variant && complete(variant),
  ]);
  return {
    ...complete(hook),
    overrides: hook.overrides && Object.fromEntries(overrides),
    owner,
    scope,
    foundOn,
  };
}

/** The hooks in hosts' files and manifests, as plain JSON data. */
export function parse(options: ParseOptions): Parsed {
  checkOptions("parse", options, ["sources"]);
  const manifests = manifestsAmong(options);
  const settings = settingsOf(options, manifests.values());
  const project = new ProjectReader(options, options.sources, settings.eventKeys);
  const { sets, findings } = readSources(options, manifests, [], project);
  const hooks = sets.flatMap((set) =>
    set.hooks.map((hook) => standingAlone(hook, set, settings.accept)),
  );
  // Through JSON, so that no two hooks share a part that the caller may edit.
  return JSON.parse(JSON.stringify({ hooks, findings: forReport(findings, settings.accept) }));
}
