// Limits, and writes that go wrong.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { kill, wasKilled, withFault } from "./support/faults.js";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { checkout, run } from "./support/process.js";
import { project } from "./support/project.js";

const [CLAUDE, CODEX] = [".claude/settings.json", ".codex/hooks.json"];
const bin = `${checkout}dist/hookport.cjs`;
const guard = (command) => claudeHooks({ on: "PreToolUse", matcher: "Bash", command });

describe("input past a limit is refused within 512 MB", () => {
  const aliases = [
    "a: &a [x, x, x, x, x, x, x, x, x]",
    ..."bcdefghij"
      .split("")
      .map((name, index) => `${name}: &${name} [${`*${"abcdefghi"[index]}, `.repeat(9)}]`),
  ];
  const deep = (depth) => "[".repeat(depth) + "]".repeat(depth);
  test.each([
    ["size", CLAUDE, () => " ".repeat(17_000_000), /larger than 16 MB/],
    ["nesting", CLAUDE, () => `{"a":${deep(101)}}`, /nested more than 100/],
    ["far deeper nesting", CLAUDE, () => deep(4_000_000), /nested more than 100/],
    ["nesting in YAML", "hookport.yaml", () => `a: ${deep(1_000_000)}`, /nested more than 100/],
    ["nesting in TOML", ".codex/config.toml", () => `a = ${deep(101)}`, /nested more than 100/],
    [
      "hooks",
      CLAUDE,
      () =>
        `{"hooks":{"Stop":[{"hooks":[${Array(100_001).fill('{"type":"command","command":"x"}')}]}]}}`,
      /more than 100,000 hooks/,
    ],
    [
      "hooks in YAML",
      "hookport.yaml",
      () => `version: 1\nhooks:\n${"  - name: a\n    on: stop\n    run: x\n".repeat(100_001)}`,
      /more than 100,000 hooks/,
    ],
    ["aliases", "hookport.yaml", () => aliases.join("\n"), /alias/],
  ])("%s", async (_, path, text, message) => {
    const box = project({ [path]: text() });
    const result = await run(
      process.execPath,
      ["--max-old-space-size=400", bin, "convert", path, "--to", "cursor"],
      {
        cwd: box.project,
        env: box.env,
      },
    );
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

test.each([1, 2, 3, 4])("a full disk at write %i changes nothing", async (nth) => {
  const box = project({ ...guard("exit 2"), [CODEX]: "{}" });
  const before = box.snapshot();
  const { status, stderr } = await withFault(
    box,
    ["renameSync"],
    nth,
    'throw new Error("ENOSPC: no space left on device, write")',
  );
  expect([status, stderr.includes("no space left on device"), box.snapshot()]).toEqual([
    2,
    true,
    before,
  ]);
});

posixTest("a read-only folder changes nothing", async () => {
  const box = project({ ...guard("exit 2"), [CODEX]: "{}" });
  const before = box.snapshot();
  // Root may write anywhere, so it runs a copy of the command as nobody.
  const uid = process.getuid() || 65_534;
  cpSync(`${checkout}dist`, `${box.home}/dist`, { recursive: true });
  execFileSync("chown", ["-R", String(uid), dirname(box.project)]);
  chmodSync(`${box.project}/.codex`, 0o555);
  const args = [`${box.home}/dist/hookport.cjs`, "convert", "--to", "codex"];
  const { status, stderr } = await run(process.execPath, args, {
    cwd: box.project,
    env: box.env,
    uid,
  });
  chmodSync(`${box.project}/.codex`, 0o755);
  expect([status, stderr, box.snapshot()]).toEqual([
    2,
    expect.stringContaining("permission denied"),
    before,
  ]);
});

test.each([1, 2, 3, 4])(
  "after a kill at write %i of a takeover, the originals can still be had back",
  async (nth) => {
    const box = project(guard("exit 2"));
    const original = box.read(CLAUDE);
    await box.hookport("init");
    box.put({ "hookport.yaml": box.read("hookport.yaml").replace("exit 2", "true; exit 2") });
    expect(wasKilled(await withFault(box, ["renameSync"], nth, kill, ["generate"]))).toBe(true);
    await box.hookport("generate");
    await box.hookport("remove");
    expect(JSON.parse(box.read(CLAUDE))).toEqual(JSON.parse(original));
  },
);

test.each(["statSync", "readFileSync"])(
  "a file that another run deletes at %s is not there",
  async (name) => {
    const box = project(guard("exit 2"));
    await box.hookport("convert --to codex");
    box.put({ ".hookport/claude-settings.hooks.json.before": "[]" });
    const fault = `calls = 0; if (String(args[0]).endsWith(".before")) fs.unlinkSync(args[0]);`;
    expect(await withFault(box, [name], 1, fault)).toMatchObject({ status: 0, stderr: "" });
  },
);

test("runs at the same time lose no entry", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const box = project(
    Object.fromEntries(names.map((name) => [`${name}.json`, guard(name)[CLAUDE]])),
  );
  const results = await Promise.all(
    names.map((name) => box.hookport(`convert ${name}.json --from claude-code --to codex`)),
  );
  expect(results.map(({ status }) => status)).toEqual(names.map(() => 0));
  expect([
    box.json(CODEX).hooks.PreToolUse.length,
    Object.keys(box.snapshot()).filter((path) => path.endsWith(".hooks.json")).length,
  ]).toEqual([6, 6]);
});

test("a reader that leaves early causes no error", async () => {
  const box = project();
  const child = spawn(process.execPath, [bin, "explain"], { cwd: box.project, env: box.env });
  child.stdout.destroy();
  expect((await once(child, "exit"))[0]).toBe(0);
});

posixTest("odd names and commands stay text on every host", async () => {
  const odd = "__proto__ '\"`touch a`$(touch b)\n\u001b[2J*/";
  const hooks = [
    {
      name: odd,
      on: "before-tool",
      run: 'printf %s "$ODD" >&2; exit 2',
      env: { ODD: odd },
      statusMessage: odd,
    },
    { name: "__proto__", on: "stop", run: "true", protocol: "antigravity", cwd: ".agents" },
  ];
  const box = project({
    "hookport.json": {
      version: 1,
      name: odd,
      targets: [
        "claude-code",
        "codex",
        "opencode",
        "antigravity",
        "afk",
        "gemini-cli",
        "copilot-cli",
        "cursor",
      ],
      hooks,
    },
  });
  expect((await box.hookport("generate")).stdout).not.toContain("\u001b");
  const { results } = (await box.report("test --shell ls")).tests[0];
  expect([results.map(({ reason }) => reason), box.has("a") || box.has("b")]).toEqual([
    Array(8).fill(odd),
    false,
  ]);
  expect(Object.keys(box.snapshot()).filter((path) => !/^[\w./-]+$/.test(path))).toEqual([]);
  expect(Object.keys(box.json(".agents/hooks.json"))).toContain("__proto__");
});

describe("a fault of hookport's own", () => {
  test.each([
    ["in a command", 'require("node:fs").statSync = () => null.x', "convert --to codex"],
    ["after it", "setTimeout(() => null.x, 50)", "hosts"],
    [
      "in a promise",
      'setTimeout(() => Promise.reject(new TypeError("Cannot read properties")), 50)',
      "hosts",
    ],
  ])("%s prints a short message and no source", async (_, code, line) => {
    const box = project({ "fault.cjs": code });
    const { status, stderr } = await box.hookport(line, {
      env: { NODE_OPTIONS: "--require ./fault.cjs" },
    });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^error: hookport failed unexpectedly: Cannot read.{0,400}$/s),
    ]);
  });
});
