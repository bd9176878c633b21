// All that differs by operating system.

import type { ChildProcess, SpawnOptions, spawnSync } from "node:child_process";
import { lstatSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, delimiter, dirname, extname, isAbsolute, join, resolve } from "node:path";
import type { Facts, WindowsShell } from "../adapters/facts.ts";
import { powerShellText } from "../formats/shell/powershell.ts";
import { fitsDoubleQuotes, shellWord } from "../formats/shell/quoting.ts";
import type { RunOptions } from "../ir/hook.ts";
import { pause } from "./write.ts";

/** Tests pass another system's. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The login shell of the user's account. */
  accountShell(): string | undefined;
}

export const thisMachine: Machine = {
  platform: process.platform,
  env: process.env,
  accountShell() {
    try {
      return userInfo().shell ?? undefined;
    } catch {
      // A container's user may have no account.
      return undefined;
    }
  },
};

export const isWindows = ({ platform }: Machine = thisMachine): boolean => platform === "win32";

/** Windows gives every file this owner, and each user a temporary folder of their own. */
export const userId = (): number => process.getuid?.() ?? 0;

// Paths

/** With `/` between its parts, as all stored and reported paths are. */
export const withSlashes = (path: string, machine?: Machine): string =>
  isWindows(machine) ? path.replaceAll("\\", "/") : path;

/** `C:\a` as `/c/a`. */
export const posixPath = (path: string): string =>
  isWindows()
    ? withSlashes(path).replace(/^([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}`)
    : path;

/** `/c:/a`, `/c/a` and their like as `C:/a`. */
export const nativePath = (path: string): string =>
  isWindows()
    ? path.replace(
        /^(?:\/mnt|\/cygdrive)?\/([a-z]):?(?:[/\\]|$)/i,
        (_, drive) => `${drive.toUpperCase()}:/`,
      )
    : path;

/** Text as one word of a command that the user is to paste. As a rule it suits every shell. */
export function typedWord(text: string): string {
  if (/^[\w./:+-]+$/.test(text)) return text;
  if (fitsDoubleQuotes(text)) return `"${text}"`;
  return isWindows() ? powerShellText(text) : shellWord(text);
}

/** Windows cannot replace a file while another program has it open, as a rule for a moment. */
export function onceReleased(replace: () => void, tries = 40): void {
  try {
    replace();
  } catch (error) {
    const isHeld =
      isWindows() && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? "");
    if (!isHeld || tries <= 1) throw error;
    pause(50);
    onceReleased(replace, tries - 1);
  }
}

// Programs

/** Follows no link, since the Store's aliases lead where users may not look. */
function isFile(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  } catch {
    return false;
  }
}

/** Only on PATH. Windows itself would first try the current folder, which is the repository's. */
export function findProgram(name: string, machine: Machine = thisMachine): string | undefined {
  const { PATH, Path } = machine.env;
  const folders = (PATH ?? Path ?? "").replaceAll('"', "").split(delimiter).filter(isAbsolute);
  const places = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  const hasEnding = !isWindows(machine) || /\.(com|exe|bat|cmd)$/i.test(name);
  const endings = hasEnding ? [""] : [".com", ".exe", ".bat", ".cmd"];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isFile);
}

/** On Windows it is Git's. A bare `bash` there is often the one that starts WSL. */
export function findBash(machine: Machine): string | undefined {
  if (!isWindows(machine)) return "bash";
  const { CLAUDE_CODE_GIT_BASH_PATH: given, ProgramFiles: programs } = machine.env;
  if (given && isFile(given)) return given;
  const git = findProgram("git.exe", machine);
  // Inside Git Bash, git.exe is one folder deeper.
  const homes = [
    ...(git ? [join(git, "../.."), join(git, "../../..")] : []),
    programs && join(programs, "Git"),
  ];
  return homes.flatMap((home) => (home ? join(home, "bin/bash.exe") : [])).find(isFile);
}

/** Whether the host's agent can run bash commands here. */
export const agentHasBash = (
  { windows }: Facts["process"],
  machine: Machine = thisMachine,
): boolean =>
  !isWindows(machine) ||
  ((windows.agentShells ?? windows.shells).includes("bash") && Boolean(findBash(machine)));

/** A process to start. */
export interface Command {
  argv: string[];
  options: Pick<SpawnOptions, "detached" | "windowsHide" | "windowsVerbatimArguments">;
}

/**
 * Elsewhere it gets a process group, so that a timeout ends its children too. On Windows a detached
 * process has no console, and PowerShell then exits 0 without running anything.
 */
const started = (argv: string[], machine: Machine): Command => ({
  argv,
  options: isWindows(machine) ? { windowsHide: true } : { detached: true },
});

const inCmd = (line: string, { env }: Machine): Command => ({
  argv: [join(env.SystemRoot ?? "C:\\Windows", "System32/cmd.exe"), "/d", "/s", "/c", `"${line}"`],
  options: { windowsHide: true, windowsVerbatimArguments: true },
});

/** cmd expands `%NAME%` even in quotes, unless an empty expansion follows each `%`. */
const cmdWord = (text: string): string =>
  `"${text.replace(/(\\*)("|$)/g, "$1$1$2$2").replaceAll("%", "%%cd:~,%")}"`;

