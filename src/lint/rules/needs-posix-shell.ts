import { fillsForPowerShell, needsWindowsCommand } from "../../adapters/facts.ts";
import { chainIn, isPosixProgram, posixOnlyPart } from "../../formats/shell/posix-only.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import type { RuleFinding, Subject } from "../rule.ts";
import { codexExample, type Rule } from "../rule.ts";

const shellNames = { powershell: "PowerShell", cmd: "cmd" };

/** What the bridge mends, but a host's own shell does not. */
function lostAtHome({ command, facts }: Subject, shell: "powershell" | "cmd"): string | undefined {
  if (shell === "cmd") return command.includes('"') ? "double quotes" : undefined;
  const { variables, inlinesVariables = [] } = facts.process;
  const uses = [...withoutLiterals(command).matchAll(/\$(?:\{(\w+)\}|(\w+)(\/)?)/g)];
  // A pasted word and the path after it become two arguments.
  const works = ([, braced, bare = "", slash]: RegExpExecArray): boolean =>
    braced ? fillsForPowerShell(facts, braced) : inlinesVariables.includes(bare) && !slash;
  return uses.find((use) => Object.hasOwn(variables, use[1] ?? use[2] ?? "") && !works(use))?.[0];
}

const scriptWithShebang = ({ scripts }: Subject): string | undefined =>
  scripts.find(
    ({ role, code, path }) =>
      role === "program" && code.startsWith("#!") && !/\.ps1$|\.bin\//.test(path),
  )?.path;

type Fault = Omit<RuleFinding, "help">;

const needsGitBash = (part?: string): Fault => ({
  severity: "warning",
  message: `On Windows this hook runs only where Git Bash is installed${part ? `, for ${part}` : ""}`,
});

function checkProgram(subject: Subject, program: string): Fault | undefined {
  const part = isPosixProgram(program) ? program : scriptWithShebang(subject);
  if (!part) return undefined;
  return subject.isBridged
    ? needsGitBash(part)
    : { severity: "error", message: `Windows cannot start ${part} without a shell` };
}

function checkChain(command: string): Fault | undefined {
  const chain = chainIn(command);
  const message = `The PowerShell 5.1 that comes with Windows has no ${chain}`;
  return chain ? { severity: "warning", message } : undefined;
}

function checkCommand(subject: Subject): Fault | undefined {
  const { command, hook, facts, isBridged } = subject;
  const shells =
    hook.windows === undefined ? facts.process.windows.shells : ["powershell" as const];
  const shell = hook.shell ? undefined : shells.find((each) => each !== "bash");
  if (!shell) {
    if (isBridged || !needsWindowsCommand(facts)) return needsGitBash();
    const message = `This hook has no command for Windows, where ${facts.label} has no bash of its own`;
    return { severity: "error", message };
  }
  const part =
    posixOnlyPart(command, shell) ??
    scriptWithShebang(subject) ??
    (!isBridged && lostAtHome(subject, shell));
  if (!part)
    return shell === "powershell" && !needsWindowsCommand(facts) ? checkChain(command) : undefined;
  if (isBridged || shells.includes("bash")) return needsGitBash(part);
  const message = `On Windows, ${facts.label} gives this command to ${shellNames[shell]}, which cannot handle ${part}`;
  return { severity: "error", message };
}

function adviceFor({ facts, isInManifest, adapter, hook }: Subject): string {
  if (isInManifest) return 'Give it a PowerShell command under "windows".';
  const { handler } = adapter.entryFor({ ...hook, extras: undefined, windows: "\0" });
  const key = Object.keys(handler).find((name) => handler[name] === "\0");
  if (key) return `Give it a PowerShell command under "${key}".`;
  return `Start a script with node or python${facts.fields.includes("args") ? ' and "args"' : ""}, or give the hook a "windows" command in hookport.yaml.`;
}

const command = "grep -q -e --force && exit 2; true";

export const needsPosixShell: Rule = {
  code: "needs-posix-shell",
  os: "windows",
  summary: "The command needs a POSIX shell, and its host has none on Windows",
  explanation:
    "On Windows, Codex, Gemini CLI and Cursor give a command to PowerShell and Antigravity to cmd, where a shell script does not run and a guard passes. Copilot CLI denies every call. It is a warning where Git Bash can run the hook: on Claude Code, and through the bridge.",
  bad: codexExample("PreToolUse", "Bash", { command }),
  good: codexExample("PreToolUse", "Bash", { command, commandWindows: "guard.exe" }),
  checkHook(subject) {
    const { action, windows, shell } = subject.hook;
    if (
      action.type !== "command" ||
      (windows ?? action.command) !== action.command ||
      shell === "powershell"
    )
      return undefined;
    const finding = action.args ? checkProgram(subject, action.command) : checkCommand(subject);
    return (
      finding && { ...finding, help: adviceFor(subject), source: subject.field(subject.commandKey) }
    );
  },
};
