// What a team on several systems needs of the command, as far as any system can check it.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { parse } from "../src/index.ts";
import { claudeHooks, codexHooks, copilotHooks, geminiHooks } from "./support/hooks.js";
import { example, project } from "./support/project.js";

const onStop = (build, handler) => build({ on: "Stop", ...handler });
const manifest = (targets, ...hooks) => ({
  "hookport.json": { version: 1, name: "team", targets, hooks },
});
const handlersIn = (box, path) =>
  Object.values(box.json(path).hooks)
    .flat()
    .flatMap((each) => each.hooks ?? each);

test.each([
  [codexHooks, { command: "a", commandWindows: "b" }, { windows: "b" }],
  [codexHooks, { command: "a", command_windows: "b" }, { windows: "b" }],
  [copilotHooks, { bash: "a", powershell: "b" }, { windows: "b" }],
  [copilotHooks, { bash: "a", powershell: "a" }, { windows: "a" }],
  [copilotHooks, { bash: "a", command: "b" }, { windows: "b" }],
  [copilotHooks, { command: "a", powershell: "b" }, { windows: "b" }],
  [copilotHooks, { command: "a" }, { windows: "a" }],
  [copilotHooks, { powershell: "a" }, { shell: "powershell" }],
  [claudeHooks, { command: "a", shell: "powershell" }, { shell: "powershell" }],
  [claudeHooks, { command: "a", shell: "bash" }, { shell: "bash" }],
  [claudeHooks, { command: "a", onFailure: "continue" }, { failClosed: false }],
])("a host's own field is read, and adoption keeps it (%#)", async (build, handler, run) => {
  const [[path, content]] = Object.entries(onStop(build, handler));
  const [hook] = parse({ sources: [{ path, text: JSON.stringify(content) }] }).hooks;
  expect([hook.action.command, hook.run]).toEqual(["a", run]);

  const box = project({ [path]: content });
  await box.hookport(`init --to ${hook.protocol}`);
  expect(parseYaml(box.read("hookport.yaml")).hooks[0]).not.toHaveProperty("extra");
  expect((await box.hookport("generate")).status).toBe(0);
  expect(handlersIn(box, path.replace("mine", "hookport"))).toEqual([
    { type: "command", ...handler },
  ]);
});

test("an edit to a command that serves every system reaches Windows too", async () => {
  const box = project(onStop(copilotHooks, { command: "first" }));
  await box.hookport("init --to copilot-cli");
  box.put({ "hookport.yaml": box.read("hookport.yaml").replace("run: first", "run: second") });
  await box.hookport("generate");
  expect(handlersIn(box, ".github/hooks/hookport.json")).toEqual([
    { type: "command", command: "second" },
  ]);
});

test("windows goes into the host's own field, or else through the bridge", async () => {
  const protocols = ["codex", "copilot-cli", "claude-code", "gemini-cli"];
  const hook = { on: "stop", run: "a", windows: "b", cwd: null };
  const box = project(
    manifest(
      protocols,
      ...protocols.map((protocol) => ({ ...hook, name: protocol, protocol, only: [protocol] })),
    ),
  );
  const { hooks } = await box.report("generate");
  expect(hooks.map(({ name, targets }) => targets[name].grade)).toEqual([
    ...["native", "native"],
    ...["bridged", "bridged"],
  ]);
  expect(handlersIn(box, ".codex/hooks.json")).toMatchObject([{ commandWindows: "b" }]);
  expect(handlersIn(box, ".github/hooks/hookport.json")).toMatchObject([{ powershell: "b" }]);
});

test("a command for Windows under extra is carried, and an override's run replaces it", async () => {
  const hook = { on: "stop", run: "a", protocol: "codex" };
  const box = project(
    manifest(
      ["gemini-cli"],
      { ...hook, name: "extra", extra: { commandWindows: "b" } },
      { ...hook, name: "other", windows: "b", overrides: { "gemini-cli": { run: "c" } } },
    ),
  );
  await box.hookport("generate");
  const { hooks } = box.json(".hookport/team.hooks.json");
  expect(hooks.map(({ windows }) => windows)).toEqual(["b", undefined]);
});

test.each([
  [{ prompt: "a", windows: "b" }, '"windows" needs "run"'],
  [{ run: "a", args: [], shell: "bash" }, "no shell is involved"],
])("%j is refused", async (fields, message) => {
  const box = project(manifest(["codex"], { name: "x", on: "stop", ...fields }));
  expect((await box.report("generate")).error.message).toContain(message);
});

