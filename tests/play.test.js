// hookport test. Its agreement with the real hosts is tested in tests/hosts.

import { expect, test } from "vitest";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { example, project } from "./support/project.js";

posixTest("runs the manifest's suite on every host, and never the command", async () => {
  const box = example("toolkit");
  await box.hookport("generate");
  expect(await box.hookport("test")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("3 passed, 0 failed"),
  });
  const { status, stdout } = await box.hookport([
    "test",
    "--shell",
    "touch made",
    "--expect",
    "block",
    "--verbose",
  ]);
  expect([status, box.has("made")]).toEqual([1, false]);
  expect(stdout).toMatch(/cursor +Shell +allow ✗ +no-force-push +\d+ ms[\s\S]*stdin: .*touch made/);
});

posixTest("a hook that crashes is named, though the call passes", async () => {
  const { stdout } = await project(
    claudeHooks({ on: "PreToolUse", command: "./gone.sh" }),
  ).hookport("test --shell ls --expect allow");
  expect(stdout).toContain("checked nothing: gone");
});

test("a target that was never generated fails the suite", async () => {
  expect((await example("toolkit").hookport("test")).status).toBe(1);
});

test("shows a guard that was ported by hand to be dead", async () => {
  const box = example("team");
  box.put({
    ".codex/hooks.json": {
      hooks: JSON.parse(box.read(".claude/settings.json").replaceAll("$CLAUDE_PROJECT_DIR", "."))
        .hooks,
    },
  });
  const { status, tests } = await box.report("test --write .env --expect block");
  expect([status, tests[0].results.map(({ host, verdict }) => `${host} ${verdict}`)]).toEqual([
    1,
    ["claude-code block", "codex allow"],
  ]);
});

posixTest.each([
  ["--prompt AKIAAAAAAAAAAAAAAAAA", { verdict: "block" }],
  ["--event session-start", { verdict: "allow", context: expect.stringContaining("Team rules") }],
  ["--event stop", { verdict: "block", reason: expect.stringContaining("x.orig") }],
  ["--edit .env", { verdict: "block" }],
  ["--read .env", { verdict: "allow" }],
])("%s", async (flags, expected) => {
  const box = example("team", { "x.orig": "" });
  await box.hookport("convert --to codex,opencode,antigravity,gemini-cli");
  const { results } = (await box.report(`test ${flags}`)).tests[0];
  expect(new Set(results.map(({ host }) => host)).size).toBe(5);
  for (const result of results) expect(result).toMatchObject(expected);
});

test("a file that its host drops has no hooks, and a note", async () => {
  const box = project({
    ".claude/settings.json": `// ours\n${JSON.stringify(claudeHooks({ on: "PreToolUse", command: "exit 2" })[".claude/settings.json"])}`,
  });
  expect(await box.report("test --shell ls")).toMatchObject({
    tests: [{ results: [{ verdict: "allow" }] }],
    notes: [{ message: expect.stringContaining("is not loaded") }],
  });
});
