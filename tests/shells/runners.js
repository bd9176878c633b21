import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { isWindows, run } from "../support/process.js";

export const FOLDER = `my app é [x] o'k & $a`;

export const pathOf = (program) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, isWindows ? `${program}.exe` : program))
    .find(existsSync) ?? expect.unreachable(`These tests need ${program} on PATH`);

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** The script that PowerShell is given, and its stdin. */
const forPowerShell = {
  "claude-code": ({ command }, input) => [
    `${command.replace(/\$\{(CLAUDE_\w+)\}/g, "${env:$1}")}\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }`,
    input,
  ],
  codex: ({ command, commandWindows = command }, input) => [commandWindows, input],
  "gemini-cli": ({ command }, input) => [
    `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
    input,
  ],
  "copilot-cli": ({ command, powershell = command }, input) => [powershell, input],
  cursor({ command }, input, box) {
    const file = join(box.temp, "payload.json");
    writeFileSync(file, input);
    // The encoding has a byte order mark.
    return [
      `$OutputEncoding = [Text.Encoding]::UTF8; Get-Content -LiteralPath ${quoted(file)} -Raw | & { $input | ${command} }`,
      "",
    ];
  },
};

export const runsPowerShell = (host) => host in forPowerShell;

export const powerShellScript = (host, handler, box) => forPowerShell[host](handler, "", box)[0];

/** Runs a handler as `host` would in `shell`. */
export function runEntry(host, shell, handler, payload, box, options) {
  const input = JSON.stringify(payload);
  if (shell === "pwsh") {
    const [script, stdin] = forPowerShell[host](handler, input, box);
    const env = { ...options.env, POWERSHELL_TELEMETRY_OPTOUT: "1" };
    const args = ["-NoProfile", "-NonInteractive", "-Command", script];
    return run(pathOf(shell), args, { ...options, env, input: stdin });
  }
  const { command, bash = command } = handler;
  const [script, stdin] =
    host === "cursor"
      ? [`${bash} <<'CURSOR_HOOK_EOF'\n${input}\nCURSOR_HOOK_EOF`, ""]
      : [bash, input];
  return run(pathOf(shell), ["-c", script], { ...options, input: stdin });
}

/** Every handler in a host's file. */
export function handlersIn(value) {
  if (typeof value !== "object" || !value) return [];
  return (value.command ?? value.bash) ? [value] : Object.values(value).flatMap(handlersIn);
}

const jsonIn = ({ stdout }) => (stdout.trim() ? JSON.parse(stdout) : {});
const byHookOutput = (reply, handler) =>
  jsonIn(reply).hookSpecificOutput?.permissionDecisionReason ??
  (reply.status === 2 || (reply.status !== 0 && handler.onFailure === "block")
    ? reply.stderr
    : undefined);
const byStatus = (reply) => (reply.status === 2 ? reply.stderr : undefined);

/** For each host: a shell call's payload, and the reason for which a reply refuses it, if it does. */
export const hosts = {
  "claude-code": {
    payload: (command) => ({ session_id: "s", tool_name: "Bash", tool_input: { command } }),
    refusal: byHookOutput,
  },
  codex: {
    payload: (command) => ({ session_id: "s", tool_name: "Bash", tool_input: { command } }),
    refusal: byHookOutput,
  },
  "gemini-cli": {
    payload: (command) => ({ tool_name: "run_shell_command", tool_input: { command } }),
    refusal: (reply) => jsonIn(reply).reason,
  },
  "copilot-cli": {
    payload: (command) => ({ sessionId: "s", toolName: "bash", toolArgs: { command } }),
    refusal: (reply) => (reply.status === 0 ? jsonIn(reply).permissionDecisionReason : "errored"),
  },
  cursor: {
    payload: (command) => ({ cursor_version: "1", tool_name: "Shell", tool_input: { command } }),
    refusal: (reply) =>
      jsonIn(reply).user_message ??
      jsonIn(reply).hookSpecificOutput?.permissionDecisionReason ??
      byStatus(reply),
  },
  antigravity: {
    payload: (CommandLine) => ({ toolCall: { name: "run_command", args: { CommandLine } } }),
    refusal: (reply) => (reply.status === 0 ? jsonIn(reply).reason : "errored"),
  },
  afk: {
    payload: (command) => ({ session_id: "s", tool_name: "bash", tool_input: { command } }),
    refusal: byStatus,
  },
};
