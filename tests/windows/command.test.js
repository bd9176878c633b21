import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { FOLDER } from "../shells/runners.js";
import { claudeHooks, codexHooks } from "../support/hooks.js";
import { run } from "../support/process.js";
import { example, project } from "../support/project.js";
import { put } from "../support/scratch.js";

const guard = { on: "PreToolUse", run: (_, { exit }) => exit(2, "NO") };

test.each([
  ["backslashes", () => ".claude\\settings.json"],
  ["a drive", (box) => join(box.project, ".claude/settings.json")],
  ["a drive in lower case", (box) => `c${box.project.slice(1)}/.claude/settings.json`],
])("a project's file, named with %s, is the project's", async (_, pathIn) => {
  const [box, plain] = [project(claudeHooks(guard)), project(claudeHooks(guard))];
  await box.hookport(["convert", pathIn(box), "--to", "codex"]);
  await plain.hookport("convert --to codex");
  expect([box.snapshot(), box.snapshot(box.home)]).toEqual([plain.snapshot(), {}]);
  expect(box.has(".codex/hooks.json")).toBe(true);
});

test.each([() => "~\\.claude\\settings.json", (box) => join(box.home, ".claude/settings.json")])(
  "a user's file is the user's (%#)",
  async (pathIn) => {
    const box = project();
    put(box.home, claudeHooks({ on: "Stop", command: "gate" }));
    await box.hookport(["convert", pathIn(box), "--to", "codex"]);
    const data = box.snapshot(box.home)[".hookport/claude-settings.hooks.json"];
    expect([box.snapshot(), JSON.parse(data).owner]).toEqual([{}, "~/.claude/settings.json"]);
  },
);

test("a plugin can be written to another drive", async () => {
  const box = example("toolkit");
  const out = `Z:\\tmp\\plugins-${Date.now()}`;
  const { status, steps } = await box.report(["generate", "--plugin", out, "--to", "codex"]);
  expect([status, steps[0].commands[0]]).toEqual([
    0,
    `codex plugin marketplace add ${out.replaceAll("\\", "/")}/codex`,
  ]);
  expect(box.snapshot(out)).toHaveProperty(["codex/hooks/hooks.json"]);
});

test.each([
  ["PowerShell", (line) => ["pwsh", ["-NoProfile", "-Command", line], {}]],
  ["cmd", (line) => ["cmd", ["/s", "/c", `"${line}"`], { windowsVerbatimArguments: true }]],
])("the printed install commands can be pasted into %s", async (_, start) => {
  const box = example("toolkit");
  const { steps } = await box.report([
    "generate",
    "--plugin",
    "my o'k dist",
    "--to",
    "cursor,opencode",
  ]);
  for (const line of steps.flatMap(({ commands }) => commands)) {
    const [file, args, options] = start(line);
    expect((await run(file, args, { ...options, cwd: box.project, env: box.env })).status).toBe(0);
  }
  expect(Object.keys(box.snapshot(box.home))).toEqual(
    expect.arrayContaining([
      ".cursor/plugins/local/team-guards/hooks/hooks.json",
      ".config/opencode/plugins/team-guards.js",
    ]),
  );
});

test("a plugin's scripts are said to lack their run bit, and lint does not ask for one", async () => {
  const hooks = [{ name: "g", on: "stop", run: "./gate.sh" }];
  const box = project({
    "hookport.json": { version: 1, name: "team", targets: ["codex"], hooks },
    "gate.sh": "#!/bin/sh\r\n",
  });
  const { findings } = await box.report("generate --plugin dist");
  expect(findings[0].help).toBe("Run git add --chmod=+x dist/codex/gate.sh");
  expect((await box.report("lint")).codes).toEqual([]);
  expect((await box.hookport("generate --plugin dist --check")).status).toBe(0);
});

test("runs at the same time lose nothing", async () => {
  const names = ["a", "b", "c", "d", "e"];
  const box = project(
    Object.fromEntries(
      names.map((name) => [
        `${name}.json`,
        { hooks: { Stop: [{ hooks: [{ type: "command", command: name }] }] } },
      ]),
    ),
  );
  await Promise.all(
    names.map((name) => box.hookport(`convert ${name}.json --from claude-code --to codex`)),
  );
  expect(box.json(".codex/hooks.json").hooks.Stop.flatMap(({ hooks }) => hooks)).toHaveLength(5);
});

test("a file that another program has open for a moment is still replaced", async () => {
  const box = project({ ...claudeHooks(guard), ".codex/hooks.json": "{}" });
  const held = openSync(join(box.project, ".codex/hooks.json"));
  const running = box.hookport("convert --to codex");
  await vi.waitFor(() => expect(box.has(".hookport/bridge.cjs")).toBe(true), 20_000);
  await setTimeout(500);
  closeSync(held);
  expect([(await running).status, box.json(".codex/hooks.json")]).toEqual([
    0,
    { hooks: expect.anything() },
  ]);
});

test("hookport test blocks on every host", async () => {
  const box = project(claudeHooks({ ...guard, matcher: "Bash|PowerShell" }), FOLDER);
  box.put({
    ".claude/settings.json": box
      .read(".claude/settings.json")
      .replace("$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}"),
  });
  await box.hookport("convert --to codex,gemini-cli,copilot-cli,opencode,antigravity,cursor");
  const [{ results }] = (await box.report("test --shell ls")).tests;
  expect(new Set(results.map(({ host }) => host)).size).toBe(7);
  expect(
    results.filter(({ verdict, reason }) => verdict !== "block" || !reason.includes("NO")),
  ).toEqual([]);
});

test("hookport test shows the guards that miss on this system", async () => {
  const box = project({
    ...codexHooks(guard),
    ...claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "exit 2" }),
  });
  const [{ results }] = (await box.report("test --shell ls --to codex,claude-code")).tests;
  expect(results.map(({ tool, verdict }) => `${tool} ${verdict}`).sort()).toEqual([
    "Bash allow",
    "PowerShell allow",
  ]);
});
