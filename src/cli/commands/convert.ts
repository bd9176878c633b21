import { basename } from "node:path";
import { adapterOf, type HostId, hostIds } from "../../adapters/index.ts";
import { slug } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import type { SourceFile } from "../../ir/source.ts";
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

type Args = Arguments<typeof flags>;

/** The files that were named, or else the project's own. */
function sourcesFor(
  session: Session,
  args: Args,
  from?: HostId,
): { host?: HostId; sources: SourceFile[]; skipped: Finding[] } {
  const { files, to = [], scope } = args;
  const manifest = args.from === MANIFEST && files.length === 0 ? session.manifest() : undefined;
  const given = manifest ? [manifest] : files.map((file) => session.source(file));
  const found =
    given.length > 0
      ? { host: from, sources: given, skipped: [] }
      : findSources(session, from && adapterOf(from), to, scope);
  const above = found.sources
    .map(({ path }) => /^(\.\.\/)+(?=\.[^./])/.exec(path)?.[0])
    .find(Boolean);
  if (!above || args.stdout) return found;
  throw new InputError(
    "These hooks belong to a folder above this one, where their scripts are",
    `Add -C ${above.slice(0, -1)}, and name no FILE.`,
  );
}

function printManifest(
  session: Session,
  sources: SourceFile[],
  host?: HostId,
  owner?: string,
): number {
  const name = owner ?? (slug(basename(session.workspace.root)) || "hooks");
  const report = gather({
    ...session.planOptions,
    sources: sources.map((file) => ({ ...file, host })),
    name,
  });
  if (report.hooks.length === 0) throw noHooks(sources);
  return session.concludeWithText(report);
}

function convertFiles(session: Session, args: Args, from?: HostId): number {
  const { scope, owner, bridge, to: wanted = [] } = args;
  const { host, sources, skipped } = sourcesFor(session, args, from);
  if (wanted.join() === MANIFEST) return printManifest(session, sources, host, owner);
  const to = hostsOf(wanted);
  const request = { ...session.planOptions, sources, from: host, owner };
  if (args.stdout) {
    if (to === "all" || to.length > 1)
      throw new InputError("--stdout prints one host's file", "Give --to a single host.");
    return session.concludeWithText(convertToText({ ...request, to: to[0] as HostId }));
  }
  const report = convert({ ...request, to, scope, bridge });
  refuseHome(report, session.workspace);
  return session.conclude({ ...report, findings: report.findings.concat(skipped) });
}

function run(session: Session, args: Args): number {
  const { files, plugin, to = [] } = args;
  if (to.length === 0)
    throw new InputError("--to is missing", `Give it any of ${hostIds.join(", ")}; or all.`);
  const { planOptions, workspace } = session;
  const from = args.from === MANIFEST ? undefined : hostOf(args.from);
  const [first] = files.filter(workspace.isFolder);
  if (first !== undefined && files.length === 1 && !args.stdout) {
    const folder = workspace.name(first) || ".";
    return session.conclude(
      convertPlugin({
        ...planOptions,
        folder,
        out: workspace.name(plugin ?? "plugins") || ".",
        from,
        to: hostsOf(to),
      }),
    );
  }
  if (plugin === undefined) return convertFiles(session, args, from);
  throw new InputError(
    "--plugin needs a plugin's folder to convert",
    "For a project's hooks, use hookport init and hookport generate --plugin.",
  );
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
