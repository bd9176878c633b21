// Between a folder on disk and the library's pure functions.

import { InputError } from "../ir/source.ts";
import { checkOptions } from "../translate/check-options.ts";
import type { ProjectOptions } from "../translate/read/project.ts";
import type { Report } from "../translate/report.ts";
import { storeFolders } from "../translate/store/folders.ts";
import type { FileEdit } from "../translate/write/pending-files.ts";
import { apply } from "./apply.ts";
import { refuseHome, withAllEdits } from "./edits.ts";
import { Workspace } from "./workspace.ts";

export interface WriteOptions {
  /** The project's folder. The default is the current one. */
  directory?: string;
  /** Writes a plugin into a folder that holds other files. */
  force?: boolean;
  /** With `linked-file`, writes through links that lead out of the project. */
  accept?: readonly string[];
}

/** The options by which a function reads the project in this folder. */
export function openProject(
  directory = ".",
): Required<ProjectOptions> & { disk: { isExecutable(path: string): boolean } } {
  if (typeof directory !== "string")
    throw new InputError("openProject() takes the path of a folder");
  const workspace = new Workspace(directory);
  const project = Object.assign((path: string) => workspace.read(path), {
    movedTo: workspace.movedTo,
  });
  return { project, list: workspace.list, disk: workspace };
}

/**
 * Writes a report's files and folders: all of them, or none and throws. Returns what has changed.
 */
export function writeReport(
  report: Report,
  options: WriteOptions = {},
): Pick<FileEdit, "path" | "change">[] {
  if (
    !Array.isArray(report?.files) ||
    !report.files.every((file) => typeof file?.path === "string")
  )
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
