import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { suggest } from "../adapters/shared/names.ts";
import { type Code, codes, type Finding } from "../ir/finding.ts";
import type { Scope, SourceHook } from "../ir/hook.ts";
import { InputError, type Project, type SourceFile } from "../ir/source.ts";
import { Draft } from "./draft.ts";
import { install } from "./install.ts";
import { finishReport, type HookRow, type Report, rowMaker } from "./report.ts";
import { detectHost, readSource, scopeOf } from "./sources.ts";
import { trustFindings } from "./trust.ts";

export interface ConvertOptions {
  sources: SourceFile[];
  /** Detected for each source when absent. */
  from?: HostId;
  /** `all` is every host but a source's own. */
  to: HostId[] | "all";
  /** The files that exist already, by path, or a function that reads one. Targets are merged into them. */
  project?: Record<string, string> | Project;
  /** Where to write. A local or user source keeps its scope unless this is `project`. */
  scope?: Scope;
  /** Whose entries these are. By default, each source file owns its own. */
  owner?: string;
  /** With `false`, writes plain entries for scripts that will be ported by hand. */
  bridge?: boolean;
  accept?: Code[];
  /** Withholds the files on any loss that is not accepted. */
  strict?: boolean;
  /** Writes over hand edits to hookport's entries. */
  force?: boolean;
}

interface Batch {
  owner: string;
  scope: Scope;
  hosts: Set<Adapter>;
  hooks: SourceHook[];
}

function checkCodes(accept: readonly string[]): void {
  const unknown = accept.find((code) => !Object.hasOwn(codes, code));
  if (unknown === undefined) return;
  const meant = suggest(unknown, Object.keys(codes));
  throw new InputError(
    `There is no finding "${unknown}" to accept`,
    meant ? `Did you mean ${meant}?` : "Use a code as the report prints it.",
  );
}

function readerOf(project: ConvertOptions["project"] = {}, sources: SourceFile[]): Project {
  const given = new Map(sources.map(({ path, text }) => [path, text]));
  const read: Project = typeof project === "function" ? project : (path) => (Object.hasOwn(project, path) ? project[path] : undefined);
  return (path) => given.get(path) ?? read(path);
}

/** Plans a conversion. It touches no file and runs nothing: the caller writes `files`. */
export function convert(options: ConvertOptions): Report {
  const { sources, from, to, bridge = true, accept = [], force = false } = options;
  checkCodes(accept);
  const named = to === "all" ? [] : [...new Set(to)].map(adapterOf);
  const draft = new Draft(readerOf(options.project, sources));
  const findings: Finding[] = [];

  const batches = new Map<string, Batch>();
  for (const file of new Map(sources.map((source) => [source.path, source])).values()) {
    const host = from ? adapterOf(from) : detectHost(file, named, draft.original);
    const read = readSource(host, file, draft.original);
    const own = scopeOf(host, file.path);
    const scope = own === "project" || options.scope === "project" ? (options.scope ?? own) : own;
    const owner = options.owner ?? file.path;
    const batch = batches.get(`${scope} ${owner}`) ?? { owner, scope, hosts: new Set(), hooks: [] };
    batches.set(`${scope} ${owner}`, { ...batch, hosts: batch.hosts.add(host), hooks: batch.hooks.concat(read.hooks) });
    findings.push(...read.findings);
  }

  const rowFor = rowMaker();
  const written = new Map<string, Adapter>();
  const rows = [...batches.values()].flatMap((batch): HookRow[] => {
    const own = batch.hooks.map(rowFor);
    for (const target of to === "all" ? adapters.filter((adapter) => !batch.hosts.has(adapter)) : named) {
      const host = target.facts.id as HostId;
      const result = install({ ...batch, bridge, accept, force }, target, draft);
      for (const [index, { grade, notes, source }] of result.placed.entries()) {
        const row = own[index] as HookRow;
        row.targets[host] = { grade };
        for (const note of notes) findings.push({ ...note, host, hook: row.name, source });
      }
      for (const finding of result.findings) findings.push(finding);
      written.set(target.facts.files[batch.scope]?.[0] ?? "", target);
    }
    return own;
  });

  const files = draft.edits();
  if (rows.length === 0 && files.length === 0) {
    const where = sources.map(({ path }) => path).join(", ");
    throw new InputError(`There are no hooks in ${where || "the project"}`, "Check the file, and the host given with --from.");
  }
  const owners = [...batches.values()].map(({ owner }) => owner);
  const trust = [...written].flatMap(([path, target]) => (path ? trustFindings(target, path, draft, owners) : []));
  return finishReport(rows, findings.concat(trust), files, accept, options.strict);
}
