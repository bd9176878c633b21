import { basename } from "node:path";
import { adapterOf, type HostId, hostIds } from "../../adapters/index.ts";
import { slug } from "../../formats/words.ts";
import { InputError } from "../../ir/source.ts";
import { convert, convertToText, noHooks } from "../../translate/convert.ts";
import { convertPlugin } from "../../translate/convert-plugin.ts";
import { gather } from "../../translate/gather.ts";
import { refuseHome } from "../../workspace/edits.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { findSources } from "../find-sources.ts";
import { hostOf, hostsOf, options, reporting, writing } from "../options.ts";
import type { Session } from "../session.ts";

/** The name by which `--from` and `--to` mean hookport.yaml. */
const MANIFEST = "hookport";

const flags = {
  from: options.from,
  to: {
    ...options.to,
    describe: `${options.to.describe}; or ${MANIFEST}, to print a hookport.yaml`,
  },
  scope: options.scope,
  owner: options.owner,
  bridge: {
    type: "boolean",
    default: true,
    describe: "--no-bridge writes plain entries, for scripts that you port by hand",
  },
  stdout: {
    type: "boolean",
    conflicts: ["check", "dry-run"],
    describe: "Print one target's file, without the bridge, and write nothing",
  },
  plugin: {
    ...options.plugin,
    describe: "For a plugin's folder: where its converted plugins go (default: plugins)",
  },
  ...writing,
  ...reporting,
} as const;

function run(session: Session, args: Arguments<typeof flags>): number {
  const { scope, owner, bridge, files, plugin, to: wanted = [] } = args;
  if (wanted.length === 0)
    throw new InputError("--to is missing", `Give it any of ${hostIds.join(", ")}; or all.`);
  const { planOptions, workspace } = session;
  const from = args.from === MANIFEST ? undefined : hostOf(args.from);
  const [folder] = files.filter(workspace.isFolder);
  if (folder !== undefined && files.length === 1 && !args.stdout) {
    return session.conclude(
      convertPlugin({
        ...planOptions,
        folder: workspace.name(folder) || ".",
        out: plugin ?? "plugins",
        from,
        to: hostsOf(wanted),
      }),
    );
  }
  if (plugin !== undefined)
    throw new InputError(
      "--plugin needs a plugin's folder to convert",
      "For a project's hooks, use hookport init and hookport generate --plugin.",
    );

  const manifest = args.from === MANIFEST && files.length === 0 ? session.manifest() : undefined;
  const given = manifest ? [manifest] : files.map((file) => session.source(file));
  const { host, sources, skipped } =
    given.length > 0
      ? { host: from, sources: given, skipped: [] }
      : findSources(session, from && adapterOf(from), wanted, scope);
  const above = sources.map(({ path }) => /^(\.\.\/)+(?=\.[^./])/.exec(path)?.[0]).find(Boolean);
  if (above && !args.stdout)
    throw new InputError(
      "These hooks belong to a folder above this one, where their scripts are",
      `Add -C ${above.slice(0, -1)}, and name no FILE.`,
    );
  if (wanted.join() === MANIFEST) {
    const report = gather({
      ...planOptions,
      sources: sources.map((file) => ({ ...file, host })),
      name: owner ?? (slug(basename(workspace.root)) || "hooks"),
    });
    if (report.hooks.length === 0) throw noHooks(sources);
    return session.concludeWithText(report);
  }
  const [to, request] = [hostsOf(wanted), { ...planOptions, sources, from: host, owner }];
  if (args.stdout && (to === "all" || to.length > 1))
    throw new InputError("--stdout prints one host's file", "Give --to a single host.");
  if (args.stdout)
    return session.concludeWithText(convertToText({ ...request, to: to[0] as HostId }));
  const report = convert({ ...request, to, scope, bridge });
  refuseHome(report, session.workspace);
  return session.conclude({ ...report, findings: report.findings.concat(skipped) });
}

export const convertCommand: Command = defineCommand({
  usage: "convert [FILE…] --to HOSTS",
  summary: "Convert hooks from one host to others",
  details:
    "Reads the files, or the project's own, and merges their hooks into each target's files. A FILE may be a plugin's folder, or - for stdin.",
  flags,
  examples: {
    "convert --to codex": "Convert this project's hooks",
    "convert --from codex --to all --dry-run": "See what would change",
    "convert --to codex --check --strict": "Fail CI on drift or loss",
  },
  run,
});
