import { readManifest } from "../../translate/read/manifest-file.ts";
import { remove } from "../../translate/remove.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { hostOf, hostsOf, options, reporting } from "../options.ts";
import type { Session } from "../session.ts";

const flags = {
  to: { ...options.to, describe: "Only from these hosts" },
  keep: { ...options.to, describe: "Leave today's hooks on these hosts, as plain entries" },
  scope: options.scope,
  owner: { ...options.owner, describe: "Whose entries to take out, where there are several" },
  force: options.force,
  check: options.check,
  "dry-run": options["dry-run"],
  accept: options.accept,
  ...reporting,
} as const;

function run(session: Session, { to, keep, scope, owner }: Arguments<typeof flags>): number {
  const hosts = to && hostsOf(to);
  // The user's files are shared by all toolkits, so one that uninstalls itself must not hit
  // another.
  const manifest = scope === "user" && owner === undefined ? session.manifest() : undefined;
  const name = owner ?? (manifest && readManifest(manifest).manifest.name);
  const report = remove({
    ...session.planOptions,
    to: hosts === "all" ? undefined : hosts,
    keep: keep?.flatMap((id) => hostOf(id) ?? []),
    scope,
    owner: name,
  });
  return session.conclude(report);
}

export const removeCommand: Command = defineCommand({
  usage: "remove",
  summary: "Take out one owner's entries",
  details:
    "Leaves all other entries alone, and puts back what generate took over: hand-written hooks, and what convert had made of them.",
  flags,
  examples: {
    remove: "Undo convert or generate",
    "remove --to codex": "Only on Codex",
    "remove --keep claude-code": "Leave hookport, and go on with one host",
    "remove --scope user --owner team-guards": "Uninstall a toolkit",
  },
  run,
});
