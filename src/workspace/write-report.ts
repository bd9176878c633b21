// Between a folder on disk and the library's pure functions.

import { InputError } from "../ir/source.ts";
import { checkOptions } from "../translate/check-options.ts";
import type { ProjectOptions } from "../translate/read/project.ts";
import type { Report } from "../translate/report.ts";
import { storeFolders } from "../translate/store/folders.ts";
import type { FileEdit } from "../translate/write/pending-files.ts";
import type { Edit } from "./apply.ts";
import { apply } from "./apply.ts";
import { linkFindings } from "./confine.ts";
import { mirror } from "./mirror.ts";
import { Workspace } from "./workspace.ts";

export interface WriteOptions {
  /** The project's folder. The default is the current one. */
  directory?: string;
  /** Writes a plugin into a folder that holds other files. */
  force?: boolean;
  /** With `linked-file`, writes through links that lead out of the project. */
  accept?: readonly string[];
}

/** A report in which the folders have become edits too. */
export type EditReport = Omit<Report, "files"> & { files: Edit[] };

/** The options by which a function reads the project in this folder. */
export function openProject(
  directory = ".",
): Required<ProjectOptions> & { disk: { isExecutable(path: string): boolean } } {
  const workspace = new Workspace(directory);
  const project = Object.assign((path: string) => workspace.read(path), {
    movedTo: workspace.movedTo,
  });
  return { project, list: workspace.list, disk: workspace };
}

/** All the report's edits, or none if one would follow a link. A manifest cannot accept that, since it comes with the repository. */
export function withAllEdits(
  report: Report,
  workspace: Workspace,
  { force, accept }: WriteOptions,
): EditReport {
  const { folders = [] } = report;
  const mirrored = folders.flatMap((folder) => mirror(workspace, folder, force));
  // No entry may point at a script that is not there yet, or any more.
  const files: Edit[] = [
    ...mirrored.filter(({ text }) => text),
    ...report.files,
    ...mirrored.filter(({ text }) => !text),
  ];
  const own = [storeFolders.project, ...folders.map(({ path }) => path)];
  const links = accept?.includes("linked-file") ? [] : linkFindings(workspace, files, own);
  if (links.length === 0) return { ...report, files };
  return {
    hooks: report.hooks,
    findings: [...links, ...report.findings],
    files: [],
    withheld: "linked-file",
  };
}

/** Hosts read the home folder's files as the user's, where a project's entries would run the `.hookport/` of any project. */
export function refuseHome({ files }: Pick<Report, "files">, workspace: Workspace): void {
  if (!workspace.isHome() || files.every(({ path }) => path.startsWith("~/"))) return;
  throw new InputError(
    "Your home folder is not a project",
    "Pass --scope user for hooks that run in all your projects, or choose a project with -C DIR.",
  );
}

/** Writes a report's files and folders: all of them, or none and throws. Returns what has changed. */
export function writeReport(
  report: Report,
  options: WriteOptions = {},
): Pick<FileEdit, "path" | "change">[] {
  if (!Array.isArray(report?.files))
    throw new InputError(
      "writeReport() takes a report",
      "Pass what convert(), emit() or another function returned.",
    );
  checkOptions("writeReport", options, []);
  const workspace = new Workspace(options.directory);
  if (
    report.files.some(
      ({ path, change }) => change !== "deleted" && path.includes(storeFolders.project),
    )
  )
    refuseHome(report, workspace);
  const { files, findings, withheld } = withAllEdits(report, workspace, options);
  if (withheld) {
    const cause = findings.find(({ code, accepted }) =>
      withheld === "strict" ? !accepted : code === withheld,
    );
    throw new InputError(
      `Nothing was written (${withheld}): ${cause?.message}`,
      cause?.help,
      cause?.source,
    );
  }
  apply(workspace, files);
  return files
    .filter(({ change }) => change !== "unchanged")
    .map(({ path, change }) => ({ path, change }));
}
