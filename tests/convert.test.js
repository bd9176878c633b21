// The command, its options and the design's promises about files.

import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeHooks, codexHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { project } from "./support/project.js";
import { put } from "./support/scratch.js";

const [CLAUDE, CODEX] = [".claude/settings.json", ".codex/hooks.json"];
const guard = { on: "PreToolUse", matcher: "Bash", command: "./guard.sh" };
const gate = { on: "Stop", command: "./gate.sh" };
const lost = { on: "ConfigChange", command: "./lock.sh" };

describe("the report", () => {
  test("has a row for each handler, with its place", async () => {
    const { status, hooks, files } = await project(claudeHooks(guard, gate)).report(
      "convert --to codex",
    );
    expect(status).toBe(0);
    expect(hooks).toMatchObject([
      {
        name: "guard",
        event: "before-tool",
        source: { file: CLAUDE, line: 7, column: 11 },
        targets: { codex: { grade: "bridged" } },
      },
      { name: "gate", event: "stop" },
    ]);
    expect(files).toContainEqual({ path: CODEX, change: "created" });
  });

  test("makes a lost guard an error, and still writes the rest", async () => {
    const box = project(claudeHooks(guard, lost));
    const { status, stdout } = await box.hookport("convert --to codex");
    expect(status).toBe(1);
    expect(stdout).toMatch(/lock +ConfigChange +dropped/);
    expect(stdout).toMatch(
      /error\[event-missing\].*\n.*settings\.json:17:11.*\n(.*│.*\n)+ {2}help:/,
    );
    expect(stdout).toMatch(/Next: .*\/hooks/);
    expect(Object.keys(box.json(CODEX).hooks)).toEqual(["PreToolUse"]);
  });

  test("is in colour only when asked or on a terminal, and shows escapes as text", async () => {
    const box = project(claudeHooks({ ...lost, matcher: "\u001b[2Jx" }));
    expect((await box.hookport("convert --to codex")).stdout).not.toContain("\u001b");
    const { stdout } = await box.hookport("convert --to codex", {
      env: { ...box.env, FORCE_COLOR: "1" },
    });
    expect([stdout.includes("\u001b[31m"), stdout.includes("\u001b[2J")]).toEqual([true, false]);
  });
});

describe("options", () => {
  test.each([
    ["--dry-run", 0, /^\+.*bridge\.cjs/m],
    ["--check", 1, /would create \.codex/],
  ])("%s writes nothing", async (flag, status, shown) => {
    const box = project(claudeHooks(guard));
    expect(await box.hookport(`convert --to codex ${flag}`)).toMatchObject({
      status,
      stdout: expect.stringMatching(shown),
    });
    expect(Object.keys(box.snapshot())).toEqual([CLAUDE]);
  });

  test("--strict writes nothing on a loss, until it is accepted", async () => {
    const box = project(claudeHooks(guard, lost));
    expect(await box.report("convert --to codex --strict")).toMatchObject({ status: 1, files: [] });
    expect(Object.keys(box.snapshot())).toEqual([CLAUDE]);
    expect((await box.report("convert --to codex --strict --accept event-missing")).status).toBe(0);
    expect(box.snapshot()).toHaveProperty([CODEX]);
  });

  test("--no-bridge writes plain entries, and drops one whose filter it cannot keep", async () => {
    const box = project(
      claudeHooks(
        { ...guard, matcher: "Edit|Write", timeout: 1.5 },
        { ...guard, if: "Bash(git *)" },
      ),
    );
    const { codes, findings } = await box.report("convert --to codex --no-bridge");
    expect(box.json(CODEX).hooks.PreToolUse).toEqual([
      { matcher: "apply_patch", hooks: [{ type: "command", command: "./guard.sh", timeout: 2 }] },
    ]);
    expect(codes).toContain("filter-not-carried");
    expect(findings.find(({ code }) => code === "port-by-hand").message).toMatch(
      /apply_patch.*CLAUDE_PROJECT_DIR/,
    );
  });

  test("--stdout reads stdin and writes nothing", async () => {
    const box = project();
    const { stdout } = await box.hookport("convert - --from claude-code --to codex --stdout", {
      input: JSON.stringify(claudeHooks(gate)[CLAUDE]),
    });
    expect(JSON.parse(stdout)).toEqual(codexHooks(gate)[CODEX]);
    expect(box.snapshot()).toEqual({});
  });

  test("-C chooses the project", async () => {
    const box = project(claudeHooks(guard));
    await box.hookport(["convert", "--to", "codex", "-C", box.project], { cwd: box.home });
    expect([CODEX in box.snapshot(), box.snapshot(box.home)]).toEqual([true, {}]);
  });
});

