// The process that a hook would get on its own host.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import type { Facts } from "../adapters/facts.ts";
import type { Hook } from "../ir/hook.ts";

export interface Place {
  /** The host that is running. */
  host: Facts;
  root: string;
  home: string;
}

export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Node gives a child sockets, on which opening `/dev/stdin` or `/dev/stderr` fails. */
const THROUGH_PIPES = ["/bin/bash", "-c", 'exec "$@" < <(exec cat) > >(exec cat) 2> >(exec cat >&2)', "hookport"];

function variablesFor({ on, plugin }: Hook, source: Facts, { root, home }: Place, session: string): Record<string, string> {
  const pluginData = plugin && resolve(home, ".hookport/plugin-data", plugin.name.replace(/[^\w-]/g, "-"));
  if (pluginData) mkdirSync(pluginData, { recursive: true });
  const values = {
    root,
    session,
    pluginData,
    pluginRoot:
      plugin &&
      resolve(
        root,
        plugin.root.replace(/^~(?=\/)/, () => home),
      ),
  };
  return Object.fromEntries(
    Object.entries(source.process.variables).flatMap(([name, meaning]) => {
      const value = typeof meaning === "string" ? values[meaning] : (meaning.on ?? on) === on ? meaning.value : undefined;
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

export function launchOf(
  hook: Hook,
  { command, args }: { command: string; args?: string[] },
  source: Facts,
  place: Place,
  session: string,
): Launch {
  const variables = variablesFor(hook, source, place, session);
  // Scripts tell hosts apart by their variables, so the running host's must go.
  const env = { ...process.env };
  for (const name of Object.keys(place.host.process.variables)) delete env[name];
  const fill = (word: string): string => word.replace(/\$\{([A-Z_]+)\}/g, (whole, name) => variables[name] ?? whole);
  const argv = args ? [command, ...args].map(fill) : [...source.process.shell, command];
  return {
    argv: source.process.pipes ? [...THROUGH_PIPES, ...argv] : argv,
    cwd: place.root,
    env: Object.assign(env, variables, { PWD: place.root }),
  };
}
