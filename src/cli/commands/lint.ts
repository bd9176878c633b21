import { posix } from "node:path";
import { adapters, type HostId } from "../../adapters/index.ts";
import type { Finding } from "../../ir/finding.ts";
import { InputError } from "../../ir/source.ts";
import { type LintOptions, lint } from "../../lint/lint.ts";
import { isError, placesIn } from "../../translate/report.ts";
import { apply } from "../../workspace/apply.ts";
import type { EditReport } from "../../workspace/edits.ts";
import { withAllEdits } from "../../workspace/edits.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { sourcesOf } from "../find-sources.ts";
import { hostOf, hostsOf, options, textOption } from "../options.ts";
import { formatGithub, formatSarif } from "../report/machines.ts";
import { printable, write } from "../report/style.ts";
import type { Session } from "../session.ts";

const flags = {
  from: options.from,
  to: {
    ...options.to,
    describe:
      "The hosts to check portability to (default: the manifest's targets, else the hosts found)",
  },
  scope: options.scope,
  os: { ...textOption("os", "Also check that the hooks run on this system"), choices: ["windows"] },
  fix: { type: "boolean", describe: "Make the edits whose intent is certain" },
  accept: { ...options.accept, alias: "off", describe: "A rule or finding to switch off" },
  strict: { type: "boolean", describe: "Exit 1 on warnings too" },
  map: options.map,
  directory: options.directory,
  format: {
    ...textOption("format", "How to print the findings"),
    choices: ["text", "json", "sarif", "github"],
  },
} as const;

/** Every host's files in the scope, a plugin's at the project's root, and the manifest. */
function projectSources(
  session: Session,
  { from, scope = "project" }: Arguments<typeof flags>,
): LintOptions["sources"] {
  const { exists } = session.workspace;
  const hosts = adapters.filter(({ facts }) => from === undefined || facts.id === hostOf(from));
  const own = hosts.flatMap((host) =>
    sourcesOf(session, host, scope).map((file) => ({ ...file, host: host.facts.id as HostId })),
  );
  const plugin =
    scope === "project"
      ? hosts.find(({ plugin: { manifests, hooks } }) => manifests.some(exists) && exists(hooks))
      : undefined;
  const manifest = scope === "project" && from === undefined ? session.manifest() : undefined;
  return [
    ...(manifest ? [manifest] : []),
    ...own,
    ...(plugin
      ? [{ ...session.source(plugin.plugin.hooks), host: plugin.facts.id as HostId }]
      : []),
  ];
}

/** Annotations and counts are for each place, and do not repeat what several hosts say alike. */
function atEachPlace(report: EditReport): Finding[] {
  const placesOf = placesIn(report);
  const all = report.findings.flatMap((finding) =>
    placesOf(finding).map(({ source }) => ({ ...finding, source })),
  );
  return [
    ...new Map(
      all.map((each) => [JSON.stringify([each.code, each.message, each.source]), each]),
    ).values(),
  ];
}

function summary(
  { files }: EditReport,
  findings: Finding[],
  sources: number,
  isFixed?: boolean,
): string {
  const count = (number: number, noun: string): string =>
    `${number} ${noun}${number === 1 ? "" : "s"}`;
  const errors = findings.filter(isError).length;
  const total =
    findings.length > 0
      ? `${count(errors, "error")} and ${count(findings.length - errors, "warning")}`
      : "No problems";
  const mayFix =
    !isFixed &&
    findings.some(({ code }) =>
      /^(file-dropped|invalid-entry|unknown-event|unquoted-path)$/.test(code),
    );
  return [
    ...(findings.length > 0 ? [""] : []),
    ...files.map(({ path }) => `fixed ${printable(path)}`),
    `${total} in ${count(sources, "file")}.${mayFix ? " Try --fix for those that are certain." : ""}\n`,
  ].join("\n");
}

function run(session: Session, args: Arguments<typeof flags>): number {
  const { files, fix, format, strict } = args;
  const { workspace } = session;
  if (fix && files.includes("-"))
    throw new InputError(
      "Standard input cannot be fixed",
      "hookport normalize prints a repaired copy.",
    );
  const sources =
    files.length > 0
      ? files.map((file) => ({ ...session.source(file), host: hostOf(args.from) }))
      : projectSources(session, args);
  if (sources.length === 0)
    throw new InputError(
      `Found no hook files in ${workspace.root}`,
      session.orAbove("Name a FILE, or choose with -C DIR or --scope."),
    );
  const planned = lint({
    ...session.planOptions,
    sources,
    to: args.to && hostsOf(args.to),
    manifest: session.manifest(),
    disk: workspace,
    os: args.os as LintOptions["os"],
    fix,
  });
  const report = withAllEdits(planned, workspace, session.options);
  apply(workspace, report.files);

  const findings = atEachPlace(report);
  // A code host knows files by their paths from the repository's root.
  const fromRoot = ({ source, ...finding }: Finding): Finding => ({
    ...finding,
    source:
      source &&
      (source.file.startsWith("~/")
        ? source
        : { ...source, file: posix.join(workspace.pathInRepository, source.file) }),
  });
  if (format === "sarif" || format === "github")
    write("stdout", (format === "sarif" ? formatSarif : formatGithub)(findings.map(fromRoot)));
  else if (format === "json") session.print(report, "stdout");
  else {
    session.print(report, "stdout", { omitsTable: true });
    write("stdout", summary(report, findings, sources.length, fix));
  }
  return Number(findings.some(isError) || (strict === true && findings.length > 0));
}

export const lintCommand: Command = defineCommand({
  usage: "lint [FILE…]",
  summary: "Find hooks that are broken on their own host, or would not port",
  details:
    "Checks the files, or every hook file in the project, and runs nothing. An error means that a hook does not work as written.",
  flags,
  examples: {
    lint: "Check this project",
    "lint --to codex,opencode": "Also ask what would be lost there",
    "lint --os windows": "Find hooks that need a POSIX shell",
    "lint --fix": "Repair what is certain",
    "lint --format github": "Annotate a pull request",
  },
  run,
});
