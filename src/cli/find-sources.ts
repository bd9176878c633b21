import type { Adapter } from "../adapters/adapter.ts";
import { adapters, type HostId } from "../adapters/index.ts";
import { isUnreadable } from "../adapters/shared/faults.ts";
import { filesOf } from "../adapters/shared/files.ts";
import type { Finding } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { withOwners } from "../translate/read/owners.ts";
import { ProjectReader } from "../translate/read/project.ts";
import type { Session } from "./session.ts";

/** The paths of a host's existing files in one scope. It opens none of them. */
export const discover = ({ workspace }: Session, host: Adapter, scope: Scope): string[] =>
  filesOf(host, scope, workspace.list).filter(workspace.exists);

export const sourcesOf = (session: Session, host: Adapter, scope: Scope): SourceFile[] =>
  discover(session, host, scope)
    .map((path) => ({ path, text: session.read(path) ?? "" }))
    .filter(({ text }) => text.trim());

/** Of several hosts with files, those on which somebody has written hooks. */
function withOwnHooks(session: Session, hosts: Adapter[], scope: Scope): Adapter[] {
  const project = new ProjectReader(session.planOptions);
  return hosts.filter((host) =>
    discover(session, host, scope).some((path) => {
      const { handlers, faults } = project.parse(host, path);
      return (
        faults.some(isUnreadable) || withOwners(handlers, path, project).some(({ owner }) => !owner)
      );
    }),
  );
}

function onlyHost(session: Session, targets: string[], scope: Scope): Adapter {
  const present = adapters.filter(
    (host) => !targets.includes(host.facts.id) && discover(session, host, scope).length > 0,
  );
  const [only, ...rest] = present.length > 1 ? withOwnHooks(session, present, scope) : present;
  if (only && rest.length === 0) return only;
  const own = adapters.find(
    (host) => !only && targets.includes(host.facts.id) && discover(session, host, scope).length > 0,
  )?.facts;
  if (own)
    throw new InputError(
      `The only hooks here are ${own.label}'s already`,
      "Give --to another host.",
    );
  if (!only)
    throw new InputError(
      `Found no ${scope} hooks to convert in ${scope === "user" ? "your home folder" : session.workspace.root}`,
      session.orAbove("Name a FILE, or choose with -C DIR or --scope."),
    );
  const ids = [only, ...rest].map(({ facts }) => facts.id);
  throw new InputError(
    `There are hooks for ${ids.join(" and ")} here`,
    `Add --from ${ids.join(" or --from ")}.`,
  );
}

/** A host's files in one scope, and a note for each private file that was left unread. */
export function findSources(
  session: Session,
  from: Adapter | undefined,
  targets: string[],
  given?: Scope,
): { host: HostId; sources: SourceFile[]; skipped: Finding[] } {
  const scope = given ?? "project";
  const host = from ?? onlyHost(session, targets, scope);
  const sources = discover(session, host, scope)
    .map((path) => ({ ...session.source(path), path }))
    .filter(({ text }, _, all) => text.trim() || all.length === 1);
  if (sources.length === 0) {
    const expected = host.facts.files[scope]?.join(" or ");
    throw new InputError(
      expected ? `There is no ${expected}` : `${host.facts.label} has no ${scope} file`,
      "Name a FILE, or choose with -C DIR or --scope.",
    );
  }
  const skipped = (given ? [] : (["local", "user"] as const)).flatMap((other) =>
    discover(session, host, other).map(
      (path): Finding => ({
        code: "file-skipped",
        severity: "info",
        hooks: [],
        message: `Skipped ${path}; --scope ${other} converts it`,
        help: `Pass --scope ${other}.`,
      }),
    ),
  );
  return { host: host.facts.id as HostId, sources, skipped };
}