test("an edit to the command for Windows makes its copies stale", async () => {
  const box = project(onStop(codexHooks, { command: "a", commandWindows: "b" }));
  await box.hookport("convert --to gemini-cli");
  box.put(onStop(codexHooks, { command: "a", commandWindows: "c" }));
  expect((await box.report("lint")).codes).toContain("stale-copy");
});

describe("lint --os windows", () => {
  const guard = (build, handler, on = "PreToolUse") =>
    build({ on, matcher: "Edit|Write|edit|create|write_file|replace", ...handler });
  const yaml = (targets, hook) =>
    manifest(targets, { name: "g", on: "before-tool", tools: ["write", "edit"], ...hook });

  test.each([
    [guard(geminiHooks, { command: "sh -c x" }, "BeforeTool"), "error", /PowerShell.* sh/],
    [guard(geminiHooks, { command: "node $GEMINI_CWD/x" }, "BeforeTool"), "error", /GEMINI_CWD/],
    [guard(geminiHooks, { command: "x $GEMINI_PROJECT_DIR/a" }, "BeforeTool"), "error", /GEMINI_P/],
    [
      guard(geminiHooks, { command: 'x "${GEMINI_PROJECT_DIR}"' }, "BeforeTool"),
      "error",
      /GEMINI_P/,
    ],
    [guard(copilotHooks, { command: "sh -c x" }, "preToolUse"), "error", /PowerShell.* sh/],
    [guard(copilotHooks, { bash: "guard" }, "preToolUse"), "error", /no command for Windows/],
    [guard(codexHooks, { command: "a && b" }), "warning", /5\.1/],
    [guard(claudeHooks, { command: "[ -f a ]" }), "warning", /Git Bash/],
    [guard(claudeHooks, { command: 'guard "$CLAUDE_PROJECT_DIR"' }), "warning", /Git Bash/],
    [guard(claudeHooks, { command: "bash", args: ["-c", "x"] }), "error", /cannot start bash/],
    [{ ".agents/hooks.json": { g: { Stop: [{ command: 'gate "a"' }] } } }, "error", /cmd.*quotes/],
    [yaml(["gemini-cli"], { run: "sh -c x", protocol: "gemini-cli" }), "error", /PowerShell/],
    [yaml(["codex"], { run: "sh -c x", protocol: "gemini-cli" }), "warning", /Git Bash/],
  ])("names a hook that needs a POSIX shell (%#)", async (files, severity, message) => {
    const box = project(files);
    const isAbout = ({ code }) => code === "needs-posix-shell";
    expect((await box.report("lint --os windows")).findings.filter(isAbout)).toMatchObject([
      { severity, message: expect.stringMatching(message) },
    ]);
    expect((await box.report("lint")).findings.filter(isAbout)).toEqual([]);
  });

  test.each([
    guard(geminiHooks, { command: "guard $GEMINI_PROJECT_DIR" }, "BeforeTool"),
    guard(copilotHooks, { bash: "sh -c x", powershell: "guard" }, "preToolUse"),
    guard(claudeHooks, { command: 'guard "${CLAUDE_PROJECT_DIR}"' }),
    guard(claudeHooks, { command: "[int]$a = 1", shell: "powershell" }),
    yaml(["gemini-cli"], { run: "sh -c x", windows: "guard", protocol: "gemini-cli" }),
  ])("leaves a hook that runs there (%#)", async (files) => {
    expect((await project(files).report("lint --os windows")).codes).not.toContain(
      "needs-posix-shell",
    );
  });
});

test("a guard for Bash stays one when it is adopted, and shell takes it over", async () => {
  const files = claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "guard" });
  const matchers = (box) =>
    box.json(".claude/settings.json").hooks.PreToolUse.map(({ matcher }) => matcher);
  const adopted = project(files);
  for (const line of ["init --to claude-code", "generate"]) await adopted.hookport(line);
  const hook = { name: "g", on: "before-tool", tools: ["shell"], run: "guard" };
  const written = project({ ...files, ...manifest(["claude-code"], hook) });
  await written.hookport("generate");
  expect([adopted, written].map(matchers)).toEqual([["Bash"], ["Bash|PowerShell"]]);
});

test("a plugin takes the scripts of a command for Windows along", async () => {
  const hook = { name: "g", on: "stop", run: "gate", windows: ".\\hooks\\gate.ps1 -Strict" };
  const box = project({
    ...manifest(["codex"], hook),
    "hooks/gate.ps1": '. "$PSScriptRoot\\lib.ps1"; . (Join-Path $PSScriptRoot more.ps1)',
    "hooks/lib.ps1": "",
    "hooks/more.ps1": "",
  });
  await box.hookport("generate --plugin dist");
  expect(Object.keys(box.snapshot(`${box.project}/dist/codex/hooks`)).sort()).toEqual([
    "gate.ps1",
    "hooks.json",
    "lib.ps1",
    "more.ps1",
  ]);
  expect(box.json("dist/codex/.hookport/team.hooks.json").hooks[0].windows).toBe(
    '& "${env:CLAUDE_PLUGIN_ROOT}/hooks/gate.ps1" -Strict',
  );
});

