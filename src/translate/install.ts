// Puts one owner's hooks on one target.
import type { Adapter } from "../adapters/adapter.ts";
import type { Finding } from "../ir/finding.ts";
import type { SourceHook } from "../ir/hook.ts";
import { behaviourOf, digest } from "./digest.ts";
import type { Draft } from "./draft.ts";
import { type Placed, planEntries } from "./entries.ts";
import { HostFile } from "./host-file.ts";
import { type Placement, place, type Terms } from "./place.ts";
import type { Note } from "./route.ts";

export interface Installation extends Terms {
  owner: string;
  hooks: SourceHook[];
  force: boolean;
}

const alreadyThere = (label: string): Note => ({
  code: "already-there",
  severity: "info",
  message: `${label} already has this hook, so it gets no second copy`,
  help: "Nothing to do.",
});

/** The hooks that need no new entry, because the target has them or has moved on from them. */
function settled(adapter: Adapter, files: HostFile[], accept: readonly string[]): (hook: SourceHook) => Placement | undefined {
  const { id, label } = adapter.facts;
  const present = files.flatMap(({ others }) => others.flatMap(({ hooks, owner }) => hooks.map((each) => ({ ...each, owner }))));
  // Another owner's copy counts only if it has the same origin: otherwise removing that owner would remove this hook.
  const keys = new Set(present.map(({ hook, origin, owner }) => digest([behaviourOf(hook), owner ? origin : null])));
  const handWritten = new Set(present.filter(({ owner }) => !owner).map(({ origin }) => origin));
  const folders = Object.keys(adapter.folders ?? {});
  return ({ hook, origin }) => {
    const isLoaded = hook.protocol === id && folders.some((folder) => origin.startsWith(`${folder}/`));
    if (
      isLoaded ||
      (keys.size > 0 && [origin, null].some((from) => keys.has(digest([behaviourOf({ ...hook, disabled: undefined }), from]))))
    ) {
      return { grade: hook.protocol === id ? "native" : "bridged", notes: [alreadyThere(label)] };
    }
    if (!handWritten.has(origin) || accept.includes("stale-copy")) return undefined;
    const message = `This is a copy of a hook that has since been changed or deleted in ${origin}`;
    const help = `Convert from ${id} to refresh the copy, or pass --accept stale-copy to put it back.`;
    return { grade: "dropped", notes: [{ code: "stale-copy", severity: "warning", message, help }] };
  };
}

/** Plans the edits in `draft`. Returns each hook's placement, in order, and the findings about the file itself. */
export function install(installation: Installation, adapter: Adapter, draft: Draft): { placed: Placed[]; findings: Finding[] } {
  const { owner, scope, hooks, force, accept } = installation;
  const { id: host, label, files: paths } = adapter.facts;
  const files = (paths[scope] ?? []).map((path) => new HostFile(adapter, path, scope, owner, draft));
  const isSettled = settled(adapter, files, accept);
  const placed = hooks.map((each) => ({ ...each, ...(isSettled(each) ?? place(each.hook, adapter, installation)) }));
  const [file] = files;
  if (!file) return { placed, findings: [] };

  const planned = planEntries(placed, { owner, scope, adapter });
  const findings: Finding[] = force ? [] : file.handEdits(planned).map((finding) => ({ ...finding, host }));
  for (const { on, name } of file.write(planned)) {
    const message = `The ${on} hook ${name} is taken out of ${file.path}, as ${owner} no longer yields it`;
    findings.push({ code: "entry-removed", severity: "info", host, message, help: "Put it back at its source to keep it." });
  }
  const source = planned.length > 0 && files.find(({ switchedOff }) => switchedOff)?.switchedOff;
  if (source)
    findings.push({
      code: "hooks-off",
      severity: "error",
      host,
      message: `This setting stops ${label} from running any hook`,
      help: "Remove it.",
      source,
    });
  return { placed, findings };
}
