// A hook's command line, as the shell that runs it must get it.

import { isAbsolute, resolve } from "node:path";
import type { Facts } from "../adapters/facts.ts";
import { fillsForPowerShell, variableFor } from "../adapters/facts.ts";
import { pathWords } from "../formats/shell/path-words.ts";
import { chainIn, posixOnlyPart } from "../formats/shell/posix-only.ts";
import { KEEP_STATUS, powerShellText, withVariables } from "../formats/shell/powershell.ts";
import { shellWord, withoutLiterals, withoutQuoted } from "../formats/shell/quoting.ts";
import type { Hook } from "../ir/hook.ts";
import { disk } from "./disk.ts";
import type { Launch, Place } from "./launch.ts";
import type { Command, Shell } from "./platform.ts";
import { findBash, findProgram, isWindows, shellOf } from "./platform.ts";

/** What a command starts in. `variables` are those that its host sets. */
interface Setting {
  cwd: string;
  env: NodeJS.ProcessEnv;
  variables: Record<string, string>;
}

/** Windows reads no `#!` line, and needs a batch file or a program of that name. */
function startsScript(
  command: string,
  { cwd, variables }: Setting,
  source: Facts,
  place: Place,
): boolean {
  const pluginRoot = variables[variableFor(source, "pluginRoot") ?? "PLUGIN_ROOT"];
  const folders = { cwd, project: place.root, plugin: pluginRoot ?? cwd, elsewhere: place.home };
  return pathWords(command)
    .filter(({ role }) => role === "program")
    .map(({ from, path }) => resolve(folders[from], path.replace(/^~\//, "")))
    .some(
      (file) =>
        !/\.ps1$/i.test(file) &&
        !findProgram(file, place.system) &&
        disk.read(file).startsWith("#!"),
    );
}

/** A shell, and the command in its syntax. */
function shellFor(
  { run }: Hook,
  given: string,
  setting: Setting,
  source: Facts,
  place: Place,
): [Shell, string] {
  const { system, playsHost } = place;
  const windows = isWindows(system) ? run.windows : undefined;
  const shell = shellOf(source.process, windows === undefined ? run.shell : "powershell", system);
  const command = windows ?? given;
  const isChosen = run.shell || command !== given;
  if (shell.syntax === "posix" || isChosen || playsHost) return [shell, command];
  // Such a command does nothing in the host's own shell, and a guard would pass.
  const needsBash =
    posixOnlyPart(command, shell.syntax) ||
    (shell.isVersion5 && chainIn(command)) ||
    (isWindows(system) && startsScript(command, setting, source, place));
  return [needsBash ? shellOf(source.process, "bash", system) : shell, command];
}

function forPowerShell(
  command: string,
  variables: Record<string, string>,
  { run }: Hook,
  source: Facts,
  { playsHost }: Place,
): string {
  if (playsHost) {
    const filled = Object.entries(variables).filter(([name]) => fillsForPowerShell(source, name));
    const line = withVariables(command, Object.fromEntries(filled));
    return source.process.windows.keepsStatus ? `${line}\n${KEEP_STATUS}` : line;
  }
  const all = { ...run.inheritedEnv, ...variables, ...run.env };
  const live = withoutLiterals(command);
  const braced = command.replace(/\$(\w+)/g, (whole, name, at) =>
    Object.hasOwn(all, name) && live[at] === "$" ? `\${${name}}` : whole,
  );
  return `${withVariables(braced, all)}\n${KEEP_STATUS}`;
}

/**
 * Some hosts paste a variable into the command as a quoted word. That breaks inside quotes, and in
 * PowerShell before a path, so elsewhere it is done only where it keeps a path whole.
 */
function withPasted(
  command: string,
  variables: Record<string, string>,
  source: Facts,
  { host, playsHost }: Place,
  isPowerShell: boolean,
): string {
  const names = source.process.inlinesVariables;
  if (!names || (isPowerShell && !playsHost)) return command;
  const live = source === host ? command : withoutQuoted(command);
  return command.replace(/\$(\w+)/g, (whole, name, at) =>
    names.includes(name) && live[at] === "$"
      ? (isPowerShell ? powerShellText : shellWord)(variables[name] ?? "")
      : whole,
  );
}

export function inShell(
  hook: Hook,
  given: string,
  source: Facts,
  place: Place,
  setting: Setting,
): Command & Pick<Launch, "env" | "lackOfShell"> {
  const { system } = place;
  const { variables, env } = setting;
  const [shell, command] = shellFor(hook, given, setting, source, place);
  const isPowerShell = shell.syntax === "powershell";
  const line = withPasted(command, variables, source, place, isPowerShell);
  const paths = Object.keys(variables).filter((name) => isAbsolute(variables[name] ?? ""));
  const lacksBash =
    isPowerShell && source.process.windows.shells[0] === "bash" && !findBash(system);
  return {
    ...shell.command(isPowerShell ? forPowerShell(line, variables, hook, source, place) : line),
    env: shell.adapt(env, paths),
    lackOfShell: lacksBash ? "Git Bash is missing. Install Git for Windows" : undefined,
  };
}
