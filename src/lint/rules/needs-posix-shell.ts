import { isPosixProgram, posixOnlyPart } from "../../formats/shell/posix-only.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import type { RuleFinding, Subject } from "../rule.ts";
import { codexExample, type Rule } from "../rule.ts";

const shellNames = { powershell: "PowerShell", cmd: "cmd" };

/** What the bridge mends, but a host's own shell does not. */
function lostAtHome(
  { command, facts: { process } }: Subject,
  shell: "powershell" | "cmd",
): string | undefined {
  if (shell === "cmd") return command.includes('"') ? "double quotes" : undefined;
  const unbraced = [...withoutLiterals(command).matchAll(/\$(\w+)/g)].find(
    ([, name = ""]) => name in process.variables && !process.inlinesVariables?.includes(name),
  );
  return unbraced?.[0];
}

const scriptWithShebang = ({ scripts }: Subject): string | undefined =>
  scripts.find(({ role, code }) => role === "program" && code.startsWith("#!"))?.path;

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

function checkCommand(subject: Subject): Fault | undefined {
  const { command, hook, facts, isBridged } = subject;
  const { shells } = facts.process.windows;
  const shell = hook.shell ? undefined : shells.find((each) => each !== "bash");
  if (!shell) {
    if (isBridged || !facts.fields.includes("windows")) return needsGitBash();
    const message = `This hook has no command for Windows, where ${facts.label} has no bash of its own`;
    return { severity: "error", message };
  }
  const part =
    posixOnlyPart(command, shell) ??
    scriptWithShebang(subject) ??
    (!isBridged && lostAtHome(subject, shell));
  if (!part) return undefined;
  if (isBridged || shells.includes("bash")) return needsGitBash(part);
  const message = `On Windows, ${facts.label} gives this command to ${shellNames[shell]}, which cannot handle ${part}`;
  return { severity: "error", message };
}

function adviceFor({ facts, isInManifest, adapter, hook }: Subject): string {
  if (isInManifest) return 'Give it a PowerShell command under "windows".';
  const { handler } = adapter.entryFor({ ...hook, windows: "\0" });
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
    if (action.type !== "command" || windows !== undefined || shell === "powershell")
      return undefined;
    const finding = action.args ? checkProgram(subject, action.command) : checkCommand(subject);
    return (
      finding && { ...finding, help: adviceFor(subject), source: subject.field(subject.commandKey) }
    );
  },
};
