// Every host's bridged entries, in each scope, in each shell that may run them.
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { script } from "../support/hooks.js";
import { hookport, run } from "../support/process.js";
import { put, scratch } from "../support/scratch.js";
import {
  FOLDER,
  handlersIn,
  hosts,
  pathOf,
  powerShellScript,
  runEntry,
  runsPowerShell,
} from "./runners.js";

const files = {
  "claude-code": {
    project: ".claude/settings.json",
    local: ".claude/settings.local.json",
    user: ".claude/settings.json",
  },
  codex: { project: ".codex/hooks.json", user: ".codex/hooks.json" },
  "gemini-cli": { project: ".gemini/settings.json", user: ".gemini/settings.json" },
  "copilot-cli": {
    project: ".github/hooks/hookport.json",
    local: ".github/copilot/settings.local.json",
    user: ".copilot/hooks/hookport.json",
  },
  cursor: { project: ".cursor/hooks.json", user: ".cursor/hooks.json" },
  antigravity: { project: ".agents/hooks.json", user: ".gemini/config/hooks.json" },
  afk: { project: ".afk/hooks.json" },
};

const guard = script(({ tool_input: { command } }, { exit }) => {
  if (command.includes("bad")) exit(2, `REFUSED ${command}`);
});

/** The folder with `.hookport/`, the host's file, and where the host starts an entry. */
function placesOf(host, scope, box) {
  const base = { user: box.home, plugin: join(box.project, "dist", host) }[scope] ?? box.project;
  const isFlat = ["antigravity", "afk"].includes(host);
  const file = join(base, files[host][scope] ?? (isFlat ? "hooks.json" : "hooks/hooks.json"));
  if (host === "antigravity" || (host === "cursor" && scope === "user"))
    return { base, file, cwd: dirname(file) };
  if (scope === "plugin" && ["cursor", "copilot-cli"].includes(host))
    return { base, file, cwd: base };
  return {
    base,
    file,
    cwd: join(box.project, ["claude-code", "codex"].includes(host) ? "sub" : ""),
  };
}

async function installed(host, scope, onTestFinished) {
  const hook = { name: "guard", on: "before-tool", tools: ["shell"], run: "node hooks/guard.cjs" };
  const protocol = host === "claude-code" ? "codex" : "claude-code";
  const manifest = { version: 1, name: "team", targets: [host], hooks: [{ ...hook, protocol }] };
  const box = scratch(
    { "hookport.json": manifest, "hooks/guard.cjs": guard, "sub/.keep": "" },
    FOLDER,
  );
  onTestFinished(box.remove);
  const where = scope === "plugin" ? ["--plugin", "dist"] : ["--scope", scope];
  expect((await hookport(box, ["generate", ...where])).status).toBe(0);
  const { base, file, cwd } = placesOf(host, scope, box);
  const handlers = handlersIn(JSON.parse(readFileSync(file, "utf8"))).filter(
    (handler) => !JSON.stringify(handler).includes("PreInvocation"),
  );
  const variables = {
    "claude-code": { CLAUDE_PROJECT_DIR: box.project, CLAUDE_PLUGIN_ROOT: base },
    codex: { PLUGIN_ROOT: base },
  };
  const env = { ...box.env, ...variables[host] };
  // Gemini CLI pastes the folder of an extension, which it has copied to the user's home.
  if (host === "gemini-cli" && scope === "plugin") {
    const copy = join(box.home, "o'k x");
    symlinkSync(base, copy);
    for (const handler of handlers)
      handler.command = handler.command.replaceAll("${extensionPath}", copy);
  }
  async function refusal(shell, command, PATH = env.PATH) {
    const payload = { cwd: box.project, ...hosts[host].payload(command) };
    const reasons = [];
    for (const handler of handlers) {
      const reply = await runEntry(host, shell, handler, payload, box, {
        cwd,
        env: { ...env, PATH },
      });
      reasons.push(hosts[host].refusal(reply, handler));
    }
    return reasons.find((reason) => reason !== undefined);
  }
  return { ...box, base, handlers, refusal };
}

function withoutNode(box) {
  const folder = join(box.temp, "bin");
  mkdirSync(folder);
  for (const name of ["sh", "grep", "dirname"]) symlinkSync(pathOf(name), join(folder, name));
  return folder;
}

for (const host of Object.keys(files)) {
  const shells = ["dash", "zsh", ...(runsPowerShell(host) ? ["pwsh"] : [])];
  const scopes = [...Object.keys(files[host]), ...(host === "afk" ? [] : ["plugin"])];
  describe.concurrent.each(scopes)(`${host} in %s scope`, (scope) => {
    test.for(shells)(
      "refuses, passes, and blocks with no Node or no bridge in %s",
      async (shell, { onTestFinished }) => {
        const box = await installed(host, scope, onTestFinished);
        expect(await box.refusal(shell, "bad é日本")).toContain("REFUSED bad é日本");
        expect(await box.refusal(shell, "ls")).toBe(undefined);
        // Claude Code's entry has no fallback, and its onFailure shows the shell's own words.
        expect(await box.refusal(shell, "ls", withoutNode(box))).toMatch(
          host === "claude-code" ? /node/ : /hookport cannot start/,
        );
        rmSync(join(box.base, ".hookport", scope === "local" ? "local" : "", "bridge.cjs"));
        expect(await box.refusal(shell, "ls")).toContain("hookport cannot start");
      },
    );
  });
}

test("Antigravity's user entry holds where a link has moved its folder", async ({
  onTestFinished,
}) => {
  const box = await installed("antigravity", "user", onTestFinished);
  const moved = join(box.temp, "dotfiles/gemini");
  cpSync(join(box.home, ".gemini"), moved, { recursive: true });
  rmSync(join(box.home, ".gemini"), { recursive: true });
  symlinkSync(moved, join(box.home, ".gemini"));
  expect(await box.refusal("dash", "bad")).toContain("REFUSED");
});

// PowerShell 5.1 cannot be had here, so this asks version 7's parser for what 7 added.
test("no entry has syntax that PowerShell 5.1 lacks", async ({ onTestFinished }) => {
  const box = scratch();
  onTestFinished(box.remove);
  cpSync(new URL("../../examples/toolkit", import.meta.url), box.project, { recursive: true });
  const map = ["--map", "stop=AfterTurn"];
  for (const where of [[], ["--scope", "user"], ["--plugin", "dist"]])
    await hookport(box, ["generate", ...where, ...map]);
  const scripts = Object.keys(files)
    .filter(runsPowerShell)
    .flatMap((host) =>
      ["project", "user", "plugin"]
        .flatMap((scope) =>
          handlersIn(JSON.parse(readFileSync(placesOf(host, scope, box).file, "utf8"))),
        )
        .filter((handler) => /\.hookport\/.*hooks\.json|^#/.test(handler.command ?? handler.bash))
        .map((handler) => powerShellScript(host, handler, box)),
    );
  expect(scripts.length).toBeGreaterThan(15);
  put(box.temp, { "scripts.json": [...scripts, "a || b", "$a ?? 1", "if ("] });
  const check = `foreach ($script in Get-Content scripts.json -Raw | ConvertFrom-Json) {
    $tokens = $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseInput($script, [ref]$tokens, [ref]$errors)
    if ($errors -or ($tokens.Kind -match '^(AndAnd|OrOr|Question.*)$')) { $script } }`;
  const { stdout } = await run("pwsh", ["-NoProfile", "-Command", check], {
    cwd: box.temp,
    env: box.env,
  });
  expect(stdout).toBe("a || b\n$a ?? 1\nif (\n");
});
