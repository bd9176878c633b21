// The hooks of hookport.yaml, as the IR.

import deepmerge from "deepmerge";
import type { Adapter } from "../../adapters/adapter.ts";
import type { EventFact, Facts } from "../../adapters/facts.ts";
import { needsWindowsCommand } from "../../adapters/facts.ts";
import { adapterOf, adapters, hostIds } from "../../adapters/index.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { unresolvedHook } from "../../adapters/shared/host-hook.ts";
import { memo } from "../../formats/collections.ts";
import { typedPath } from "../../formats/paths.ts";
import { suitsBothShells } from "../../formats/shell/posix-only.ts";
import { compact, omit } from "../../formats/values.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { Action, Hook, RunOptions, Scope } from "../../ir/hook.ts";
import { DEFAULT_PROTOCOL } from "../../ir/hook.ts";
import type { JsonPath } from "../../ir/json.ts";
import type { ManifestHook } from "../../ir/manifest.ts";
import { commandKeys, runKeys } from "../../ir/manifest.ts";
import type { Project } from "../../ir/source.ts";
import { InputError } from "../../ir/source.ts";
import { manifestOrigin } from "../store/data-file.ts";
import { sharedPartOf, withInherited } from "./environment.ts";
import type { ManifestFile } from "./manifest-file.ts";
import type { Fail } from "./manifest-filter.ts";
import { checkFilter, eventsOf, filterKeys, filterOn } from "./manifest-filter.ts";
import type { ProjectReader } from "./project.ts";
import { withScriptTraits } from "./scripts/code.ts";
import type { HookSet } from "./sources.ts";

const actionKeys = ["run", "http", "mcp", "prompt", "agent", "module"] as const;

export interface ManifestOptions {
  owner?: string;
  scope?: Scope;
  /** Set where the hooks are bound for plugins. */
  plugin?: string;
}

function actionOf({ run, args, http, mcp, prompt, agent = "" }: ManifestHook): Action {
  if (run !== undefined) return compact({ type: "command", command: run, args });
  if (http) return { type: "http", ...http };
  if (mcp) return { type: "mcp_tool", ...mcp };
  return prompt === undefined ? { type: "agent", prompt: agent } : { type: "prompt", prompt };
}

export function checkFailClosed({ id, fields }: Facts, fail: Fail): void {
  if (fields.includes("failClosed")) return;
  fail(
    "failClosed",
    `The ${id} protocol has no way to block on a failure`,
    "Have the script catch its own errors.",
  );
}

function checkAction(written: ManifestHook, facts: Facts, events: EventFact[], fail: Fail): void {
  const { id, label, handlers } = facts;
  if (written.failClosed) checkFailClosed(facts, fail);
  const stray = written.run === undefined && commandKeys.find((key) => written[key]);
  if (stray) fail(stray, `"${stray}" needs "run"`, "Name the program there.");
  if (written.args && written.shell)
    fail("shell", 'With "args" no shell is involved', "Remove one of them.");
  const { type } = actionOf(written);
  if (!handlers.includes(type))
    fail("protocol", `The ${id} protocol has no ${type} handlers`, "Use another protocol.");
  const skipping = events.find(({ skips }) => skips?.includes(type));
  const key = actionKeys.find((each) => written[each] !== undefined) ?? "name";
  if (skipping) fail(key, `${label} does not run such handlers on ${skipping.key}`, 'Use "run".');
}

/** Whether `run` is also written as the command for Windows, without which its host has no shell. */
export const servesWindows = (
  { run, args, shell, extra, spelling }: Partial<ManifestHook>,
  facts: Facts,
): boolean =>
  needsWindowsCommand(facts) && !(args ?? shell ?? extra ?? spelling) && suitsBothShells(run ?? "");

function runOf(written: ManifestHook, facts: Facts): RunOptions {
  const { cwd = "." } = written;
  const folder = cwd === null ? facts.process.folder?.project : typedPath(`${cwd}/`).slice(0, -1);
  const windows = written.windows ?? (servesWindows(written, facts) ? written.run : undefined);
  const values = { ...written, windows, cwd: written.run === undefined ? undefined : folder };
  // The default for a failure can differ by system, so there `false` says something.
  const given = runKeys.filter(
    (key) => values[key] !== undefined && (values[key] !== false || key === "failClosed"),
  );
  return Object.fromEntries(given.map((key) => [key, values[key]]));
}

function callbacksOf(
  { name, module = "", options }: ManifestHook,
  read: Project,
  fail: Fail,
): Hook[] {
  const path = typedPath(module);
  const text =
    read(path) ??
    fail("module", `There is no file ${path}`, "Give its path from the project root.");
  const handlers =
    adapters.find(({ modules }) => modules)?.read({ path, text }, read).handlers ?? [];
  return handlers.map(({ hook }) => {
    const { action } = hook;
    return {
      ...unresolvedHook(hook),
      name,
      action: action.type === "module" && options ? { ...action, options } : action,
    };
  });
}

/** One hook for each of its events. */
function hooksOf(written: ManifestHook, read: Project, fail: Fail): Hook[] {
  const [kind, other] = actionKeys.filter((key) => written[key] !== undefined);
  const help = `Give one of ${listed(actionKeys, "or")}.`;
  if (!kind) fail("name", "This hook has nothing to run", help);
  if (other) fail(other, `"${kind}" and "${other}" cannot both be given`, help);
  if (kind === "module") return callbacksOf(written, read, fail);

  const {
    name,
    protocol = DEFAULT_PROTOCOL,
    extra: handler,
    extraGroup: group,
    spelling,
  } = written;
  const adapter = adapterOf(protocol);
  const events = eventsOf(written, adapter.facts, fail);
  checkFilter(written, adapter.facts, events, fail);
  checkAction(written, adapter.facts, events, fail);
  return events.map((fact) => ({
    name,
    event: fact.event ?? { host: protocol, key: fact.key },
    ...filterOn(fact, events, written, adapter, fail),
    action: actionOf(written),
    protocol,
    run: runOf(written, adapter.facts),
    native: { host: protocol, on: fact.key, handler, group, spelling },
  }));
}

