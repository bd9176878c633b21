import { InputError, type Project, type SourceFile } from "../ir/source.ts";
import { isError, type Report } from "../translate/report.ts";
import { apply } from "../workspace/apply.ts";
import { Workspace } from "../workspace/workspace.ts";
import { formatDiffs } from "./report/diff.ts";
import { formatError } from "./report/error.ts";
import { terminal } from "./report/style.ts";
import { formatText } from "./report/text.ts";

export interface CommonOptions {
  directory?: string;
  format?: "text" | "json";
  dryRun?: boolean;
  check?: boolean;
}

/** One run of a command: its project, what it has read, and how it reports. */
export class Session {
  readonly workspace: Workspace;
  private readonly given = new Map<string, string>();

  constructor(private readonly options: CommonOptions) {
    this.workspace = new Workspace(options.directory);
  }

  readonly read: Project = (path) => this.given.get(path) ?? this.workspace.read(path);

  source(name: string): SourceFile {
    const file = this.workspace.source(name);
    this.given.set(file.path, file.text);
    return file;
  }

  print(report: Report, stream: "stdout" | "stderr", files?: "written" | "planned"): void {
    const asJson = (): string =>
      `${JSON.stringify({ ...report, files: report.files.map(({ path, change }) => ({ path, change })) }, null, 2)}\n`;
    const planned = new Map(report.files.map(({ path, text }) => [path, text]));
    const read: Project = (path) => this.given.get(path) ?? planned.get(path) ?? this.read(path);
    process[stream].write(this.options.format === "json" ? asJson() : formatText(report, read, terminal(stream), files));
  }

  /** Writes the report's files, unless asked not to, prints it, and returns the exit status. */
  conclude(report: Report): number {
    const { dryRun, check, format } = this.options;
    if (!dryRun && !check) apply(this.workspace, report.files);
    if (dryRun && format !== "json") process.stdout.write(formatDiffs(report.files, terminal("stdout")));
    this.print(report, "stdout", dryRun || check ? "planned" : "written");
    const drifts = check && report.files.some(({ change }) => change !== "unchanged");
    return Number(Boolean(report.withheld || drifts || report.findings.some(isError)));
  }
}

export function fail(error: InputError, { format }: CommonOptions = {}, read: Project = () => undefined): void {
  const { message, help, source } = error;
  if (format === "json")
    process.stdout.write(`${JSON.stringify({ hooks: [], findings: [], files: [], error: { message, help, source } }, null, 2)}\n`);
  process.stderr.write(formatError(error, read, terminal("stderr")));
  process.exitCode = 2;
}

/** Runs a command. Bad input ends it with a message and status 2. */
export function inSession(options: CommonOptions, command: (session: Session) => number): void {
  let session: Session | undefined;
  try {
    session = new Session(options);
    process.exitCode = command(session);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    fail(error, options, session?.read);
  }
}
