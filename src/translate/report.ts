import type { HostId } from "../adapters/index.ts";
import { hostHookOf } from "../adapters/index.ts";
import { memo } from "../formats/collections.ts";
import { compact } from "../formats/values.ts";
import type { Finding, Grade } from "../ir/finding.ts";
import type { Hook } from "../ir/hook.ts";
import type { Folder, Position } from "../ir/source.ts";
import type { Settings } from "./options.ts";
import type { PlacedInstallation } from "./place/placement.ts";
import type { FileEdit } from "./write/pending-files.ts";
import type { Step } from "./write/plugin.ts";

export interface HookRow {
  /** Unique in the report. */
  name: string;
  /** The shared name of the event, or its host's name where no other host has it. */
  event: string;
  filter?: string;
  /** Absent for a hook that a program built. */
  source?: Position;
  targets: Partial<Record<HostId, { grade: Grade }>>;
}

export interface Report {
  /** One row for each handler that was read. */
  hooks: HookRow[];
  /** Most serious first. */
  findings: Finding[];
  /** In the order in which they must be written. Empty when a finding withholds them. */
  files: FileEdit[];
  /** Folders to fill whole: plugins, and the scripts of user-scope hooks. */
  folders?: Folder[];
  /** What the user has to run next. */
  steps?: Step[];
  /** Why nothing may be written. */
  withheld?: "hand-edit" | "strict" | "linked-file";
}

/** What an operation has found and planned. */
export interface Results extends Partial<Pick<Report, "files" | "folders" | "steps">> {
  hooks?: Hook[];
  placed?: PlacedInstallation[];
  /** Those that placing did not make. */
  findings: Finding[];
}

function describeFilter(hook: Hook): string | undefined {
  const { tools = [], mcp = [], causes = [], agents = [], residue } = hook.filter;
  const { matcher, filter: unspelled } = hostHookOf(hook);
  const shared = [...tools, ...mcp.map((glob) => `mcp:${glob}`), ...causes, ...agents];
  return residue?.rule ?? (unspelled ? shared.join("|") : matcher?.text);
}

/** A row for each hook, with no grades yet. Hooks that share a name are numbered. */
export function rowsOf(hooks: Hook[]): Map<Hook, HookRow> {
  const counts = new Map<string, number>();
  const rows = new Map<Hook, HookRow>();
  for (const hook of hooks) {
    const { event, source } = hook;
    let { name } = hook;
    while (counts.has(name)) {
      counts.set(hook.name, (counts.get(hook.name) ?? 0) + 1);
      name = `${hook.name}-${counts.get(hook.name)}`;
    }
    counts.set(name, 1);
    rows.set(hook, {
      name,
      event: typeof event === "string" ? event : event.key,
      filter: describeFilter(hook),
      source,
      targets: {},
    });
  }
  return rows;
}

/** Many hooks share the very same finding, so its key is made once. */
const contentOf = memo(({ code, severity, message, help, source }: Finding) =>
  JSON.stringify([code, severity, message, help, source]),
);

/** Joins the findings that say the same of several hooks on one host. */
class JoinedFindings {
  readonly all: Finding[] = [];
  private readonly byHost = new Map<string, Map<string, string[]>>();

  add(finding: Finding, host: string, { name, source }: HookRow, accepted?: boolean): void {
    // What is about a host as a whole is said once, whichever target it came up on.
    const isAboutHost = finding.hooks?.length === 0;
    const scope = isAboutHost ? "" : accepted ? `${host} accepted` : host;
    const known = this.byHost.get(scope) ?? new Map<string, string[]>();
    const key = isAboutHost ? finding.message : contentOf(finding);
    const hooks = known.get(key);
    if (!hooks) {
      const names = isAboutHost ? [] : [name];
      this.byHost.set(scope, known.set(key, names));
      this.all.push({
        ...finding,
        host,
        hooks: names,
        source: isAboutHost ? undefined : (finding.source ?? source),
        accepted,
      });
    } else if (!isAboutHost && hooks.at(-1) !== name) hooks.push(name);
  }
}

/** Each hook's row with its grades, and what placing has found. */
export function gradesOf(
  hooks: Hook[],
  installations: PlacedInstallation[],
): Pick<Report, "hooks" | "findings"> {
  const rows = rowsOf(hooks);
  const joined = new JoinedFindings();
  for (const { target, placed } of installations) {
    const host = target.facts.id as HostId;
    for (const { given, hook, grade, findings } of placed) {
      // Hooks that are only kept have no row.
      const row = rows.get(given);
      if (!row) continue;
      row.targets[host] = { grade };
      for (const finding of findings)
        joined.add(finding, host, row, hook.accept?.includes(finding.code) || undefined);
    }
  }
  return { hooks: [...rows.values()], findings: joined.all };
}

/** Most serious first, with only the fields that a report shows. */
export function forReport(findings: Finding[], accept: readonly string[]): Finding[] {
  const shown = findings.map(({ code, severity, host, hooks, message, help, source, accepted }) => {
    const isAccepted = accepted || (code !== "hand-edit" && accept.includes(code));
    return compact({
      code,
      severity,
      host,
      hooks: hooks ?? [],
      message,
      help,
      source,
      accepted: isAccepted || undefined,
    });
  });
  return (["error", "warning", "info"] as const).flatMap((level) =>
    shown.filter(({ severity }) => severity === level),
  );
}

export function reportOf(
  { hooks = [], placed = [], findings: others, files = [], folders = [], steps = [] }: Results,
  { accept, strict }: Settings,
): Report {
  const graded = gradesOf(hooks, placed);
  const findings = forReport([...graded.findings, ...others], accept);
  const report = { hooks: graded.hooks, findings, files: [] };
  if (findings.some(({ code }) => code === "hand-edit"))
    return { ...report, withheld: "hand-edit" };
  if (strict && findings.some(({ severity, accepted }) => severity !== "info" && !accepted))
    return { ...report, withheld: "strict" };
  return {
    ...report,
    files,
    ...(folders.length > 0 && { folders }),
    ...(steps.length > 0 && { steps }),
  };
}

export const isError = ({ severity, accepted }: Finding): boolean =>
  severity === "error" && !accepted;

export interface FindingPlace {
  hook?: string;
  source?: Position;
}

/** Returns a function that gives each hook and place that a finding is about. */
export function placesIn({
  hooks: rows,
}: Pick<Report, "hooks">): (finding: Finding) => FindingPlace[] {
  const sources = new Map(rows.map(({ name, source }) => [name, source]));
  return ({ hooks = [], source }) => {
    if (hooks.length === 0) return [{ source }];
    const isAtHooks = source === sources.get(hooks[0] ?? "");
    return hooks.map((hook) => ({ hook, source: isAtHooks ? sources.get(hook) : source }));
  };
}
