import { posix } from "node:path";
import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { eventFact, namesOf, variableFor } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { scopeOf } from "../../adapters/shared/files.ts";
import { limits, tooMany } from "../../formats/document.ts";
import type { Finding } from "../../ir/finding.ts";
import { type Hook, type SourceHook, selects } from "../../ir/hook.ts";
import { InputError, type Project, type SourceFile } from "../../ir/source.ts";
import { overlaps } from "../place/neighbours.ts";
import { type IsPublished, withEnvironment, withoutLeaks } from "./environment.ts";
import { readOnce } from "./readings.ts";
import { isRepairable } from "./repair.ts";
import { withDetaching } from "./scripts/code.ts";
import { unwrap } from "./unwrap.ts";

export function checkFilled({ path, text }: SourceFile): void {
  if (!text.trim()) throw new InputError("The file is empty", "Check that this is the right file.", { file: path, line: 1, column: 1 });
}

/** Gives hooks under the user's own keys the events that those keys stand for. */
function applyKeys({ facts }: Adapter, { handlers }: ParsedFile, keys: Record<string, string>): void {
  for (const { hook } of Object.keys(keys).length > 0 ? handlers : []) {
    const fact = facts.events.find(({ naming, event = "" }) => naming && keys[event] === hook.on);
    if (fact) Object.assign(hook, { on: fact.key, key: hook.on, caveats: undefined });
  }
}

export function readFile(adapter: Adapter, file: SourceFile, project: Project, keys: Record<string, string> = {}): ParsedFile {
  if (file.text.length > limits.bytes) throw new InputError(`${file.path} is larger than 16 MB`, "Check that this is the right file.");
  const parsed = Object.keys(keys).length > 0 ? adapter.read(file, project) : readOnce(adapter, file, project);
  if (parsed.handlers.length > limits.hooks) throw tooMany(file);
  applyKeys(adapter, parsed, keys);
  return parsed;
}

/** Whether every event, tool and project variable in the file is this host's. */
function readsCleanly(adapter: Adapter, file: SourceFile, project: Project): boolean {
  const { facts } = adapter;
  if (adapter.modules) return false;
  const { handlers, faults } = readFile(adapter, file, project);
  const variables = adapters.map((other) => variableFor(other.facts, "root")).filter((name) => name && file.text.includes(name));
  const tools = [...facts.tools.map(namesOf), ...facts.ownTools.map((name) => [name])];
  const selectsTool = (hook: Hook): boolean => hook.matcher?.text.includes("mcp") || tools.some((names) => selects(hook, names));
  return (
    handlers.length > 0 &&
    faults.every(({ kind }) => kind === "tolerated") &&
    variables.every((name) => Object.hasOwn(facts.process.variables, name ?? "")) &&
    handlers.every(
      ({ hook }) =>
        !hook.caveats?.some(({ effect }) => effect === "inert") && (eventFact(facts, hook.on)?.matcher !== "tool" || selectsTool(hook)),
    )
  );
}

/** The host that a file is for, by its path or else by its content. Nobody converts a file to its own host, which settles a tie. */
export function detectHost(file: SourceFile, targets: Adapter[], project: Project): Adapter {
  if (!file.path.endsWith(".md")) checkFilled(file);
  const byPath = adapters.filter(({ paths }) => paths.test(file.path));
  const byManifest = (): Adapter[] =>
    adapters.filter(({ plugin }) =>
      plugin.manifests.some((name) => name !== "plugin.json" && project(posix.join(posix.dirname(file.path), "..", name)) !== undefined),
    );
  if (byPath.length === 0 && file.path.endsWith("hooks/hooks.json")) byPath.push(...byManifest());
  const possible = byPath.length > 0 ? byPath : adapters.filter((adapter) => readsCleanly(adapter, file, project));
  // A host that takes other hosts' forms as well is the likely one only when no other fits.
  const likely = possible.filter((adapter) => !targets.includes(adapter) && (byPath.length > 0 || !adapter.isLenient));
  const [only, second] = possible.length > 1 ? likely : possible;
  if (only && !second) return only;
  const ids = (possible.length > 0 ? possible : adapters).map(({ facts }) => facts.id);
  throw new InputError(`Cannot tell which host ${file.path} is for`, `Add --from ${ids.join(" or --from ")}.`);
}

/** A switch in any file that the host loads beside this one turns all their hooks off. */
function isSwitchedOff(adapter: Adapter, path: string, project: Project): boolean {
  const files = adapter.facts.files[scopeOf(adapter, path)] ?? [];
  const isLoaded = files.includes(path) || Object.keys(adapter.facts.folders ?? {}).some((folder) => path.startsWith(`${folder}/`));
  return (isLoaded ? files : []).some((other) => {
    const text = other === path ? undefined : project(other);
    return text?.trim() && readFile(adapter, { path: other, text }, project).switchedOff;
  });
}

/** The hooks that people wrote in a file. Throws if any part of it cannot be understood. */
export function readSource(
  adapter: Adapter,
  file: SourceFile,
  project: Project,
  keys?: Record<string, string>,
  isPublished: IsPublished = () => false,
): { hooks: SourceHook[]; findings: Finding[] } {
  if (!file.path.endsWith(".md")) checkFilled(file);
  const parsed = readFile(adapter, file, project, keys);
  const { handlers, faults, switchedOff } = parsed;
  const fatal = faults.find(({ unreadable }) => unreadable);
  if (fatal)
    throw new InputError(
      fatal.message,
      isRepairable(adapter, file, project) ? `hookport normalize --write repairs this. ${fatal.help}` : fatal.help,
      fatal.source,
    );

  const written = unwrap(handlers, file.path, project).flatMap((unwrapped) => unwrapped.hooks);
  const hooks = withEnvironment(withoutLeaks(written, isPublished), parsed, file.path, isPublished);
  for (const each of hooks) if (each.origin === file.path) each.hook = withDetaching(each.hook, project);
  if (hooks.length > 0 && (switchedOff || isSwitchedOff(adapter, file.path, project)))
    for (const each of hooks) each.hook = { ...each.hook, disabled: true };
  const findings = (hooks.length > 0 ? faults : [])
    .filter(({ voidsFile }) => voidsFile)
    .map(({ message, help, source }): Finding => {
      const said = `${message}. ${adapter.facts.label} runs no hook in this file, but they are converted as written`;
      return { code: "file-not-loaded", severity: "warning", message: said, help, source };
    });
  const { later } = overlaps(adapter, scopeOf(adapter, file.path), project);
  for (const each of later.size > 0 && adapter.facts.files[scopeOf(adapter, file.path)]?.includes(file.path) ? hooks : []) {
    const { hook } = each;
    const other = later.get(hook.key ?? hook.on);
    const message = `On ${adapter.facts.label} the hooks in ${other} switch this one off, but other hosts run it`;
    if (other)
      each.hook = {
        ...hook,
        caveats: [
          ...(hook.caveats ?? []),
          { effect: "approximate", code: "scope-overrides", message, help: "Remove it if it is meant to be off." },
        ],
      };
  }
  return { hooks, findings };
}
