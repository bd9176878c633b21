// A repository can hold links to anywhere, so a write follows only those that lead to a host's file
// inside it.
import { relative } from "node:path";
import { isInside } from "../formats/paths.ts";
import type { Finding } from "../ir/finding.ts";
import type { Edit } from "./apply.ts";
import { landing } from "./links.ts";
import type { Workspace } from "./workspace.ts";

/** The link that would make this edit hit another file than it names, if there is one. */
function strayLink(workspace: Workspace, path: string, ownFolders: string[]): string | undefined {
  // hookport replaces and deletes the files in its own folders unseen, wherever a link leads.
  const own = ownFolders.find((folder) => path.startsWith(`${folder}/`));
  const inOwn = own && workspace.linkOn(path, own);
  if (inOwn) return inOwn;
  // Only the user can have named a path that is outside by its text.
  if (!isInside(workspace.root, workspace.locate(path))) return undefined;
  const file = landing(workspace.locate(path));
  const isSafe =
    isInside(workspace.root, file) &&
    !relative(workspace.root, file).split(/[/\\]/).includes(".git");
  return isSafe ? undefined : workspace.linkOn(path);
}

/** A finding for each such link. The links in the user's own folders are the user's. */
export function linkFindings(workspace: Workspace, edits: Edit[], ownFolders: string[]): Finding[] {
  const changed = edits.filter(
    ({ path, change }) => change !== "unchanged" && !path.startsWith("~/"),
  );
  const links = new Set(
    changed.flatMap(({ path }) => strayLink(workspace, path, ownFolders) ?? []),
  );
  return [...links].map((link) => ({
    code: "linked-file",
    severity: "error",
    hooks: [],
    message: `${link} is a link to ${landing(workspace.locate(link))}, and hookport does not write through it`,
    help: "Remove the link. If it is your own, pass --accept linked-file.",
  }));
}
