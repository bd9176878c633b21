import { eventFact } from "../adapters/facts.ts";
import { adapterOf, type HostId } from "../adapters/index.ts";
import type { Finding, Grade } from "../ir/finding.ts";
import type { SourceHook } from "../ir/hook.ts";
import type { Folder, Position } from "../ir/source.ts";
import type { FileEdit } from "./write/pending-files.ts";

export interface HookRow {
  /** Unique in the report. */
  name: string;
  /** The shared name of the event, or its host's name where no other host has it. */
  event: string;
  filter?: string;
  source: Position;
  targets: Partial<Record<HostId, { grade: Grade }>>;
}

export interface Step {
  host?: string;
  title: string;
  commands: string[];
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

/** Makes rows, numbering hooks that share a name. */
export function rowMaker(): (hook: SourceHook) => HookRow {
  const counts = new Map<string, number>();
  return ({ hook, source }) => {
    let name = hook.name;
    while (counts.has(name)) {
      counts.set(hook.name, (counts.get(hook.name) ?? 0) + 1);
      name = `${hook.name}-${counts.get(hook.name)}`;
    }
    counts.set(name, 1);
    const event = eventFact(adapterOf(hook.protocol).facts, hook.on)?.event ?? hook.on;
    return { name, event, filter: hook.condition?.rule ?? hook.matcher?.text, source, targets: {} };
  };
}

export const isError = ({ severity, accepted }: Finding): boolean => severity === "error" && !accepted;

export function finishReport(hooks: HookRow[], found: Finding[], files: FileEdit[], accept: readonly string[], strict = false): Report {
  const marked = found.map((finding) =>
    finding.code !== "hand-edit" && accept.includes(finding.code) ? { ...finding, accepted: true } : finding,
  );
  const findings = (["error", "warning", "info"] as const).flatMap((level) => marked.filter(({ severity }) => severity === level));
  const hasLoss = findings.some(({ severity, accepted }) => severity !== "info" && !accepted);
  const withheld = findings.some(({ code }) => code === "hand-edit") ? "hand-edit" : strict && hasLoss ? "strict" : undefined;
  return withheld ? { hooks, findings, files: [], withheld } : { hooks, findings, files };
}