/** A program with its arguments. On Windows, `npx` and its like are batch files. */
export function programCommand(
  [name = "", ...args]: string[],
  cwd: string,
  machine: Machine,
): Command {
  if (!isWindows(machine)) return started([name, ...args], machine);
  const file = findProgram(/[/\\]/.test(name) ? resolve(cwd, name) : name, machine) ?? name;
  if (!/^\.(bat|cmd)$/i.test(extname(file))) return started([file, ...args], machine);
  if (args.some((word) => /[\r\n]/.test(word)))
    throw new Error(`${name} is a batch file, and cannot be given a line break`);
  return inCmd([file, ...args].map(cmdWord).join(" "), machine);
}

/** Node gives a child sockets, on which opening `/dev/stdin` or `/dev/stderr` fails. */
export function throughPipes(command: Command, machine: Machine): Command {
  const script = 'exec "$@" < <(exec cat) > >(exec cat) 2> >(exec cat >&2)';
  const argv = ["/bin/bash", "-c", script, "hookport", ...command.argv];
  return isWindows(machine) ? command : { ...command, argv };
}

/** It uses nothing outside itself, so that its text can run in another process. */
export function killTree({ pid, exitCode }: ChildProcess, run: typeof spawnSync): void {
  try {
    if (process.platform !== "win32") process.kill(-Number(pid), "SIGKILL");
    // The id of a process that has ended may be another's by now.
    else if (exitCode === null)
      run(`${process.env.SystemRoot}\\System32\\taskkill.exe`, ["/pid", `${pid}`, "/t", "/f"], {
        windowsHide: true,
      });
  } catch {
    // It has just ended by itself.
  }
}

// Shells

export interface Shell {
  syntax: "posix" | "powershell" | "cmd";
  /** It is the PowerShell 5.1 that comes with Windows. */
  isVersion5?: boolean;
  command(line: string): Command;
  /** The environment as this shell is to get it. `paths` are the variables that hold one. */
  adapt(env: NodeJS.ProcessEnv, paths: string[]): NodeJS.ProcessEnv;
}

const unchanged: Shell["adapt"] = (env) => env;

function powerShell(file: string, machine: Machine): Shell {
  const flags = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"];
  const forWindows: Shell["adapt"] = (env) =>
    Object.fromEntries(
      Object.entries(env).map(([name, value]) => [
        name,
        value === "/dev/null" ? "\\\\.\\nul" : value,
      ]),
    );
  return {
    syntax: "powershell",
    isVersion5: basename(file) === "powershell.exe",
    command: (line) => started([file, ...flags, line], machine),
    adapt: isWindows(machine) ? forWindows : unchanged,
  };
}

function posixShell([file = "", ...flags]: string[], machine: Machine): Shell {
  // A bash.exe that is started directly does not have its own tools on PATH.
  const forWindows: Shell["adapt"] = ({ Path, PATH = Path, ...env }, paths) => ({
    ...env,
    ...Object.fromEntries(paths.map((name) => [name, withSlashes(env[name] ?? "", machine)])),
    PATH: dirname(file) + delimiter + PATH,
  });
  return {
    syntax: "posix",
    command: (line) => started([file, ...flags, line], machine),
    adapt: isWindows(machine) ? forWindows : unchanged,
  };
}

function findShell(
  kind: WindowsShell,
  { shell }: Facts["process"],
  machine: Machine,
): Shell | undefined {
  if (kind === "cmd")
    return { syntax: "cmd", command: (line) => inCmd(line, machine), adapt: unchanged };
  if (kind === "bash") {
    const bash = findBash(machine);
    return bash ? posixShell([bash, ...shell.slice(1)], machine) : undefined;
  }
  const file = findProgram("pwsh", machine) ?? findProgram("powershell.exe", machine);
  return file ? powerShell(file, machine) : undefined;
}

export const missingShell = (kind?: WindowsShell): Error =>
  new Error(
    kind === "bash"
      ? "a hook needs Git Bash. Install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH to its bash.exe"
      : "a hook needs PowerShell. Install PowerShell 7, and put pwsh on PATH",
  );

function usualShell({ shell, macShell, accountShells }: Facts["process"], machine: Machine): Shell {
  const own = accountShells && machine.accountShell();
  if (own && accountShells.includes(basename(own)))
    return basename(own) === "pwsh" ? powerShell(own, machine) : posixShell([own, "-c"], machine);
  return posixShell((machine.platform === "darwin" && macShell) || shell, machine);
}

/** The shell that a host would use here, or the kind that is `wanted`. Throws if that is missing. */
export function shellOf(
  facts: Facts["process"],
  wanted: RunOptions["shell"],
  machine: Machine,
): Shell {
  if (!isWindows(machine) && wanted !== "powershell")
    return wanted ? posixShell(facts.shell, machine) : usualShell(facts, machine);
  const kinds = wanted ? [wanted] : facts.windows.shells;
  for (const kind of kinds) {
    const shell = findShell(kind, facts, machine);
    if (shell) return shell;
  }
  throw missingShell(kinds[0]);
}
