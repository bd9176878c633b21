// Puts one owner's hooks on one target.
import type { Adapter } from "../../adapters/adapter.ts";
import { filesOf } from "../../adapters/shared/files.ts";
import type { Finding } from "../../ir/finding.ts";
import type { SourceHook } from "../../ir/hook.ts";
import { InputError, type Layout, type Position, type Project } from "../../ir/source.ts";
import { guestsWithCopies, overridden, runsTwice } from "../place/neighbours.ts";
import { type Placement, type PlacementOptions, Placer, withNotes } from "../place/place.ts";
import type { Note } from "../place/route.ts";
import { identityOf } from "../store/identity.ts";
import { type Placed, type Planned, planEntries } from "./entries.ts";
import { HostFile } from "./host-file.ts";
import type { PendingFiles } from "./pending-files.ts";

export interface Installation extends Omit<PlacementOptions, "guests" | "env"> {
  owner: string;
  hooks: SourceHook[];
  force: boolean;
  /** The caller reports the hooks that go. */
  isQuiet?: boolean;
  /** Where module hooks' sources are read, if not in the draft. */
  sources?: Project;
  /** Absent for a draft that is not of the project. */
  layout?: Layout;
}

export interface Installed {
  /** Each hook's placement, in order. */
  placed: Placed[];
  planned: Planned[];
  /** About the file itself. */
  findings: Finding[];
}

const hooksOff = (label: string, source: Position): Note => ({
  code: "hooks-off",
  severity: "error",
  message: `A setting stops ${label} from running these hooks`,
  help: "Switch them on.",
  source,
});

/** Why the host runs none of a file's hooks, if it does not. */
function silenced(label: string, { fatal, path }: HostFile, files: HostFile[]): Note | undefined {
  const setting = files.find(({ switchedOff }) => switchedOff)?.switchedOff;
  if (setting) return hooksOff(label, setting);
  return fatal && { ...hooksOff(label, fatal.source), message: `${fatal.message}, so ${label} runs no hook in ${path}`, help: fatal.help };
}

/** The hooks that need no new entry, because the target has them or has moved on from them. */
function settled(
  { facts: { id, label } }: Adapter,
  files: HostFile[],
  { accept, hooks }: Installation,
): (hook: SourceHook) => Placement | undefined {
  const present = files.flatMap((file) => file.others.flatMap(({ hooks, owner }) => hooks.map((each) => ({ ...each, owner, file }))));
  if (present.length === 0 || hooks.length === 0) return () => undefined;
  // Another owner's copy counts only if it has the same origin: otherwise removing that owner would remove this hook.
  const live = present.filter(({ hook }) => !hook.disabled);
  // Of several copies the last one stays, so those in files that load come last.
  live.sort((a, b) => Number(!a.file.fatal) - Number(!b.file.fatal));
  const holders = new Map(live.map(({ hook, origin, owner, file }) => [`${owner ? origin : ""}\n${identityOf(hook)}`, file]));
  const handWritten = new Set(present.filter(({ owner }) => !owner).map(({ origin }) => origin));
  const notes: Placement["notes"] = [
    {
      code: "already-there",
      severity: "info",
      message: `${label} already has this hook, so it gets no second copy`,
      help: "Nothing to do.",
    },
  ];
  return ({ hook, origin, source }) => {
    const identity = identityOf(hook);
    const holder = holders.get(`\n${identity}`) ?? holders.get(`${origin}\n${identity}`);
    if (holder) {
      // The faults of a source have been reported when it was read.
      const off = holder.path !== source.file && silenced(label, holder, files);
      return off ? { grade: "dropped", notes: [off] } : { grade: hook.protocol === id ? "native" : "bridged", notes };
    }
    if (hook.disabled || !handWritten.has(origin) || accept.includes("stale-copy")) return undefined;
    const message = `This is a copy of a hook that has since been changed, switched off or deleted in ${origin}`;
    const help = `Convert from ${id} to refresh the copy, or pass --accept stale-copy to put it back.`;
    return { grade: "dropped", notes: [{ code: "stale-copy", severity: "warning", message, help }] };
  };
}

/** The target's main file, then its others. One of those that cannot be read is not hookport's concern. */
function hostFiles(adapter: Adapter, { destination, owner, hooks, keys }: Installation, draft: PendingFiles): HostFile[] {
  const paths = filesOf(adapter, destination, draft.list).slice(0, hooks.length > 0 ? undefined : 1);
  return paths.flatMap((path, index) => {
    try {
      return new HostFile(adapter, path, { destination, owner, keys }, draft);
    } catch (error) {
      if (index === 0 || !(error instanceof InputError)) throw error;
      return [];
    }
  });
}

/** Plans the edits in `draft`. */
export function install(installation: Installation, adapter: Adapter, draft: PendingFiles): Installed {
  const { owner, destination, hooks, force, sources = draft.read } = installation;
  const { id: host, label } = adapter.facts;
  const files = hostFiles(adapter, installation, draft);
  const guests = guestsWithCopies(adapter, destination, owner, draft);
  const placer = new Placer(adapter, { ...installation, guests, env: files[0]?.env });
  const [isSettled, twice, shadowed] = [
    settled(adapter, files, installation),
    runsTwice(adapter, destination, draft),
    overridden(adapter, destination, draft),
  ];
  const isInProject = destination === "project" || destination === "local";
  const overlooked = isInProject && files[0] && installation.layout && adapter.overlooks?.(files[0].path, installation.layout);
  const unloaded: Note[] = overlooked ? [{ code: "hooks-off", severity: "error", ...overlooked }] : [];
  const placed = hooks.map((each): Placed => {
    const placement = isSettled(each) ?? placer.place(each);
    const isWritten = placement.direct || placement.routes;
    const { grade, notes, direct, routes } = isWritten
      ? withNotes(withNotes(placement, overlooked ? unloaded : twice(each.hook)), shadowed(each.hook, placement))
      : placement;
    return { hook: each.hook, source: each.source, origin: each.origin, accept: each.accept, grade, notes, direct, routes };
  });
  const [file] = files;
  if (!file) return { placed, planned: [], findings: [] };

  const planned = file.asWritten(planEntries(placed, { owner, destination, guests, adapter, project: sources }));
  const findings: Finding[] = force ? [] : file.handEdits(planned).map((finding) => ({ ...finding, host }));
  const removed = file.write(planned);
  for (const { on, name } of installation.isQuiet ? [] : removed) {
    const message = `The ${on} hook ${name} is taken out of ${file.path}, as ${owner} no longer yields it`;
    findings.push({ code: "entry-removed", severity: "info", host, message, help: "Put it back at its source to keep it." });
  }
  const names = new Set(planned.map(({ entry }) => entry.under));
  const gated = file.handlers.find(({ hook, entry }) => hook.disabled && entry.under && names.has(entry.under));
  const source = planned.length > 0 && (files.find(({ switchedOff }) => switchedOff)?.switchedOff ?? gated?.source);
  if (source) findings.push({ ...hooksOff(label, source), host });
  return { placed, planned, findings };
}
