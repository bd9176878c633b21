// What a report comes to on one disk.

import { InputError } from "../ir/source.ts";
import type { Report } from "../translate/report.ts";
import { storeFolders } from "../translate/store/folders.ts";
import type { Edit } from "./apply.ts";
import { linkFindings } from "./confine.ts";
import { lostRunBits, mirror } from "./mirror.ts";
import type { Workspace } from "./workspace.ts";

/** A report in which the folders have become edits too. */
export type EditReport = Omit<Report, "files"> & { files: Edit[] };

/**
 * All the report's edits, or none if one would follow a link. A manifest cannot accept that, since
 * it comes with the repository.
 */
export function withAllEdits(
  report: Report,
  workspace: Workspace,
  { force, accept }: { force?: boolean; accept?: readonly string[] },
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
  if (links.length === 0) {
    const more = accept?.includes("no-run-bit") ? [] : lostRunBits(workspace, mirrored);
    return { ...report, files, findings: [...more, ...report.findings] };
  }
  return {
    hooks: report.hooks,
    findings: [...links, ...report.findings],
    files: [],
    withheld: "linked-file",
  };
}

/**
 * Hosts read the home folder's files as the user's, where a project's entries would run the
 * `.hookport/` of any project.
 */
export function refuseHome({ files }: Pick<Report, "files">, workspace: Workspace): void {
  if (!workspace.isHome() || files.every(({ path }) => path.startsWith("~/"))) return;
  throw new InputError(
    "Your home folder is not a project",
    "Pass --scope user for hooks that run in all your projects, or choose a project with -C DIR.",
  );
}
