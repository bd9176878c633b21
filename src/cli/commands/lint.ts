import { posix } from "node:path";
import { adapters, type HostId } from "../../adapters/index.ts";
import type { Finding } from "../../ir/finding.ts";
import { InputError } from "../../ir/source.ts";
import { type LintOptions, lint } from "../../lint/lint.ts";
import { apply } from "../../workspace/apply.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { sourcesOf } from "../find-sources.ts";
import { hostOf, hostsOf, options, textOption } from "../options.ts";
import { formatGithub, formatSarif } from "../report/machines.ts";
import { printable, write } from "../report/style.ts";
import type { Session } from "../session.ts";

const flags = {
  from: options.from,
  to: { ...options.to, describe: "The hosts to check portability to (default: the manifest's targets, else the hosts found)" },
  scope: options.scope,
  fix: { type: "boolean", describe: "Make the edits whose intent is certain" },
  accept: { ...options.accept, alias: "off", describe: "A rule or finding to switch off" },
  strict: { type: "boolean", describe: "Exit 1 on warnings too" },
  map: options.map,
  directory: options.directory,
  format: { ...textOption("format", "How to print the findings"), choices: ["text", "json", "sarif", "github"] },
} as const;

/** Every host's files in the scope, a plugin's at the project's root, and the manifest. */
function projectSources(session: Session, { from, scope = "project" }: Arguments<typeof flags>): LintOptions["sources"] {
  const { exists } = session.workspace;
  const hosts = adapters.filter(({ facts }) => from === undefined || facts.id === hostOf(from));
  const own = hosts.flatMap((host) => sourcesOf(session, host, scope).map((file) => ({ ...file, host: host.facts.id as HostId })));
  const plugin =
    scope === "project" ? hosts.find(({ plugin: { manifests, hooks } }) => manifests.some(exists) && exists(hooks)) : undefined;
  const manifest = scope === "project" && from === undefined ? session.manifest() : undefined;
  return [
    ...(manifest ? [manifest] : []),
    ...own,
    ...(plugin ? [{ ...session.source(plugin.plugin.hooks), host: plugin.facts.id as HostId }] : []),
  ];
}

function run(session: Session, args: Arguments<typeof flags>): number {
  const { files, fix, format, strict } = args;
  const { workspace } = session;
  if (fix && files.includes("-")) throw new InputError("Standard input cannot be fixed", "hookport normalize prints a repaired copy.");
  const sources =
    files.length > 0 ? files.map((file) => ({ ...session.source(file), host: hostOf(args.from) })) : projectSources(session, args);
  if (sources.length === 0)
    throw new InputError(`Found no hook files in ${workspace.root}`, session.orAbove("Name a FILE, or choose with -C DIR or --scope."));
  const planned = lint({
    ...session.planOptions,
    sources,
    to: args.to && hostsOf(args.to),
    manifest: session.manifest(),
    disk: workspace,
    fix,
  });
  const report = session.confined(planned);
  apply(workspace, report.files);

  const { findings } = report;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  // A code host knows files by their paths from the repository's root.
  const fromRoot = ({ source, ...finding }: Finding): Finding => ({
    ...finding,
    source: source && (source.file.startsWith("~/") ? source : { ...source, file: posix.join(workspace.pathInRepository, source.file) }),
  });
  if (format === "sarif" || format === "github") write("stdout", (format === "sarif" ? formatSarif : formatGithub)(findings.map(fromRoot)));
  else if (format === "json") session.print(report, "stdout");
  else {
    session.print({ hooks: [], findings, files: [] }, "stdout");
    const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
    const fixed = report.files.map(({ path }) => `fixed ${printable(path)}\n`).join("");
    const mayFix = !fix && findings.some(({ code }) => /^(file-dropped|invalid-entry|unknown-event|unquoted-path)$/.test(code));
    const total = findings.length > 0 ? `${count(errors, "error")} and ${count(findings.length - errors, "warning")}` : "No problems";
    write(
      "stdout",
      `${findings.length > 0 ? "\n" : ""}${fixed}${total} in ${count(sources.length, "file")}.${mayFix ? " Try --fix for those that are certain." : ""}\n`,
    );
  }
  return Number(errors > 0 || (strict === true && findings.length > 0));
}

export const lintCommand: Command = defineCommand({
  usage: "lint [FILE…]",
  summary: "Find hooks that are broken on their own host, or would not port",
  details: "Checks the files, or every hook file in the project, and runs nothing. An error means that a hook does not work as written.",
  flags,
  examples: {
    lint: "Check this project",
    "lint --to codex,opencode": "Also ask what would be lost there",
    "lint --fix": "Repair what is certain",
    "lint --format github": "Annotate a pull request",
  },
  run,
});
