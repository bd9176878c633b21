import { homedir } from "node:os";
import { resolve } from "node:path";
import { version } from "#assets";
import { adapters } from "../adapters/index.ts";
import { InputError, type Project, type SourceFile } from "../ir/source.ts";
import type { PlanOptions } from "../translate/options.ts";
import { manifestNames } from "../translate/read/manifest-file.ts";
import { isError, type Report } from "../translate/report.ts";
import { apply, Conflict } from "../workspace/apply.ts";
import { withAllEdits } from "../workspace/edits.ts";
import { causeOf, Workspace } from "../workspace/workspace.ts";
import { formatDiffs } from "./report/diff.ts";
import { formatError } from "./report/error.ts";
import { terminal, write } from "./report/style.ts";
import type { TextOptions } from "./report/text.ts";
import { formatText, type Shown } from "./report/text.ts";

export interface CommonOptions extends Pick<PlanOptions, "accept" | "strict" | "force" | "map"> {
  directory?: string;
  format?: string;
  dryRun?: boolean;
  check?: boolean;
  verbose?: boolean;
}

/** One run of a command: its project, what it has read, and how it reports. */
export class Session {
  readonly workspace: Workspace;
  private stdin?: SourceFile;

  constructor(readonly options: CommonOptions) {
    this.workspace = new Workspace(options.directory);
    this.read.movedTo = this.workspace.movedTo;
  }

  readonly read: Project = (path) =>
    path === this.stdin?.path ? this.stdin.text : this.workspace.read(path);

  get planOptions(): PlanOptions {
    const { accept, strict, force, map } = this.options;
    return {
      accept,
      strict,
      force,
      map,
      project: this.read,
      list: this.workspace.list,
      disk: this.workspace,
    };
  }

  source(name: string): SourceFile {
    if (name !== "-") return this.workspace.source(name);
    this.stdin ??= this.workspace.source(name);
    return this.stdin;
  }

  /**
   * Advice for a command that finds nothing here. Hosts load their files from the project's root.
   */
  orAbove(advice: string): string {
    const marks = [
      ...manifestNames,
      ...adapters.flatMap(({ facts }) => facts.files.project?.[0] ?? []),
    ];
    const isProject = (up: string): boolean =>
      resolve(this.workspace.root, up) !== homedir() &&
      marks.some((mark) => this.workspace.exists(`${up}/${mark}`));
    const above = ["..", "../..", "../../..", "../../../.."].find(isProject);
    return above ? `There are some in a folder above: add -C ${above}.` : advice;
  }

  manifest(): SourceFile | undefined {
    const [name, other] = manifestNames.filter(this.workspace.exists);
    if (other) throw new InputError(`There are both ${name} and ${other}`, "Keep one.");
    return name === undefined ? undefined : this.source(name);
  }

  /** Frames show a file as it was before the report's edits, when its positions were taken. */
  print(report: Shown, stream: "stdout" | "stderr", options: TextOptions = {}): void {
    const { format, verbose } = this.options;
    const asJson = (): string =>
      `${JSON.stringify({ ...report, folders: undefined, files: report.files.map(({ path, change }) => ({ path, change })) }, null, 2)}\n`;
    const before = new Map(report.files.map(({ path, before, text }) => [path, before ?? text]));
    const read: Project = (path) => before.get(path)?.toString() ?? this.read(path);
    write(
      stream,
      format === "json"
        ? asJson()
        : formatText(report, read, terminal(stream), { ...options, verbose }),
    );
  }

  /** Writes the report's files, unless asked not to, prints it, and returns the exit status. */
  conclude(planned: Report): number {
    const { dryRun, check, format } = this.options;
    const report = withAllEdits(planned, this.workspace, this.options);
    const { files } = report;
    if (!dryRun && !check) apply(this.workspace, files);
    if (dryRun && format !== "json") write("stdout", formatDiffs(files, terminal("stdout")));
    this.print(report, "stdout", { files: dryRun || check ? "planned" : "written" });
    const drifts = check && files.some(({ change }) => change !== "unchanged");
    return Number(Boolean(report.withheld || drifts || report.findings.some(isError)));
  }

  /** Prints a text on stdout, and its report on stderr. */
  concludeWithText({ text, ...report }: Report & { text: string }): number {
    if (!report.withheld) write("stdout", text);
    this.print({ ...report, files: [] }, "stderr");
    return Number(Boolean(report.withheld || report.findings.some(isError)));
  }
}

export function fail(
  error: InputError,
  { format }: CommonOptions = {},
  read: Project = () => undefined,
): void {
  const { message, help, source } = error;
  if (format === "json")
    write(
      "stdout",
      `${JSON.stringify({ hooks: [], findings: [], files: [], error: { message, help, source } }, null, 2)}\n`,
    );
  write("stderr", formatError(error, read, terminal("stderr")));
  process.exitCode = 2;
}

/** Node's own report would quote the line that threw, which in a bundle is most of the program. */
function unexpected(error: unknown): InputError {
  const { message, stack = "" } = error instanceof Error ? error : new Error(String(error));
  const names = [...stack.matchAll(/^ +at (\S+) \(/gm)].slice(0, 3).map(([, name]) => name);
  return new InputError(
    `hookport failed unexpectedly: ${message.slice(0, 200)}`,
    `This is a fault in hookport ${version}${names[0] ? `, in ${names.join(" < ")}` : ""}. Please report it with the command and its input.`,
  );
}

export function asInputError(error: unknown): InputError {
  if (error instanceof Conflict)
    return new InputError(
      "The files keep changing",
      "Run hookport again when nothing else writes to them.",
    );
  if (error instanceof InputError) return error;
  const { syscall, path = "a file" } = Object(error) as NodeJS.ErrnoException;
  if (!syscall) return unexpected(error);
  return new InputError(`Cannot use ${path}: ${causeOf(error)}`);
}

/**
 * Runs a command, again if another run got to its files first. Bad input ends it with a message and
 * status 2.
 */
export async function inSession(
  options: CommonOptions,
  command: (session: Session) => number | Promise<number>,
): Promise<void> {
  let session: Session | undefined;
  for (let tries = 100; ; tries--) {
    try {
      session ??= new Session(options);
      process.exitCode = await command(session);
      return;
    } catch (error) {
      if (error instanceof Conflict && tries > 0) continue;

      fail(asInputError(error), options, session?.read);
      return;
    }
  }
}