/**
 * Lists are replaced, not joined. A layer's action or filter replaces the one below it, whatever
 * its kind.
 */
function layer(below: ManifestHook, above: Partial<ManifestHook>): ManifestHook {
  const replaces = (key: string): boolean => key in above && !(key === "http" && below.http);
  const replaced = [
    ...(actionKeys.some(replaces) ? [...actionKeys, ...commandKeys] : []),
    ...(filterKeys.some(replaces) ? filterKeys : []),
    ...(above.without ?? []),
  ];
  return deepmerge<ManifestHook>(omit(below, replaced) ?? {}, above, {
    arrayMerge: (_, list) => list,
  });
}

class ManifestReader {
  /** What the project's settings give hooks, by host. */
  private readonly settingsEnvOf = memo((host: Adapter) => {
    const path = mainFile(host, "project") ?? "";
    return sharedPartOf(this.project.parse(host, path).env ?? {}, () =>
      this.project.isPrivate(host, path),
    );
  });

  constructor(
    private readonly file: ManifestFile,
    private readonly origin: string,
    /**
     * The hooks go into the project's own files, where their host gives them the settings'
     * variables itself.
     */
    private readonly isInProject: boolean,
    private readonly project: ProjectReader,
  ) {}

  /** `path` is where errors point: at the hook, or at its override for `host`. */
  private variants(written: ManifestHook, path: JsonPath, host?: string): Hook[] {
    const { project, origin } = this;
    const { at } = this.file;
    const fail: Fail = (key, message, help) => {
      throw new InputError(message, help, at([...path, key]));
    };
    const source = at(path.slice(0, 2));
    return hooksOf(written, project.read, fail).map((unresolved) => {
      const hook = withScriptTraits(
        project.resolve({ ...unresolved, source, origin, accept: written.accept }),
        project.read,
      );
      const needsEnv =
        written.settingsEnv &&
        hook.action.type !== "module" &&
        !(this.isInProject && hook.protocol === host);
      return needsEnv ? withInherited(hook, this.settingsEnvOf(adapterOf(hook.protocol))) : hook;
    });
  }

  hooksAt(given: ManifestHook, index: number): Hook[] {
    const { manifest, at } = this.file;
    const path = ["hooks", index];
    const base = manifest.defaults ? layer({ name: "", ...manifest.defaults }, given) : given;
    const hooks = this.variants(base, path);
    const atHome =
      base.settingsEnv && this.isInProject ? { [base.protocol ?? DEFAULT_PROTOCOL]: {} } : {};
    const overrides = Object.entries({ ...atHome, ...given.overrides }).map(
      ([host, override = {}]) => {
        const variants = this.variants(layer(base, override), [...path, "overrides", host], host);
        if (variants.length === hooks.length) return { host, variants };
        throw new InputError(
          "An override cannot change the number of events, or a module for something else",
          'Write two hooks with "only".',
          at([...path, "overrides"]),
        );
      },
    );
    const isOn = (host: string): boolean =>
      (given.overrides?.[host]?.enabled ?? base.enabled) !== false;
    const only = hostIds.filter((host) => isOn(host) && (given.only?.includes(host) ?? true));
    if (overrides.length === 0 && only.length === hostIds.length) return hooks;
    return hooks.map((hook, place) => ({
      ...hook,
      only: only.length < hostIds.length ? only : undefined,
      overrides:
        overrides.length > 0
          ? Object.fromEntries(overrides.map(({ host, variants }) => [host, variants[place]]))
          : undefined,
    }));
  }
}

function whyStranded(only?: string[]): string {
  if (!only) return "there are no targets";
  return only.length === 0
    ? '"only" is empty'
    : `${listed(only)} ${only.length > 1 ? "are" : "is"} not among the targets`;
}

/** Hooks that are switched on, yet go to no host. */
function strandedHooks({ manifest: { hooks, targets, defaults }, at }: ManifestFile): Finding[] {
  return (hooks ?? []).flatMap(
    ({ name, only, enabled = defaults?.enabled, accept = defaults?.accept }, index) => {
      if (enabled === false || targets.some((target) => only?.includes(target) ?? true)) return [];
      const help = 'Add a host to "only" and to "targets", or write "enabled: false".';
      return {
        ...warning(
          "no-target",
          `This hook is generated for no host, since ${whyStranded(only)}`,
          help,
        ),
        hooks: [name],
        source: at(only ? ["hooks", index, "only"] : ["targets"]),
        accepted: accept?.includes("no-target") || undefined,
      };
    },
  );
}

export function readManifestHooks(
  file: ManifestFile,
  options: ManifestOptions,
  project: ProjectReader,
): HookSet & { findings: Finding[] } {
  const { owner = file.manifest.name, scope = "project", plugin } = options;
  const reader = new ManifestReader(
    file,
    manifestOrigin(file.file.path, file.manifest.name, owner),
    scope !== "user" && plugin === undefined,
    project,
  );
  const names = new Set<string>();
  const hooks = (file.manifest.hooks ?? []).flatMap((written, index) => {
    const { name } = written;
    if (names.has(name))
      throw new InputError(
        `Another hook is called "${name}"`,
        "Give each its own name.",
        file.at(["hooks", index, "name"]),
      );
    names.add(name);
    return reader.hooksAt(written, index);
  });
  return { owner, scope, foundOn: [], hooks, findings: strandedHooks(file) };
}
