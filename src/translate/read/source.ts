// One host's file, as the hooks that people wrote in it.

import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { dropsFile, isUnreadable } from "../../adapters/shared/faults.ts";
import { scopeOf } from "../../adapters/shared/files.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import { withFindings } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import { InputError, unlessBadInput } from "../../ir/source.ts";
import { checkFilled } from "./detect.ts";
import type { ExposesPrivateFile } from "./environment.ts";
import { withEnvironment, withoutLeaks } from "./environment.ts";
import { withOwners } from "./owners.ts";
import type { ProjectReader } from "./project.ts";
import { normalizeFile } from "./repair.ts";
import { eventsAround } from "./scopes.ts";
import { withScriptTraits } from "./scripts/code.ts";
import { unwrap } from "./unwrap.ts";

/** A switch in any file that the host loads beside this one turns all their hooks off. */
function isSwitchedOff(adapter: Adapter, path: string, project: ProjectReader): boolean {
  const { files, folders = {} } = adapter.facts;
  const usual = files[scopeOf(adapter, path)] ?? [];
  const isLoaded =
    usual.includes(path) || Object.keys(folders).some((folder) => path.startsWith(`${folder}/`));
  return (
    isLoaded && usual.some((other) => other !== path && project.parse(adapter, other).switchedOff)
  );
}

function withReplacements(
  hooks: Hook[],
  adapter: Adapter,
  path: string,
  project: ProjectReader,
): Hook[] {
  const { label, files } = adapter.facts;
  const scope = scopeOf(adapter, path);
  const { later } = eventsAround(adapter, scope, project);
  if (later.size === 0 || !files[scope]?.includes(path)) return hooks;
  return hooks.map((hook) => {
    const other = later.get(hook.native?.key ?? hook.native?.on ?? "");
    const message = `On ${label} the hooks in ${other} switch this one off, but other hosts run it`;
    return withFindings(
      hook,
      other ? [warning("scope-overrides", message, "Remove it if it is meant to be off.")] : [],
    );
  });
}

function refuseUnreadable(
  { faults }: ParsedFile,
  adapter: Adapter,
  file: SourceFile,
  project: ProjectReader,
): void {
  const fault = faults.find(isUnreadable);
  if (!fault) return;
  const isRepairable =
    (unlessBadInput(() => normalizeFile(adapter, file, project.read).text) ?? file.text) !==
    file.text;
  throw new InputError(
    fault.message,
    isRepairable ? `hookport normalize --write repairs this. ${fault.help}` : fault.help,
    fault.source,
  );
}

/** Throws if any part of the file cannot be understood. */
export function readSource(
  adapter: Adapter,
  file: SourceFile,
  project: ProjectReader,
  exposesPrivateFile: ExposesPrivateFile = () => false,
): { hooks: Hook[]; findings: Finding[] } {
  const { path, text } = file;
  if (!path.endsWith(".md")) checkFilled(file);
  const parsed = project.parse(adapter, path, text);
  refuseUnreadable(parsed, adapter, file, project);

  const written = unwrap(withOwners(parsed.handlers, path, project), path, project);
  if (written.length === 0) return { hooks: [], findings: [] };
  const isOff = parsed.switchedOff || isSwitchedOff(adapter, path, project);
  const hooks = withEnvironment(
    withoutLeaks(written, exposesPrivateFile),
    parsed,
    path,
    exposesPrivateFile,
  )
    .map((hook) => (hook.origin === path ? withScriptTraits(hook, project.read) : hook))
    .map((hook) => (isOff ? { ...hook, run: { ...hook.run, disabled: true } } : hook));
  const findings = parsed.faults.filter(dropsFile).map(({ message, help, source }) => {
    const said = `${message}. ${adapter.facts.label} runs no hook in this file, but they are converted as written`;
    return { ...warning("file-not-loaded", said, help), source };
  });
  return { hooks: withReplacements(hooks, adapter, path, project), findings };
}