describe("ownership", () => {
  const theirs =
    '{\r\n\t"description": "mine",\r\n\t"hooks": {"Stop": [ {"_adk_managed": true, "hooks": [{"type":"command","command":"x"}]} ]}\r\n}';

  test("a second run changes no byte, and taking the hooks away restores the file", async () => {
    const box = project({ ...claudeHooks(guard, gate), [CODEX]: theirs });
    await box.hookport("convert --to codex");
    const first = box.snapshot();
    expect((await box.hookport("convert --to codex --check")).status).toBe(0);
    await box.hookport("convert --to codex");
    expect(box.snapshot()).toEqual(first);
    box.put(claudeHooks());
    expect((await box.report("convert --to codex")).codes).toEqual([
      "entry-removed",
      "entry-removed",
    ]);
    expect(box.snapshot()).toEqual({ [CLAUDE]: expect.any(String), [CODEX]: theirs });
  });

  test("an entry changes only when the calls that it must see do", async () => {
    const box = project(claudeHooks(guard, gate));
    await box.hookport("convert --to codex");
    const before = box.json(CODEX).hooks;
    box.put(claudeHooks({ ...guard, command: "./other.sh", timeout: 7 }, gate, { ...guard }));
    await box.hookport("convert --to codex");
    expect(box.json(CODEX).hooks).toEqual(before);
    box.put(claudeHooks({ ...guard, matcher: "Edit" }, gate));
    await box.hookport("convert --to codex");
    expect(box.json(CODEX).hooks).toEqual({
      ...before,
      PreToolUse: [{ ...before.PreToolUse[0], matcher: "apply_patch" }],
    });
  });

  test("owners leave each other alone, and a moved handler is named", async () => {
    const box = project({
      "a.json": claudeHooks(guard)[CLAUDE],
      "b.json": claudeHooks({ ...guard, command: "./b.sh" })[CLAUDE],
    });
    for (const name of "ab")
      await box.hookport(`convert ${name}.json --from claude-code --to codex --owner ${name}`);
    const [, second] = box.json(CODEX).hooks.PreToolUse;
    box.put({ "a.json": claudeHooks(gate)[CLAUDE] });
    expect(
      (await box.report("convert a.json --from claude-code --to codex --owner a")).codes,
    ).toContain("trust-lost");
    expect(box.json(CODEX).hooks.PreToolUse).toEqual([second]);
  });

  test.each([
    ["a matcher", (files) => ({ [CODEX]: files[CODEX].replace('"Bash|', '"Other|') })],
    ["a timeout", (files) => ({ [CODEX]: files[CODEX].replace("610", "20") })],
    ["a command", (files) => ({ [CODEX]: files[CODEX].replace("node -e", "A=1 node -e") })],
    ["the list of entries", () => ({ [CODEX]: { hooks: {} } })],
  ])("a hand edit to %s stops the write, unless forced", async (_, edit) => {
    const box = project(claudeHooks(guard));
    await box.hookport("convert --to codex");
    const generated = box.snapshot();
    box.put(edit(generated));
    const edited = box.snapshot();
    expect(await box.report("convert --to codex")).toMatchObject({
      status: 1,
      withheld: "hand-edit",
    });
    expect(box.snapshot()).toEqual(edited);
    await box.hookport("convert --to codex --force");
    expect(box.read(CODEX)).toBe(generated[CODEX]);
  });

  test("converting back adds no second copy, and restores a deleted original", async () => {
    const original = claudeHooks({ ...guard, if: "Bash(git *)", note: "kept" }, gate);
    const box = project(original);
    await box.hookport("convert --to codex");
    const both = box.snapshot();
    await box.hookport("convert --from codex --to claude-code");
    expect(box.snapshot()).toEqual(both);
    box.put({ [CLAUDE]: "{}" });
    await box.hookport("convert --from codex --to claude-code");
    expect(box.json(CLAUDE)).toEqual(original[CLAUDE]);
  });

  posixTest("a linked file stays a link and keeps its mode", async () => {
    const box = project({ ...claudeHooks(guard), "real.json": "{}", ".codex/keep": "" });
    chmodSync(`${box.project}/real.json`, 0o600);
    symlinkSync("../real.json", `${box.project}/${CODEX}`);
    await box.hookport("convert --to codex");
    expect(lstatSync(`${box.project}/${CODEX}`).isSymbolicLink()).toBe(true);
    expect([
      statSync(`${box.project}/real.json`).mode & 0o777,
      Object.keys(box.json("real.json")),
    ]).toEqual([0o600, ["hooks"]]);
  });
});

