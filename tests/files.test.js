// Nothing in a cloned repository makes hookport write or delete outside it, and the project's root
// is the right one.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { example, project } from "./support/project.js";
import { put } from "./support/scratch.js";

const CLAUDE = ".claude/settings.json";
const guard = claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "exit 2" });
const gitInit = (box) => execFileSync("git", ["init", "-q"], { cwd: box.project, env: box.env });

function link(box, path, target) {
  mkdirSync(dirname(`${box.project}/${path}`), { recursive: true });
  rmSync(`${box.project}/${path}`, { force: true, recursive: true });
  symlinkSync(target, `${box.project}/${path}`);
}

/** Runs a command, and shows that it changed nothing in the home folder. */
async function atHome(box, line) {
  const before = box.snapshot(box.home);
  const report = await box.report(line);
  expect(box.snapshot(box.home)).toEqual(before);
  return report;
}

describe("a link", () => {
  const mine = { "mine/file": "{ }", "mine/sub/keep": "" };

  posixTest.each([
    [".gemini/settings.json", "../../home/mine/file"],
    [".gemini/settings.json", "../../home/absent/file"],
    [".gemini", "../home/mine"],
    [".gemini", "deep/../sub"],
    [".gemini/settings.json", "../.git/config.json"],
    [".hookport", "../home/mine"],
    [".hookport/.gitattributes", "../../home/mine/file"],
    [".hookport/bridge.cjs", "../source.js"],
  ])("from %s to %s is named, and nothing is written", async (path, target) => {
    const box = project({ ...guard, "source.js": "mine" });
    put(box.home, mine);
    link(box, "deep", "../home/mine/sub");
    link(box, path, target);
    const before = box.snapshot();
    const { status, withheld, findings } = await atHome(
      box,
      "convert --from claude-code --to gemini-cli --force",
    );
    expect([status, withheld, findings[0].message.startsWith(path), box.snapshot()]).toEqual([
      1,
      "linked-file",
      true,
      before,
    ]);
  });

  posixTest("can be accepted by the user, but not by the repository's manifest", async () => {
    const hooks = [{ name: "g", on: "stop", run: "true" }];
    const box = project({
      "hookport.json": {
        version: 1,
        name: "t",
        targets: ["gemini-cli"],
        accept: ["linked-file"],
        hooks,
      },
    });
    put(box.home, mine);
    link(box, ".gemini/settings.json", `${box.home}/mine/file`);
    expect((await atHome(box, "generate")).status).toBe(1);
    expect((await box.hookport("generate --accept linked-file")).status).toBe(0);
    expect((await atHome(box, "remove")).status).toBe(1);
    await box.hookport("remove --accept linked-file");
    expect(box.snapshot(box.home)).toEqual(mine);
  });

  posixTest.each([
    ["lint --fix", CLAUDE],
    [`normalize ${CLAUDE} --write`, CLAUDE],
    ["init --force", "hookport.yaml"],
  ])("also stops %s", async (line, path) => {
    const box = project();
    put(box.home, { file: { hooks: { stop: [{ hooks: [{ type: "command", command: "x" }] }] } } });
    link(box, path, `${box.home}/file`);
    expect(await atHome(box, line)).toMatchObject({
      status: 1,
      codes: expect.arrayContaining(["linked-file"]),
    });
  });

  posixTest("to the user's own settings does not bring their env into the project", async () => {
    const box = project();
    put(box.home, { file: { env: { MINE: "private-value" }, ...guard[CLAUDE] } });
    link(box, CLAUDE, `${box.home}/file`);
    expect([
      (await box.report("convert --to codex")).codes[0],
      JSON.stringify(box.snapshot()).includes("private-value"),
    ]).toEqual(["env-not-carried", false]);
  });
});

