// A hook's command line, as the shell that runs it must get it.

import { isAbsolute } from "node:path";
import type { Facts } from "../adapters/facts.ts";
import { posixOnlyPart } from "../formats/shell/posix-only.ts";
import { KEEP_STATUS, powerShellText, withVariables } from "../formats/shell/powershell.ts";
import { shellWord, withoutQuoted } from "../formats/shell/quoting.ts";
import type { Hook } from "../ir/hook.ts";
import type { Launch, Place } from "./launch.ts";
import type { Command, Shell } from "./platform.ts";
import { findBash, isWindows, shellOf } from "./platform.ts";

/** A shell, and the command in its syntax. */
function shellFor(
  { run }: Hook,
  command: string,
  source: Facts,
  { system, playsHost }: Place,
): [Shell, string] {
  if (run.windows !== undefined && isWindows(system))
    return [shellOf(source.process, "powershell", system), run.windows];
  const shell = shellOf(source.process, run.shell, system);
  // Such a command does nothing in the host's own shell, and a guard would pass.
  const needsBash =
    shell.syntax !== "posix" && !run.shell && !playsHost && posixOnlyPart(command, shell.syntax);
  return [needsBash ? shellOf(source.process, "bash", system) : shell, command];
}

function forPowerShell(
  command: string,
  variables: Record<string, string>,
  source: Facts,
  { playsHost }: Place,
): string {
  const braced = playsHost
    ? command
    : command.replace(/\$(\w+)/g, (whole, name) =>
        Object.hasOwn(variables, name) ? `\${${name}}` : whole,
      );
  const line = withVariables(braced, variables);
  return playsHost && !source.process.windows.keepsStatus ? line : `${line}\n${KEEP_STATUS}`;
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
  { variables, env }: { variables: Record<string, string>; env: NodeJS.ProcessEnv },
): Command & Pick<Launch, "env" | "lackOfShell"> {
  const { system } = place;
  const [shell, command] = shellFor(hook, given, source, place);
  const isPowerShell = shell.syntax === "powershell";
  const line = withPasted(command, variables, source, place, isPowerShell);
  const paths = Object.keys(variables).filter((name) => isAbsolute(variables[name] ?? ""));
  const lacksBash =
    isPowerShell && source.process.windows.shells[0] === "bash" && !findBash(system);
  return {
    ...shell.command(isPowerShell ? forPowerShell(line, variables, source, place) : line),
    env: shell.adapt(env, paths),
    lackOfShell: lacksBash ? "Git Bash is missing. Install Git for Windows" : undefined,
  };
}
