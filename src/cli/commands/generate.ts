import { watch } from "node:fs";
import { basename, dirname } from "node:path";
import { InputError } from "../../ir/source.ts";
import { generate } from "../../translate/generate.ts";
import { refuseHome } from "../../workspace/edits.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { hostsOf, options, reporting, writing } from "../options.ts";
import { write } from "../report/style.ts";
import { inSession, type Session } from "../session.ts";

const flags = {
  to: { ...options.to, describe: "Only these of the manifest's targets" },
  scope: options.scope,
  owner: options.owner,
  plugin: { ...options.plugin, conflicts: "scope" },
  watch: {
    type: "boolean",
    conflicts: ["check", "dry-run"],
    describe: "Generate again whenever the manifest is saved",
  },
  ...writing,
  ...reporting,
} as const;

async function run(session: Session, args: Arguments<typeof flags>): Promise<number> {
  const { files, scope, owner } = args;
  const path = files[0] ?? session.manifest()?.path;
  if (path === undefined)
    throw new InputError(
      `There is no hookport.yaml in ${session.workspace.root}`,
      session.orAbove("hookport init writes one from your hooks."),
    );
  if (files.length > 1)
    throw new InputError("generate takes one manifest", "Run it once for each.");
  const to = args.to && hostsOf(args.to);
  const plugin = args.plugin === undefined ? undefined : session.workspace.name(args.plugin) || ".";
  const once = (): number => {
    const report = generate({
      ...session.planOptions,
      manifest: session.source(path),
      to: to === "all" ? undefined : to,
      scope,
      owner,
      plugin,
    });
    refuseHome(report, session.workspace);
    return session.conclude(report);
  };
  if (!args.watch) return once();

  // Editors save by replacing the file, so it is the folder that is watched.
  const file = session.workspace.locate(path);
  let timer: NodeJS.Timeout | undefined;
  const again = async (): Promise<void> => {
    await inSession(session.options, once);
    write("stderr", `Watching ${path}\n`);
  };
  watch(dirname(file), (_, name) => {
    if (name !== basename(file)) return;
    clearTimeout(timer);
    timer = setTimeout(again, 50);
  });
  await again();
  return 0;
}

export const generateCommand: Command = defineCommand({
  usage: "generate [FILE]",
  summary: "Write every target's files from hookport.yaml",
  details:
    "Replaces this manifest's entries, takes over hand-written copies of its hooks, and removes what it no longer lists.",
  flags,
  examples: {
    generate: "Write the project's files",
    "generate --check": "Fail CI if they are out of date",
    "generate --scope user": "Install the hooks for all your projects",
    "generate --plugin dist": "Write an installable plugin for each target",
  },
  run,
});
