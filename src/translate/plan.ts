// Gathers the edits, grades and findings of one command.

import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, type HostId } from "../adapters/index.ts";
import { mainFile, scopeOf } from "../adapters/shared/files.ts";
import { suggest } from "../formats/words.ts";
import { eventNames } from "../ir/event.ts";
import { codes, type Finding, ruleCodes } from "../ir/finding.ts";
import { type Destination, isScript, type SourceHook } from "../ir/hook.ts";
import type { Manifest } from "../ir/manifest.ts";
import { type Folder, InputError, type Lister, type Project, type SourceFile } from "../ir/source.ts";
import type { Folders, PlanOptions } from "./options.ts";
import { guestsOf } from "./place/neighbours.ts";
import { finishReport, type HookRow, type Report, rowMaker, type Step } from "./report.ts";
import { identityOf } from "./store/identity.ts";
import { recordsOf } from "./store/ledger.ts";
import { HostFile } from "./write/host-file.ts";
import { type Installation, type Installed, install } from "./write/install.ts";
import { PendingFiles } from "./write/pending-files.ts";
import { trustFindings } from "./write/trust.ts";

function checkNames(kind: string, given: readonly string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const meant = suggest(unknown, known);
  throw new InputError(
    `There is no ${kind} "${unknown}"`,
    meant ? `Did you mean ${meant}?` : `Use one of ${known.slice(0, 14).join(", ")}${known.length > 14 ? ", …" : "."}`,
  );
}

export function draftOf({ project = {}, list }: Pick<PlanOptions, "project" | "list">, given: SourceFile[] = []): PendingFiles {
  const texts = new Map([
    ...Object.entries(typeof project === "function" ? {} : project),
    ...given.map(({ path, text }): [string, string] => [path, text]),
  ]);
  const inMemory: Lister = (folder) => [...texts.keys()].filter((path) => folder === "." || path.startsWith(`${folder}/`)).sort();
  const outer: Project = typeof project === "function" ? project : () => undefined;
  return new PendingFiles(
    Object.assign((path: string) => texts.get(path) ?? outer(path), { movedTo: outer.movedTo }),
    list ?? inMemory,
  );
}

type Request = Pick<Installation, "owner" | "destination"> & Partial<Omit<Installation, "hooks">> & { hooks: (SourceHook | undefined)[] };

export class Plan {
  readonly findings: Finding[] = [];
  readonly rows: HookRow[] = [];
  readonly folders: Folder[] = [];
  readonly steps: Step[] = [];
  readonly disk: Folders;
  keys: Record<string, string>;
  accept: string[];
  private readonly rowFor = rowMaker();
  private readonly said = new Set<string>();
  private readonly done: { adapter: Adapter; destination: Destination; owner: string; hooks: Request["hooks"]; rows: HookRow[] }[] = [];

  constructor(
    private readonly options: PlanOptions,
    readonly draft: PendingFiles,
  ) {
    [this.keys, this.accept] = [options.map ?? {}, options.accept ?? []];
    this.disk = options.disk ?? {
      exists: (path) => draft.list(path).length > 0 || draft.original(path) !== undefined,
      isWithin: () => true,
    };
    checkNames("finding", this.accept, [...Object.keys(codes), ...ruleCodes]);
    checkNames("event", Object.keys(options.map ?? {}), eventNames);
  }

  /** Takes on a manifest's settings, below those that were given. */
  adopt({ events, accept = [] }: Manifest): void {
    this.keys = { ...events, ...this.keys };
    this.accept = [...this.accept, ...accept];
  }

  /** A local or user file, one that git ignores, or one that a link brings in from outside the project. */
  isPrivate(host: Adapter, path: string): boolean {
    if (scopeOf(host, path) !== "project") return true;
    return !path.startsWith("../") && (!this.disk.isWithin(path, ".") || (this.disk.exists(path) && this.disk.isIgnored?.(path) === true));
  }