describe("private files", () => {
  test("are skipped and listed, and never copied into the project", async () => {
    const secret = claudeHooks({ ...gate, command: "./PRIVATE.sh" })[CLAUDE];
    const box = project({ ...claudeHooks(guard), ".claude/settings.local.json": secret });
    put(box.home, { [CLAUDE]: secret });
    expect(
      (await box.report("convert --to codex")).codes.filter((code) => code === "file-skipped"),
    ).toHaveLength(2);
    expect((await box.report("convert .claude/settings.local.json --to codex")).codes).toEqual([
      "no-local-file",
    ]);
    await box.hookport(["convert", `${box.home}/${CLAUDE}`, "--to", "codex"]);
    expect(Object.values(box.snapshot()).filter((text) => text.includes("PRIVATE"))).toHaveLength(
      1,
    );
    expect(box.snapshot(box.home)).toHaveProperty([CODEX]);
  });

  test("project output holds no absolute path", async () => {
    const box = project(claudeHooks(guard, gate));
    await box.hookport("convert --to all");
    expect(Object.entries(box.snapshot()).filter(([, text]) => text.includes(box.project))).toEqual(
      [],
    );
  });
});

describe("bad input exits 2 and writes nothing", () => {
  test.each([
    ["broken JSON", { [CLAUDE]: '{\n  "hooks": {,\n' }, /not valid JSON.*\n.*settings\.json:2:13/],
    [
      "a wrong type",
      claudeHooks({ ...guard, timeout: "5" }),
      /"timeout" must be a number\n.*:10:24/,
    ],
    [
      "a key that stands twice",
      { [CLAUDE]: '{"hooks":{"Stop":[],\n"Stop":[]}}' },
      /"Stop" stands twice.*\n.*:2:1/,
    ],
    ["an empty file", { [CLAUDE]: "" }, /empty/],
    ["UTF-16", { [CLAUDE]: Buffer.from("\uFEFF{}", "utf16le") }, /UTF-16/],
    ["a broken target", { ...claudeHooks(guard), [CODEX]: "{" }, /hooks\.json:1:2/],
    [
      "a target that its host drops",
      { ...claudeHooks(guard), [CODEX]: '{\n"version": 1}' },
      /"version".*no hook.*\n.*hooks\.json:2:1/,
    ],
    ["no hooks", {}, /Found no project hooks/],
  ])("%s", async (_, files, message) => {
    const box = project(files);
    const before = box.snapshot();
    const { status, stderr } = await box.hookport("convert --to codex");
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(box.snapshot()).toEqual(before);
  });

  test.each([
    ["convert --to codx", /Did you mean codex/],
    ["convert", /--to is missing/],
    ["convert --to codex --nope", /no option --nope/],
    ["convert --to codex --accept event-mising", /Did you mean event-missing/],
    ["convert gone.json --to codex", /no file gone\.json/],
    ["convert .claude --to codex", /is a folder/],
    ["remove codex", /takes no "codex"/],
    ["convert --to claude-code", /Claude Code's already/],
    ["convert --to codex -C .claude", /add -C \.\./],
    ["convert ../.claude/settings.json --to codex -C .codex", /Add -C \.\./],
    ["frobnicate", /no command "frobnicate"/],
  ])("%s", async (line, message) => {
    expect(
      await project({ ...claudeHooks(guard), ".codex/keep": "" }).hookport(line),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

test.each([
  ["is switched off", (settings) => ({ ...settings, disableAllHooks: true })],
  [
    "the host drops",
    ({ hooks }) => ({
      hooks: { PreToolUse: [...hooks.PreToolUse, { matcher: 1, hooks: [{ type: "command" }] }] },
    }),
  ],
])("a copy in a file that %s does not count as a working hook", async (_, spoil) => {
  const box = project(claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "exit 2" }));
  await box.hookport("convert --to codex");
  box.put({ [CLAUDE]: spoil(box.json(CLAUDE)) });
  const before = box.snapshot();
  const { status, stdout } = await box.hookport("convert --from codex --to claude-code");
  expect([status, stdout, box.snapshot()]).toEqual([
    1,
    expect.stringMatching(/dropped.*error\[hooks-off\]/s),
    before,
  ]);
});
