// The process that a hook would get on its own host.

import { resolve } from "node:path";
import { eventKeyOf, type Facts, variableFor } from "../adapters/facts.ts";
import { shellWord } from "../formats/shell/quoting.ts";
import type { HookEvent } from "../ir/event.ts";
import type { Action, Hook } from "../ir/hook.ts";
import { folderOf, startingFolder } from "./folder.ts";
import type { System } from "./system.ts";

export interface Place {
  /** The host that is running. */
  host: Facts;
  root: string;
  home: string;
  /** The folder that holds `.hookport/`. */
  base: string;
  system: System;
}

export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The first word is the hook's own program, not a shell that the bridge chose. */
  isUsersProgram: boolean;
  /** A folder that the script expects to exist. */
  dataFolder?: string;
}

/** Node gives a child sockets, on which opening `/dev/stdin` or `/dev/stderr` fails. */
const THROUGH_PIPES = [
  "/bin/bash",
  "-c",
  'exec "$@" < <(exec cat) > >(exec cat) 2> >(exec cat >&2)',
  "hookport",
];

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
  const { command, args } = action;
  const variables = {
    ...optionsOf(hook, place.system.env),
    ...variablesFor(hook, source, place, hookEvent.session),
  };
  // Scripts tell hosts apart by their variables, so the running host's must go.
  const env = { ...place.system.env };
  for (const name of Object.keys(place.host.process.variables)) delete env[name];
  const fill = (word: string): string =>
    word.replace(/\$\{([A-Z\d_]+)\}/g, (whole, name) => variables[name] ?? whole);
  const pasted = source === place.host ? (source.process.inlinesVariables ?? []) : [];
  const line = command.replace(/\$(\w+)/g, (whole, name) =>
    pasted.includes(name) ? shellWord(variables[name] ?? "") : whole,
  );
  const argv = args ? [command, ...args].map(fill) : [...source.process.shell, line];
  const cwd = startingFolder(hook, action, source, place, hookEvent);
  return {
    argv: source.process.pipes ? [...THROUGH_PIPES, ...argv] : argv,
    cwd,
    env: Object.assign(env, hook.run.inheritedEnv, variables, hook.run.env, { PWD: cwd }),
    isUsersProgram: args !== undefined && !source.process.pipes,
    dataFolder: dataFolderOf(hook, place),
  };
}