  addRow(hook: SourceHook): HookRow {
    const row = this.rowFor(hook);
    this.rows.push(row);
    return row;
  }

  /** `rows` go with the hooks, in order. */
  install(adapter: Adapter, given: Request, rows: HookRow[], draft = this.draft): Installed {
    const {
      accept,
      keys,
      options: { force = false },
    } = this;
    const wanted = rows.filter((_, index) => given.hooks[index]);
    const host = adapter.facts.id as HostId;
    const installed = install(
      {
        bridge: true,
        accept,
        force,
        keys,
        layout: draft === this.draft ? this.disk : undefined,
        ...given,
        hooks: given.hooks.filter((each) => each !== undefined),
      },
      adapter,
      draft,
    );
    installed.placed.forEach(({ grade, notes, source, accept: own }, index) => {
      const row = wanted[index];
      if (!row) return;
      row.targets[host] = { grade };
      for (const { code, severity, message, help, source: cause, general } of notes) {
        if (general && this.said.has(message)) continue;
        const finding: Finding = general
          ? { code, severity, host, message, help }
          : { code, severity, host, hook: row.name, message, help, source: cause ?? source };
        if (general) this.said.add(message);
        if (own?.includes(code)) finding.accepted = true;
        this.findings.push(finding);
      }
    });
    for (const finding of installed.findings) this.findings.push(finding);
    if (draft === this.draft) this.done.push({ adapter, destination: given.destination, owner: given.owner, hooks: given.hooks, rows });
    return installed;
  }

  /** Some of a host's own handlers can stand down only through the bridge. */
  private regrade(host: Adapter, bridged: Set<string>): void {
    for (const { hooks, rows } of this.done.filter(({ adapter }) => adapter === host && bridged.size > 0)) {
      for (const [index, { targets }] of rows.entries()) {
        const [hook, target] = [hooks[index]?.hook, targets[host.facts.id as HostId]];
        if (hook && target?.grade === "native" && bridged.has(identityOf(hook))) target.grade = "bridged";
      }
    }
  }

  /** An owner's entries stand down on hosts that have copies of them, so they change when those copies come or go. */
  private updateHostsOfGuests(): void {
    const { draft } = this;
    for (const [index, { adapter: guest, destination, owner }] of [...this.done.entries()]) {
      const host = guest.facts.alsoLoads && adapterOf(guest.facts.alsoLoads.host);
      const path = host && guestsOf(host, destination).includes(guest) && mainFile(host, destination);
      const records = path ? recordsOf(draft.read, destination, path, owner) : [];
      const isCurrent = this.done
        .slice(index)
        .some((each) => each.adapter === host && each.destination === destination && each.owner === owner);
      if (!host || !path || isCurrent || records.length === 0) continue;
      const hooks = new HostFile(host, path, { destination, owner, keys: {} }, draft).ownHooks();
      const bridge = !records.some(({ original }) => original && isScript(original.action) && original.protocol !== host.facts.id);
      const { placed } = this.install(host, { owner, destination, hooks, bridge, accept: ["scope-widened", "stale-copy"] }, []);
      this.regrade(
        host,
        new Set(placed.flatMap(({ hook, routes }) => (routes && hook.protocol === host.facts.id ? identityOf(hook) : []))),
      );
    }
  }

  report(): Report {
    this.updateHostsOfGuests();
    const owners = this.done.map(({ owner }) => owner);
    const written = new Map(this.done.map(({ adapter, destination }) => [mainFile(adapter, destination), adapter]));
    const trust = [...written].flatMap(([path, adapter]) => (path ? trustFindings(adapter, path, this.draft, owners) : []));
    const report = finishReport(this.rows, this.findings.concat(trust), this.draft.edits(), this.accept, this.options.strict);
    const { folders, steps } = this;
    return report.withheld ? report : { ...report, ...(folders.length > 0 && { folders }), ...(steps.length > 0 && { steps }) };
  }
}
