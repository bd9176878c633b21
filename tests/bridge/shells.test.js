// Which shell a script gets, and how shell calls are shown, on systems that the test pretends to be.

import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { posixOnlyPart } from "../../src/formats/shell/posix-only.ts";
import { bridged, fake, json, refusal } from "../support/bridge.js";
import { claudeHooks, codexHooks, copilotHooks, decide, geminiHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { put } from "../support/scratch.js";

const GIT = ["Git/cmd/git.exe", "Git/bin/bash.exe"];
const [PWSH, WINDOWS_POWERSHELL, WSL] = ["7/pwsh.exe", "5/powershell.exe", "System32/bash.exe"];

/** A Windows machine with these programs. All but Git Bash are on PATH. */
function onWindows(files, to, programs = [PWSH]) {
  const box = bridged(files, to);
  put(box.home, Object.fromEntries(programs.map((path) => [path, ""])));
  const folders = programs
    .filter((path) => path !== GIT[1])
    .map((path) => join(box.home, path, ".."));
  Object.assign(box.system, { platform: "win32", env: { PATH: folders.join(delimiter) } });
  return box;
}

const guards = {
  "claude-code": (handler) => claudeHooks({ on: "PreToolUse", ...handler }),
  codex: (handler) => codexHooks({ on: "PreToolUse", ...handler }),
  "gemini-cli": (handler) => geminiHooks({ on: "BeforeTool", ...handler }),
  "copilot-cli": (handler) => copilotHooks({ on: "preToolUse", ...handler }),
  antigravity: ({ command }) => ({
    ".agents/hooks.json": { g: { PreToolUse: [{ matcher: "*", hooks: [{ command }] }] } },
  }),
};
const command = fake(json({}));

describe("on Windows", () => {
  test.each([
    ["claude-code", { command }, [WSL, PWSH, ...GIT], GIT[1]],
    ["claude-code", { command }, [WSL, WINDOWS_POWERSHELL, PWSH], PWSH],
    [
      "claude-code",
      { command, shell: "powershell" },
      [WINDOWS_POWERSHELL, ...GIT],
      WINDOWS_POWERSHELL,
    ],
    ["codex", { command }, [PWSH, ...GIT], PWSH],
    ["codex", { command: "./guard.sh", commandWindows: command }, [PWSH, ...GIT], PWSH],
    ["gemini-cli", { command }, [PWSH, ...GIT], PWSH],
    ["gemini-cli", { command: `./guard.sh ${command}` }, [PWSH, ...GIT], GIT[1]],
    ["claude-code", { command: "bash", args: [command] }, [WSL, ...GIT], GIT[1]],
    ["copilot-cli", { bash: command }, [WSL, PWSH, ...GIT], GIT[1]],
    ["copilot-cli", { command }, [PWSH, ...GIT], PWSH],
    ["copilot-cli", { command: `./guard.sh ${command}` }, [PWSH, ...GIT], GIT[1]],
    ["gemini-cli", { command: `./bin/script ${command}` }, [PWSH, ...GIT], GIT[1]],
    ["gemini-cli", { command: `a && ${command}` }, [WINDOWS_POWERSHELL, ...GIT], GIT[1]],
    ["gemini-cli", { command: `a && ${command}` }, [PWSH, ...GIT], PWSH],
    ["gemini-cli", { command: `./bin/tool ${command}` }, [PWSH, ...GIT], PWSH],
    ["copilot-cli", { bash: "other", powershell: command }, [PWSH, ...GIT], PWSH],
    ["antigravity", { command }, [PWSH, ...GIT], "cmd.exe"],
  ])("a %s hook with %j, among %j, gets %s", async (from, handler, programs, wanted) => {
    const scripts = { "bin/script": "#!/bin/sh", "bin/tool": "#!/bin/sh", "bin/tool.cmd": "" };
    const box = onWindows({ ...guards[from](handler), ...scripts }, "opencode", programs);
    await box.call({ shell: "ls" });
    expect(box.runs.map(({ argv }) => argv[0].slice(-wanted.length))).toEqual([join(wanted)]);
    expect(box.runs[0].options.detached).toBe(undefined);
  });

  test("a hook's own variables reach its PowerShell command", async () => {
    const handler = { command: `node $HOOKS ${command}`, env: { HOOKS: "a" } };
    const box = onWindows(guards["gemini-cli"](handler), "codex");
    await box.call({ shell: "ls" });
    expect(box.runs[0].argv.at(-1)).toContain("node ${env:HOOKS}");
  });

  test("CLAUDE_CODE_GIT_BASH_PATH goes before git's own bash", async () => {
    const box = onWindows(guards["claude-code"]({ command }), "codex", [...GIT, "mine/bash.exe"]);
    box.system.env.CLAUDE_CODE_GIT_BASH_PATH = join(box.home, "mine/bash.exe");
    await box.call({ shell: "ls" });
    expect(box.runs[0].argv[0]).toBe(join(box.home, "mine/bash.exe"));
  });

  test.each([
    ["claude-code", { command }, [WSL], "Install Git for Windows"],
    ["claude-code", { command, shell: "bash" }, [WSL, PWSH], "Install Git for Windows"],
    ["copilot-cli", { bash: command }, [WSL, PWSH], "Install Git for Windows"],
    ["gemini-cli", { command: "bash guard.sh" }, [WSL, PWSH], "Install Git for Windows"],
    ["codex", { command }, GIT, "Install PowerShell 7"],
  ])(
    "a %s guard with %j, among %j, blocks and says: %s",
    async (from, handler, programs, advice) => {
      const box = onWindows(guards[from](handler), "opencode", programs);
      expect(await box.call({ shell: "ls" })).toMatchObject({
        decision: "block",
        reason: expect.stringContaining(advice),
      });
    },
  );

  test("another hook whose shell is missing warns and passes", async () => {
    const box = onWindows(claudeHooks({ on: "Stop", command }), "codex", []);
    const { decision, message } = await box.fire("stop");
    expect([decision, message]).toEqual([undefined, expect.stringContaining("Git for Windows")]);
  });

  test.each([
    [{}, [PWSH], "block"],
    [{ onFailure: "continue" }, [PWSH], undefined],
    [{}, [PWSH, ...GIT], undefined],
  ])(
    "a Claude Code guard with %j that crashes, among %j, gives %s",
    async (rest, programs, decision) => {
      const files = guards["claude-code"]({ command: fake({ status: 1 }), ...rest });
      expect((await onWindows(files, "codex", programs).call({ shell: "ls" })).decision).toBe(
        decision,
      );
    },
  );
});

test.each([
  ["darwin", "codex", "/opt/bin/zsh", "/opt/bin/zsh"],
  ["darwin", "codex", "/opt/bin/bash", "/opt/bin/bash"],
  ["darwin", "codex", "/opt/bin/fish", "/bin/zsh"],
  ["linux", "codex", "/opt/bin/fish", "/bin/bash"],
  ["linux", "codex", "/opt/bin/pwsh", "/opt/bin/pwsh"],
  ["darwin", "claude-code", "/opt/bin/zsh", "/bin/sh"],
])("on %s, a %s hook of an account with %s gets %s", async (platform, from, own, wanted) => {
  const box = bridged(guards[from]({ command }), "opencode");
  Object.assign(box.system, { platform, accountShell: () => own });
  await box.call({ shell: "ls" });
  const { argv } = box.runs[0];
  expect(argv[argv.indexOf("hookport") + 1]).toBe(wanted);
});

describe("a PowerShell command", () => {
  const calls = {
    "copilot-cli": { tool: ["powershell", { command: "del a" }] },
    "claude-code": { tool: ["PowerShell", { command: "del a" }] },
    codex: { shell: "del a" },
    "gemini-cli": { shell: "del a" },
  };

  test.each(["codex", "gemini-cli", "copilot-cli"])(
    "of Claude Code meets a %s guard",
    async (from) => {
      const matcher = { codex: "Bash", "gemini-cli": "run_shell_command", "copilot-cli": "bash" }[
        from
      ];
      const box = onWindows(guards[from]({ matcher, command: fake(refusal) }), "claude-code");
      expect((await box.call(calls["claude-code"])).decision).toBe("block");
    },
  );

  describe.each(["copilot-cli", "codex", "gemini-cli"])("of %s", (to) => {
    test.each([
      [{ matcher: "Bash" }, "", ["Bash"]],
      [{ matcher: "PowerShell" }, "", ["PowerShell"]],
      [{ matcher: "Bash|PowerShell" }, "", ["PowerShell"]],
      [{ matcher: "Bash|PowerShell" }, 'if (tool !== "Bash")', ["Bash"]],
      [{ matcher: "Bash|PowerShell" }, '[ "$tool" = Bash ] || exit 0', ["Bash"]],
      [{}, "", ["Bash"]],
      [{}, '["Bash", "PowerShell"]', ["PowerShell"]],
      [{ if: "PowerShell(Remove-Item *)" }, "", ["PowerShell"]],
      [{ if: "PowerShell(Stop-Process *)" }, "", []],
    ])(
      "reaches a Claude Code hook with %j and the script %j as %j",
      async (filter, code, names) => {
        const files = guards["claude-code"]({ ...filter, command: `node g.js ${command}` });
        const box = onWindows({ ...files, "g.js": code }, to);
        await box.call(calls[to]);
        expect(box.runs.map(({ payload }) => payload.tool_name)).toEqual(names);
      },
    );
  });

  test.each([
    ["", "Bash"],
    ['"PowerShell"', "PowerShell"],
  ])("beside Git Bash, reaches a hook for both with the script %j as %s", async (code, name) => {
    const files = guards["claude-code"]({
      matcher: "Bash|PowerShell",
      command: `node g.js ${command}`,
    });
    const box = onWindows({ ...files, "g.js": code }, "codex", [PWSH, ...GIT]);
    await box.call(calls.codex);
    expect(box.runs[0].payload.tool_name).toBe(name);
  });

  test("is the only call that a PowerShell hook sees", async () => {
    const box = bridged(guards["claude-code"]({ matcher: "PowerShell", command }), "codex");
    await box.call({ shell: "ls" });
    expect([box.grades, box.runs]).toEqual([["bridged"], []]);
  });

  test.each([
    ["Bash", undefined],
    ["Bash|PowerShell", "allow"],
  ])("is granted by a hook for %s: %s", async (matcher, decision) => {
    const files = guards["claude-code"]({ matcher, command: fake(json(decide("allow"))) });
    expect((await onWindows(files, "antigravity").call({ shell: "del a" })).decision).toBe(
      decision,
    );
  });

  test.each([
    ["Bash", true],
    ["Bash|PowerShell", false],
  ])("is said to be missed by a guard for %s: %s", (matcher, isSaid) => {
    const { codes } = bridged(guards["claude-code"]({ matcher, command }), "codex");
    expect(codes.includes("misses-powershell")).toBe(isSaid);
  });
});

test.each([
  "./hooks/guard.sh",
  "hooks/guard.py --strict",
  "bash hooks/guard",
  '"$CLAUDE_PROJECT_DIR/bin/guard"',
  'node "$CLAUDE_PROJECT_DIR"/guard.js',
  "A=1 node guard.js",
  "[ -f a ] && exit 2",
  "jq -r .a | grep -q b",
  "node guard.js 2>/dev/null",
  "echo no >&2; exit 2",
  "node ${DIR:-.}/guard.js",
  'echo "$(cat)"',
  "node guard.js || exit 2",
  "node guard.js || { echo no; exit 2; }",
  "node guard.js; exit $?",
  "node `pwd`/guard.js",
  ". ./env && guard",
  "set -e; guard",
  "input=$(cat); echo $input | guard",
])("%s needs a POSIX shell", (line) => {
  expect(posixOnlyPart(line, "powershell")).toBeTypeOf("string");
});

test.each([
  'node "${CLAUDE_PROJECT_DIR}/guard.js" 2>&1',
  'python "$(git rev-parse --show-toplevel)/guard.py"',
  "npx prettier --write a.js",
  "@{decision='deny';reason='no'} | ConvertTo-Json",
  "$input | cat",
  ". ./lib.ps1; guard; exit $LASTEXITCODE",
  "powershell -File .\\hooks\\guard.ps1",
  '& "$HOME/hooks/guard.ps1"',
  "$a = [Console]::In.ReadToEnd(); if ($a -match 'x.sh') { exit 2 }",
  "if (Test-Path ('a.js')) { cat a.txt }",
  `'{"decision":"deny"}'`,
])("%s does not", (line) => {
  expect(posixOnlyPart(line, "powershell")).toBe(undefined);
});

posixTest.each(["$GEMINI_PROJECT_DIR/guard.sh", '"$GEMINI_PROJECT_DIR"/guard.sh'])(
  "Gemini CLI's %s is found in a folder with a space",
  async (command) => {
    const guard = "#!/bin/sh\necho REASON >&2; exit 2\n";
    const box = bridged({ ...guards["gemini-cli"]({ command }), "guard.sh": guard }, "codex");
    expect((await box.call({ shell: "ls" })).reason).toBe("REASON");
  },
);

test("cmd has redirections of its own, but no $", () => {
  const lines = ["echo no 1>&2 & guard < nul", "guard $HOME"];
  expect(lines.map((line) => posixOnlyPart(line, "cmd"))).toEqual([undefined, "$HOME"]);
});

posixTest("a background hook can open /dev/stdin", async () => {
  const hook = { on: "Stop", async: true, command: "cat /dev/stdin > in; mv in seen" };
  const box = bridged(claudeHooks(hook), "gemini-cli");
  await box.fire("stop");
  await vi.waitFor(() => expect(box.json("seen").hook_event_name).toBe("Stop"), 10_000);
});
