import type { CommandModule } from "yargs";
import { adapterOf, type HostId } from "../adapters/index.ts";
import type { Code } from "../ir/finding.ts";
import { InputError } from "../ir/source.ts";
import { type ConvertOptions, convert, noHooks, print, readBatches } from "../translate/convert.ts";
import { isError } from "../translate/report.ts";
import { type Arguments, defineCommand } from "./command.ts";
import { findSources } from "./find-sources.ts";
import { options } from "./options.ts";
import type { Session } from "./session.ts";

const flags = {
  ...options,
  to: { ...options.to, demandOption: true },
  bridge: { type: "boolean", default: true, describe: "--no-bridge writes plain entries, for scripts that you port by hand" },
  stdout: { type: "boolean", conflicts: ["check", "dry-run"], describe: "Print one target's file, without the bridge, and write nothing" },
} as const;

function toStdout(session: Session, request: ConvertOptions): number {
  const [target, second] = request.to === "all" ? [] : request.to.map(adapterOf);
  if (!target || second) throw new InputError("--stdout prints one host's file", "Give --to a single host.");
  const { text, ...report } = print(target, request, (plan) => readBatches(request, [target], plan).flatMap(({ hooks }) => hooks));
  if (report.hooks.length === 0) throw noHooks(request.sources);
  if (!report.withheld) process.stdout.write(text);
  session.print(report, "stderr");
  return Number(Boolean(report.withheld || report.findings.some(isError)));
}

function run(session: Session, args: Arguments<typeof flags>): number {
  const { scope, owner, bridge, strict, force } = args;
  if (args.to.length === 0) throw new InputError("--to names no host", "Try --to all.");
  const to = args.to.includes("all") ? "all" : args.to.map((id) => adapterOf(id).facts.id as HostId);
  const { files } = args;
  const from = args.from === undefined ? undefined : adapterOf(args.from);
  const { host, sources, skipped } =
    files.length > 0
      ? { host: from, sources: files.map((file) => session.source(file)), skipped: [] }
      : findSources(session, from, args.to, scope);
  const request = {
    sources,
    from: host?.facts.id as HostId | undefined,
    to,
    scope,
    owner,
    bridge,
    strict,
    force,
    accept: args.accept as Code[],
    map: args.map,
    project: session.read,
    list: session.workspace.list,
  } as const;
  if (args.stdout) return toStdout(session, request);
  const report = convert(request);
  return session.conclude({ ...report, findings: report.findings.concat(skipped) });
}

export const convertCommand: CommandModule = defineCommand({
  usage: "convert [FILE…] --to HOSTS",
  summary: "Convert hooks from one host to others",
  details: "Reads the files, or the project's own, and merges their hooks into each target's files. - is stdin.",
  flags,
  examples: {
    "convert --to codex": "Convert this project's hooks",
    "convert --from codex --to all --dry-run": "See what would change",
    "convert --to codex --check --strict": "Fail CI on drift or loss",
  },
  run,
});
