// Tells which host a file is for.

import { posix } from "node:path";
import type { Adapter } from "../../adapters/adapter.ts";
import { eventFact, namesOf, variableFor } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { selects } from "../../adapters/shared/filters.ts";
import { unresolvedHook } from "../../adapters/shared/host-hook.ts";
import { isInert } from "../../ir/finding.ts";
import type { HostHook } from "../../ir/hook.ts";
import type { Project, SourceFile } from "../../ir/source.ts";
import { InputError } from "../../ir/source.ts";
import type { ProjectReader } from "./project.ts";

export function checkFilled({ path, text }: SourceFile): void {
  if (!text.trim())
    throw new InputError("The file is empty", "Check that this is the right file.", {
      file: path,
      line: 1,
      column: 1,
    });
}

/** Whether every event, tool and project variable in the file is this host's. */
function readsCleanly(
  adapter: Adapter,
  { path, text }: SourceFile,
  project: ProjectReader,
): boolean {
  const { facts } = adapter;
  if (adapter.modules) return false;
  const { handlers, faults } = project.parse(adapter, path, text);
  const variables = adapters
    .flatMap((other) => variableFor(other.facts, "root") ?? [])
    .filter((name) => text.includes(name));
  const tools = [...facts.tools.map(namesOf), ...facts.ownTools.map((name) => [name])];
  const selectsTool = (hook: HostHook): boolean =>
    eventFact(facts, hook.on)?.matcher !== "tool" ||
    hook.matcher?.text.includes("mcp") ||
    tools.some((names) => selects(unresolvedHook(hook).filter, facts, names));
  return (
    handlers.length > 0 &&
    faults.every(({ severity }) => severity !== "error") &&
    variables.every((name) => Object.hasOwn(facts.process.variables, name)) &&
    handlers.every(({ hook }) => !isInert(hook) && selectsTool(hook))
  );
}

function hostsByPlace(path: string, read: Project): Adapter[] {
  const byPath = adapters.filter(({ paths }) => paths.test(path));
  if (byPath.length > 0 || !path.endsWith("hooks/hooks.json")) return byPath;
  const isThere = (name: string): boolean =>
    name !== "plugin.json" && read(posix.join(path, "../..", name)) !== undefined;
  return adapters.filter(({ plugin }) => plugin.manifests.some(isThere));
}

/**
 * By its path, or else by its content. Nobody converts a file to its own host, so `targets` settle
 * a tie.
 */
export function detectHost(file: SourceFile, targets: Adapter[], project: ProjectReader): Adapter {
  if (!file.path.endsWith(".md")) checkFilled(file);
  const byPlace = hostsByPlace(file.path, project.read);
  const possible =
    byPlace.length > 0
      ? byPlace
      : adapters.filter((adapter) => readsCleanly(adapter, file, project));
  // A host that takes other hosts' forms as well is the likely one only when no other fits.
  const likely = possible.filter(
    (adapter) => !targets.includes(adapter) && (byPlace.length > 0 || !adapter.isLenient),
  );
  const [only, second] = possible.length > 1 ? likely : possible;
  if (only && !second) return only;
  const ids = (possible.length > 0 ? possible : adapters).map(({ facts }) => facts.id);
  throw new InputError(
    `Cannot tell which host ${file.path} is for`,
    `Add --from ${ids.join(" or --from ")}.`,
  );
}
