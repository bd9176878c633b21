// The process that a hook would get on its own host.

import { resolve } from "node:path";
import { eventKeyOf, type Facts, variableFor } from "../adapters/facts.ts";
import type { Reply } from "../adapters/protocol.ts";
import { isPosixProgram } from "../formats/shell/posix-only.ts";
import { commandLine } from "../formats/shell/quoting.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Action, Hook } from "../ir/hook.ts";
import { folderOf, startingFolder } from "./folder.ts";
import type { Command } from "./platform.ts";
import { isWindows, programCommand, throughPipes } from "./platform.ts";
import { inShell } from "./shell.ts";
import type { System } from "./system.ts";

export interface Place {
  /** The host that is running. */
  host: Facts;
  root: string;
  home: string;
  /** The folder that holds `.hookport/`. */
  base: string;
  system: System;
  /** The hooks get just what that host would give them, faults included, and no bridge's help. */
  playsHost?: boolean;
}

export interface Launch extends Command {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The first word is the hook's own program, not a shell that the bridge chose. */
  isUsersProgram: boolean;
  /** A folder that the script expects to exist. */
  dataFolder?: string;
  lackOfShell?: Reply["lackOfShell"];
}

const dataFolderOf = ({ run: { plugin } }: Hook, { home }: Place): string | undefined =>
  plugin && resolve(home, ".hookport/plugin-data", plugin.name.replace(/[^\w-]/g, "-"));

function variablesFor(
  hook: Hook,
  source: Facts,
  place: Place,
  session: string,
): Record<string, string> {
  const { plugin } = hook.run;
  const on = eventKeyOf(hook, source);
  const values = {
    root: place.root,
    session,
    pluginData: dataFolderOf(hook, place),
    pluginRoot: plugin && folderOf(plugin.root, place),
  };
  const meanings = variableFor(source, "pluginRoot")
    ? source.process.variables
    : { ...source.process.variables, PLUGIN_ROOT: "pluginRoot" as const };
  return Object.fromEntries(
    Object.entries(meanings).flatMap(([name, meaning]) => {
      const value =
        typeof meaning === "string"
          ? values[meaning]
          : (meaning.on ?? on) === on
            ? meaning.value
            : undefined;
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** A plugin's options, as the user has set their variables, or else by default. */
function optionsOf({ run: { plugin } }: Hook, env: NodeJS.ProcessEnv): Record<string, string> {
  const values = Object.entries(plugin?.options ?? {}).map(([name, byDefault]) => [
    name,
    env[name] ?? byDefault,
  ]);
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

/** Why the hook's own host would not start it, if so. */
export function unsetOption(
  { run: { plugin }, action }: Hook,
  env: NodeJS.ProcessEnv,
): string | undefined {
  const words = action.type === "command" && action.args ? [action.command, ...action.args] : [];
  const isNeeded = (name: string): boolean => words.some((word) => word.includes(`\${${name}}`));
  const [name] =
    Object.entries(plugin?.options ?? {}).find(
      ([each, byDefault]) => (env[each] ?? byDefault) === null && isNeeded(each),
    ) ?? [];
  return name && `its option has no value. Set ${name}`;
}

export function launchOf(
  hook: Hook,
  action: Action & { type: "command" },
  source: Facts,
  place: Place,
  hookEvent: HookEvent,
): Launch {
  const { system } = place;
  const { command } = action;
  const needsShell =
    isWindows(system) &&
    (hook.run.windows !== undefined || (!place.playsHost && isPosixProgram(command)));
  const args = needsShell ? undefined : action.args;
  const variables = {
    ...optionsOf(hook, system.env),
    ...variablesFor(hook, source, place, hookEvent.session),
  };
  const cwd = startingFolder(hook, action, source, place, hookEvent);
  // Scripts tell hosts apart by their variables, so the running host's must go.
  const env = { ...system.env };
  for (const name of Object.keys(place.host.process.variables)) delete env[name];
  Object.assign(env, hook.run.inheritedEnv, variables, hook.run.env, { PWD: cwd });
  const fill = (word: string): string =>
    word.replace(/\$\{([A-Z\d_]+)\}/g, (whole, name) => variables[name] ?? whole);
  const direct = args
    ? { ...programCommand([command, ...args].map(fill), cwd, { ...system, env }), env }
    : inShell(hook, commandLine(action), source, place, { cwd, env, variables });
  const started = source.process.pipes ? throughPipes(direct, system) : direct;
  return {
    ...direct,
    ...started,
    cwd,
    isUsersProgram: args !== undefined && started === direct,
    dataFolder: dataFolderOf(hook, place),
  };
}