describe("a checkout with CRLF", () => {
  const withCrlf = (files) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]),
    );
  const lines = ["generate --map stop=AfterTurn", "generate --plugin dist --map stop=AfterTurn"];

  test.each(lines)("is current for %s", async (line) => {
    const box = example("toolkit");
    await box.hookport(line);
    box.put(withCrlf(box.snapshot()));
    const { files } = await box.report(`${line} --check`);
    expect(files.length).toBeGreaterThan(5);
    expect(files.filter(({ change }) => change !== "unchanged")).toEqual([]);
  });

  test.each([
    ["toolkit", lines[0]],
    ["opencode-plugin", "convert --to codex"],
  ])("gives %s the same new files as one with LF", async (name, line) => {
    const [lf, crlf] = [example(name), example(name)];
    const sources = Object.keys(lf.snapshot());
    crlf.put(withCrlf(crlf.snapshot()));
    const written = async (box) => {
      await box.hookport(line);
      return Object.entries(box.snapshot()).filter(([path]) => !sources.includes(path));
    };
    expect(await written(crlf)).toEqual(await written(lf));
  });

  test("gives a plugin scripts that start", async () => {
    const box = project({
      ...manifest(["codex"], { name: "g", on: "stop", run: "./gate.sh" }),
      "gate.sh": "#!/bin/sh\r\nexit 0\r\n",
    });
    await box.hookport("generate --plugin dist");
    expect(box.read("dist/codex/gate.sh")).toBe("#!/bin/sh\nexit 0\n");
  });
});

test("paths in a manifest may be typed with backslashes", async () => {
  const box = project(manifest(["codex"], { name: "g", on: "stop", run: "gate", cwd: ".\\a\\b" }));
  await box.hookport("generate");
  expect(box.json(".hookport/team.hooks.json").hooks[0].cwd).toBe("a/b");
});

test.each([
  ["has ended", String(spawnSync(process.execPath, ["-e", "0"]).pid)],
  ["never signed it", ""],
])("the lock of a run that %s is taken over", async (_, holder) => {
  const box = project({ ...onStop(codexHooks, { command: "a" }), ".hookport.lock": holder });
  expect((await box.hookport("convert --to gemini-cli")).status).toBe(0);
  expect([box.has(".gemini/settings.json"), box.has(".hookport.lock")]).toEqual([true, false]);
});

test("remove --keep keeps a guard whose command for Windows its host cannot hold", async () => {
  const hook = { name: "g", on: "before-tool", if: "Bash(git push *)", run: "a", windows: "b" };
  const box = project(manifest(["claude-code"], hook));
  await box.hookport("generate");
  const { findings } = await box.report("remove --keep claude-code");
  expect(findings).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("for Windows") }),
  );
  expect(handlersIn(box, ".claude/settings.json")).toMatchObject([
    { if: hook.if, command: expect.stringContaining('cd "$CLAUDE_PROJECT_DIR"') },
  ]);
});

test("a guard whose exit 2 Codex would lose is bridged, unless it is to run as on Codex", async () => {
  const hook = { name: "g", on: "before-tool", protocol: "codex", run: "a", windows: "b" };
  const outcome = async (more) => {
    const { hooks, codes } = await project(manifest(["codex"], { ...hook, ...more })).report(
      "generate --scope user",
    );
    return [hooks[0].targets.codex.grade, codes.includes("exit-status-lost")];
  };
  expect([await outcome({}), await outcome({ cwd: null })]).toEqual([
    ["bridged", false],
    ["native", true],
  ]);
});

test("a Copilot CLI hook that any shell can run serves Windows, unless it was adopted without", async () => {
  const hook = { name: "g", on: "stop", protocol: "copilot-cli", run: "node a.js" };
  const written = project(manifest(["copilot-cli"], hook, { ...hook, name: "h", run: "./b.sh" }));
  const adopted = project(onStop(copilotHooks, { bash: "node a.js" }));
  await adopted.hookport("init --to copilot-cli");
  for (const box of [written, adopted]) await box.hookport("generate");
  expect(
    [written, adopted].map((box) =>
      handlersIn(box, ".github/hooks/hookport.json").map(({ powershell }) => powershell),
    ),
  ).toEqual([["node a.js", undefined], [undefined]]);
});
