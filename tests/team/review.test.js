// What a team sees of the generated files in a pull request.

import { cpSync } from "node:fs";
import { describe, expect } from "vitest";
import { hostIds, hosts } from "../../src/index.ts";
import { claudeHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { checkout, run } from "../support/process.js";
import { example } from "../support/project.js";
import { manifest, refusing, repository, within } from "../support/repository.js";
import { put } from "../support/scratch.js";

const DATA = ".hookport/team.hooks.json";
const hostFiles = hostIds.map((id) => hosts[id].files.project[0]);

function valuesOf(text, keys) {
  const values = [];
  JSON.parse(text, (key, value) => (keys.test(key) ? values.push(value) : value));
  return values;
}

describe("examples/team, converted to all hosts", () => {
  async function converted() {
    const box = repository({}, example("team"));
    await box.hookport("convert --to all");
    return box;
  }

  posixTest("is three files in .hookport/, with each command once", async () => {
    const box = await converted();
    expect(box.changed().filter((path) => path.startsWith(".hookport/"))).toEqual([
      ".hookport/.gitattributes",
      ".hookport/bridge.cjs",
      ".hookport/claude-settings.hooks.json",
    ]);
    expect(valuesOf(box.read(".hookport/claude-settings.hooks.json"), /^command$/)).toEqual(
      valuesOf(box.read(".claude/settings.json"), /^command$/),
    );
  });

  posixTest("has a runtime that is marked as generated, and says what it is", async () => {
    const box = await converted();
    expect(box.git("check-attr", "linguist-generated", ...box.changed()).match(/.*: set/g)).toEqual(
      [".hookport/bridge.cjs: linguist-generated: set"],
    );
    expect(box.read(".hookport/bridge.cjs")).toMatch(/^\/\/ hookport's bridge.*It runs hooks/);
  });

  posixTest(
    "has entries that wait ten minutes, with commands of under 500 characters",
    async () => {
      const box = await converted();
      for (const path of hostFiles.slice(1).filter((each) => each.endsWith(".json"))) {
        const timeouts = new Set(valuesOf(box.read(path), /^timeout/));
        expect([...timeouts]).toEqual([path.includes("gemini") ? 610_000 : 610]);
        const commands = valuesOf(box.read(path), /^(command|bash)$/);
        expect(Math.max(...commands.map(({ length }) => length))).toBeLessThan(500);
      }
    },
  );
});

posixTest("a hook that asks for longer gets it", async () => {
  const box = repository(manifest(["codex"], [refusing("a", { timeout: 900 })]));
  await box.hookport("generate");
  expect(box.json(".codex/hooks.json").hooks.PreToolUse[0].hooks[0]).toMatchObject({
    timeout: 1210,
    command: expect.stringContaining(" timeout=1210"),
  });
});

posixTest.each([
  ["command", { run: "./other.sh" }],
  ["timeout", { timeout: 5 }],
  ["variables", { env: { MODE: "strict" }, protocol: "gemini-cli" }],
])("an edit to a hook's %s changes the manifest, the data and native entries", async (_, edit) => {
  const box = repository();
  const first = refusing("a", { protocol: edit.protocol ?? "claude-code" });
  await box.change(manifest(hostIds, [first, refusing("b")]));
  box.put(manifest(hostIds, [{ ...first, ...edit }, refusing("b")]));
  const { findings } = await box.report("generate");
  expect(box.changed()).toEqual([hosts[first.protocol].files.project[0], DATA, "hookport.yaml"]);
  expect(findings.filter(({ code }) => code.startsWith("trust-"))).toEqual([]);
});

describe("a formatter", () => {
  const biome = (box, ...args) =>
    run(`${checkout}node_modules/.bin/biome`, args, { cwd: box.project, env: box.env });
  const prettier = (box, ...args) =>
    run(`${checkout}node_modules/.bin/prettier`, args, { cwd: box.project, env: box.env });
  const eslint = (box, ...args) =>
    run(`${checkout}node_modules/.bin/eslint`, args, { cwd: box.project, env: box.env });
  const RUNTIME = [".hookport/bridge.cjs", ".opencode/plugins/hookport.js"];

  async function generated(files) {
    const box = repository({}, example("team", files));
    cpSync(`${checkout}examples/opencode-plugin`, box.project, { recursive: true });
    await box.hookport("init --to all");
    await box.change({});
    return box;
  }
  const changes = async (box) =>
    (await box.report("generate --check")).files.filter(({ change }) => change !== "unchanged");

  posixTest.each([
    [
      "Prettier",
      (box) => prettier(box, "--write", ".", "--use-tabs", "--single-quote", "--no-semi"),
    ],
    [
      "Biome",
      (box) =>
        biome(
          box,
          "check",
          "--write",
          "--unsafe",
          ".hookport",
          ".codex",
          ".claude/settings.json",
          RUNTIME[1],
        ),
    ],
  ])("%s changes nothing for --check, and its layout lasts", async (_, format) => {
    const box = await generated();
    await format(box);
    expect(box.changed()).toContain(".codex/hooks.json");
    expect(box.changed()).not.toContain(RUNTIME[0]);
    // It may have reformatted the plugin, which is compiled again.
    box.git("checkout", ".opencode/plugins/guard.ts");
    expect(await changes(box)).toEqual([]);
    box.commit();
    box.put({ "hookport.yaml": box.read("hookport.yaml").replace("shell-guard.cjs", "other.cjs") });
    await box.hookport("generate");
    expect(box.git("diff", "--numstat", ".hookport")).toBe(
      "1\t1\t.hookport/my-project.hooks.json\n",
    );
  });

  posixTest("finds nothing to say of the runtime", async () => {
    const rules = { "no-undef": 2, "no-unused-vars": 2, "no-console": 2, semi: [2, "never"] };
    for (const config of [{}, { rules }]) {
      const box = await generated({
        "eslint.config.mjs": `export default ${JSON.stringify([config])}`,
      });
      const quiet = { status: 0 };
      expect(await eslint(box, "--fix", "--max-warnings", "0", ...RUNTIME)).toMatchObject(quiet);
      expect(await biome(box, "ci", "--error-on-warnings", ...RUNTIME)).toMatchObject(quiet);
      expect(
        await prettier(box, "--check", ".hookport/bridge.cjs", ".hookport/*.hooks.json"),
      ).toMatchObject(quiet);
      expect(box.changed()).toEqual([]);
    }
  });
});

describe("a .hookport/ that git ignores", () => {
  posixTest.each([".hookport/", "*.cjs", "*.hooks.json"])("by %s is a finding", async (rule) => {
    const box = repository({ ".gitignore": `${rule}\n`, ...manifest(["codex"], [refusing("a")]) });
    expect((await box.report("generate")).codes).toContain("git-ignored");
    expect((await box.report("lint")).codes).toEqual(["git-ignored"]);
  });

  posixTest("is none where the hosts' files are ignored too", async () => {
    const box = repository({
      ".gitignore": ".hookport/\n.codex/\n",
      ...manifest(["codex"], [refusing("a")]),
    });
    expect((await box.report("generate")).codes).not.toContain("git-ignored");
  });
});

describe("an earlier convert", () => {
  const guard = { on: "PreToolUse", matcher: "Bash", command: "exit 2" };
  const stale = async (box, line) =>
    (await box.report(line)).findings.flatMap(({ code, message }) =>
      code === "stale-copy" ? message : [],
    );

  posixTest.each([
    ["changed", claudeHooks({ ...guard, command: "exit 0" })],
    ["added", claudeHooks(guard, { on: "Stop", command: "true" })],
    ["deleted", claudeHooks()],
  ])("is stale once a hook is %s, on each host until that is converted", async (_, source) => {
    const box = repository();
    await box.change(claudeHooks(guard), "convert --to codex,gemini-cli");
    expect(await stale(box, "lint")).toEqual([]);
    box.put(source);
    expect(await stale(box, "lint")).toEqual([expect.stringMatching(/for Codex and Gemini CLI$/)]);
    expect(await stale(box, "convert --from claude-code --to codex")).toEqual([
      expect.stringMatching(/for Gemini CLI$/),
    ]);
    expect(await stale(box, "convert --from claude-code --to gemini-cli")).toEqual([]);
    expect(await stale(box, "lint")).toEqual([]);
  });

  posixTest("is not stale for a hook that its host cannot have", async () => {
    const box = repository();
    await box.change(
      claudeHooks(guard, { on: "ConfigChange", command: "true" }),
      "convert --to codex",
    );
    expect(await stale(box, "lint")).toEqual([]);
  });

  posixTest("is not stale for having been read with --from", async () => {
    const box = repository();
    const file = { ".claude/for-codex.json": claudeHooks(guard)[".claude/settings.json"] };
    await box.change(file, "convert .claude/for-codex.json --from codex --to gemini-cli");
    expect(await stale(box, "lint")).toEqual([]);
  });

  posixTest(
    "is not stale for another owner's entry in its source, until it has a copy that goes",
    async () => {
      const box = repository();
      const line = "convert --from claude-code --to gemini-cli";
      await box.change(claudeHooks(guard), line);
      box.put(manifest(["claude-code"], [refusing("b")]));
      expect(await stale(box, "generate")).toEqual([]);
      await box.hookport(line);
      box.put(manifest(["claude-code"], []));
      expect(await stale(box, "generate")).toHaveLength(1);
    },
  );

  posixTest("is not compared with a teammate's private file", async () => {
    const box = repository();
    put(box.home, claudeHooks(guard));
    await box.change({}, "convert ~/.claude/settings.json --to codex --scope project");
    put(box.home, claudeHooks());
    expect(await stale(box, "lint")).toEqual([]);
  });

  posixTest("is stale on a host that the manifest does not list, once that is edited", async () => {
    const box = repository();
    await box.change(claudeHooks(guard), "convert --to gemini-cli");
    await box.hookport("init --to claude-code,codex");
    expect(await stale(box, "generate")).toEqual([]);
    box.put({ "hookport.yaml": box.read("hookport.yaml").replace("exit 2", "exit 0") });
    expect(await stale(box, "generate")).toHaveLength(1);
  });
});

posixTest(
  "projects above and below each other in one repository have data of their own",
  async () => {
    const box = repository(manifest(["codex"], [refusing("outer")]));
    box.put({ "app/hookport.yaml": manifest(["codex"], [refusing("inner")])["hookport.yaml"] });
    const app = within(box, "app");
    for (const each of [box, app]) await each.hookport("generate");
    const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "outer inner" } });
    const replies = [];
    for (const each of [box, app]) {
      const [{ command }] = JSON.parse(each.read(".codex/hooks.json")).hooks.PreToolUse[0].hooks;
      replies.push(
        (await run("bash", ["-c", command], { cwd: app.project, env: box.env, input })).stdout,
      );
    }
    expect(replies).toEqual([expect.stringContaining("OUTER"), expect.stringContaining("INNER")]);
  },
);