describe("a project's records cannot name the user's files", () => {
  const data = "~/.hookport/codex/mine.stop.0123456789ab.json";
  const [taken, record] = [
    {
      owner: CLAUDE,
      entries: [{ on: "agentStop", handler: { bash: "x" } }],
      without: "",
      splice: [0, 0, ""],
    },
    { owner: CLAUDE, on: "Stop", names: [], entry: "", runs: "", data },
  ];

  test.each([
    [
      "convert --from claude-code --to codex --force",
      { path: ".codex/hooks.json", entries: [record] },
    ],
    ["remove --force", { path: ".codex/hooks.json", entries: [record] }],
    ["remove --force", { path: "~/.copilot/hooks/a.json", entries: [], taken: [taken] }],
    ["remove --force", { path: ".github/hooks/../../../home/a.json", entries: [], taken: [taken] }],
  ])("%s, with %j", async (line, file) => {
    const ours = {
      path: ".github/hooks/hookport.json",
      empties: {},
      entries: [{ ...record, data: undefined }],
    };
    const box = project({
      ...guard,
      ".hookport/owners.json": { version: 1, files: [{ empties: {}, ...file }, ours] },
    });
    put(box.home, { [data.slice(2)]: "{}" });
    expect((await atHome(box, line)).status).toBe(0);
  });

  test("nor can its data, by claiming to be the user's", async () => {
    const box = project(guard);
    for (const scope of ["user", "project"])
      await box.hookport(`convert ${CLAUDE} --to codex --scope ${scope}`);
    const path = ".hookport/claude-settings.hooks.json";
    box.put({ [path]: { ...box.json(path), scope: "user" } });
    expect((await atHome(box, "remove")).status).toBe(0);
    expect(box.has(".hookport")).toBe(false);
  });

  test("nor can an entry", async () => {
    const hooks = { Stop: [{ hooks: [{ type: "command", command: `node bridge.cjs ${data}` }] }] };
    const box = project({ ...guard, ".codex/hooks.json": { hooks } });
    put(box.home, { [data.slice(2)]: { version: 1, owner: CLAUDE, hooks: [] } });
    expect(await atHome(box, "convert --from claude-code --to codex --force")).toMatchObject({
      status: 1,
      codes: expect.arrayContaining(["bridge-data-missing"]),
    });
  });

  test.each(["linked/mine", "/../../../home/mine", "../../hookport.yaml", "/../../hookport.yaml"])(
    "nor can a plugin's list, by %s",
    async (name) => {
      const box = example("toolkit", { "out/codex/.hookport/files.json": [name] });
      put(box.home, { mine: "" });
      link(box, "out/codex/linked", box.home);
      await atHome(box, "generate --plugin out");
      expect(box.has("hookport.yaml")).toBe(true);
    },
  );
});

describe("the home folder is no project", () => {
  const files = {
    ...guard,
    "other.json": guard[CLAUDE],
    "tools/hookport.json": {
      version: 1,
      name: "t",
      targets: ["codex"],
      hooks: [{ name: "g", on: "stop", run: "true" }],
    },
  };

  posixTest.each([
    "convert --to gemini-cli",
    "convert other.json --from claude-code --to codex",
    `convert ${CLAUDE} --scope project --to codex`,
    "generate tools/hookport.json",
    "init",
  ])("%s is refused there", async (line) => {
    const box = project();
    put(box.home, files);
    symlinkSync(box.home, `${box.project}/home`);
    expect(await atHome(box, `${line} -C home`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--scope user"),
    });
  });

  test.each(["convert --to gemini-cli --scope user", `convert ${CLAUDE} --to gemini-cli`])(
    "%s writes the user's entries",
    async (line) => {
      const box = project();
      put(box.home, files);
      await box.hookport(line, { cwd: box.home });
      expect(box.snapshot(box.home)[".gemini/settings.json"]).toContain(
        "homedir()+'/.hookport/bridge.cjs'",
      );
    },
  );
});

describe("a package below the repository's root", () => {
  function monorepo(hooks = guard[CLAUDE]) {
    const box = project({ [`packages/app/${CLAUDE}`]: hooks });
    gitInit(box);
    return box;
  }

  posixTest("is told that Copilot CLI will not load its hooks", async () => {
    const box = monorepo();
    const { status, hooks, findings } = await box.report(
      "convert --to copilot-cli,codex -C packages/app",
    );
    expect([status, hooks[0].targets, findings[0]]).toMatchObject([
      1,
      { codex: { grade: "bridged" }, "copilot-cli": { grade: "approximate" } },
      { code: "hooks-off", severity: "error", message: expect.stringContaining("root") },
    ]);
    expect(
      (await box.hookport("test --shell ls --expect block --to copilot-cli -C packages/app"))
        .status,
    ).toBe(1);
  });

  posixTest("has its findings at paths from that root, where a code host reads them", async () => {
    const box = monorepo({ hook: {} });
    for (const format of ["github", "sarif"])
      expect((await box.hookport(`lint -C packages/app --format ${format}`)).stdout).toContain(
        `packages/app/${CLAUDE}`,
      );
  });
});

posixTest("Cursor is known to refuse a linked file", async () => {
  const box = project({ ...guard, "shared/keep": "" });
  link(box, ".cursor", "shared");
  expect((await box.report("convert --to cursor")).findings[0]).toMatchObject({
    code: "hooks-off",
    severity: "error",
  });
});
