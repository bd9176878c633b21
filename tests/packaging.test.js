// What a plugin ships, and how plugins get along.

import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { run, succeed } from "./support/process.js";
import { project } from "./support/project.js";
import { put } from "./support/scratch.js";

const manifest = (command, files, name = "t") => ({
  "hookport.json": {
    version: 1,
    name,
    targets: ["codex"],
    plugin: { files },
    hooks: [{ name: "g", on: "before-tool", run: command }],
  },
});
const git = (box, ...args) => execFileSync("git", args, { cwd: box.project, env: box.env });
const shipped = (box, folder = "out/codex") =>
  JSON.stringify(box.snapshot(`${box.project}/${folder}`));

describe("a git-ignored file", () => {
  const files = {
    "hooks/guard.sh": "# See ./mine.txt and ../notes/mine.txt",
    "hooks/mine.txt": "PRIVATE",
    "notes/mine.txt": "PRIVATE",
  };
  const ways = {
    ".gitignore": (box) => box.put({ ".gitignore": "mine.txt" }),
    ".gitignore, with no repository": (box) => box.put({ ".gitignore": "mine.txt" }),
    ".git/info/exclude": (box) => box.put({ ".git/info/exclude": "mine.txt" }),
    "the global file": (box) => put(box.home, { ".config/git/ignore": "mine.txt" }),
    "core.excludesFile": (box) =>
      put(box.home, { ".gitconfig": "[core]\nexcludesFile = ~/ignored", ignored: "mine.txt" }),
  };

  posixTest.each(Object.entries(ways))("does not ship, by %s", async (way, ignore) => {
    const box = project({ ...manifest("sh hooks/guard.sh"), ...files });
    if (!way.endsWith("no repository")) git(box, "init", "-q");
    ignore(box);
    symlinkSync("../notes/mine.txt", `${box.project}/hooks/alias.txt`);
    const { codes } = await box.report("generate --plugin out");
    expect([
      box.has("out/codex/hooks/guard.sh"),
      shipped(box).includes("PRIVATE"),
      codes.includes("path-outside"),
    ]).toEqual([true, false, true]);
  });

  posixTest("does not ship from a converted plugin, by a rule above it", async () => {
    const box = project({ ...plugin("one"), "one/mine.txt": "PRIVATE", ".gitignore": "*.txt" });
    git(box, "init", "-q");
    await box.hookport("convert one --to codex");
    expect(shipped(box, "plugins/codex")).not.toContain("PRIVATE");
  });

  test("that a command runs costs its hook, with an error", async () => {
    const box = project({
      ...manifest("sh build/guard.sh"),
      "build/guard.sh": "PRIVATE",
      ".gitignore": "build",
    });
    expect(await box.report("generate --plugin out")).toMatchObject({
      status: 1,
      files: [],
      findings: [{ help: expect.stringContaining("plugin.files") }],
    });
  });

  posixTest.each([["build"], ["build/guard.sh"]])(
    "ships when plugin.files lists %s",
    async (listed) => {
      const box = project({
        ...manifest("sh build/guard.sh", [listed]),
        "build/guard.sh": "BUILT",
        ".gitignore": "build/*",
      });
      git(box, "init", "-q");
      expect([
        (await box.hookport("generate --plugin out")).status,
        shipped(box).includes("BUILT"),
      ]).toEqual([0, true]);
    },
  );

  posixTest("is one that git does not track", async () => {
    const box = project({
      ...manifest("sh build/guard.sh"),
      "build/guard.sh": "TRACKED",
      ".gitignore": "build",
    });
    git(box, "init", "-q");
    git(box, "add", "-f", "build");
    await box.hookport("generate --plugin out");
    expect(shipped(box)).toContain("TRACKED");
  });

  test("that a command runs is still installed for its own user", async () => {
    const box = project({
      ...manifest("sh build/guard.sh"),
      "build/guard.sh": "BUILT",
      ".gitignore": "build",
    });
    await box.hookport("generate --scope user");
    expect(box.snapshot(box.home)[".hookport/scripts/t/build/guard.sh"]).toBe("BUILT");
  });
});

function plugin(name, script = "exit 2") {
  const hooks = claudeHooks({
    on: "PreToolUse",
    command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.js"',
  })[".claude/settings.json"];
  return {
    [`${name}/.claude-plugin/plugin.json`]: { name },
    [`${name}/hooks/hooks.json`]: hooks,
    [`${name}/hooks/guard.js`]: script,
  };
}

describe("a script keeps its module type", () => {
  const probe = "console.log(typeof require, typeof this)";
  test.each([
    ["with no package.json", {}, "function object\n"],
    ["by the plugin's", { "p/package.json": { type: "module" } }, "undefined undefined\n"],
    [
      "by a nearer one",
      { "p/package.json": { type: "module" }, "p/hooks/package.json": {} },
      "function object\n",
    ],
    ["by the project's", { "package.json": { type: "module" } }, "undefined undefined\n"],
  ])("%s", async (_, files, printed) => {
    const box = project({
      ...plugin("p", probe),
      "p/index.js": "MINE",
      "out/package.json": { type: "module" },
      ...files,
    });
    await box.hookport("convert p --to opencode,codex --plugin out");
    for (const host of ["opencode", "codex"]) {
      expect([
        (await run("node", [`${box.project}/out/${host}/hooks/guard.js`], {})).stdout,
        box.read(`out/${host}/index.js`),
      ]).toEqual([printed, "MINE"]);
    }
  });
});

describe("two plugins", () => {
  test("that are converted in one project get a folder each, and keep it", async () => {
    const box = project({ ...plugin("one", "ONE"), ...plugin("two", "TWO") });
    for (const name of ["one", "two", "one", "two"])
      await box.hookport(`convert ${name} --to codex,afk`);
    expect(
      ["codex", "codex-two", "afk", "afk-two"].map((folder) =>
        box.read(`plugins/${folder}/hooks/guard.js`),
      ),
    ).toEqual(["ONE", "TWO", "ONE", "TWO"]);
  });

  test("are not generated over each other, unless forced", async () => {
    const box = project(manifest("true"));
    await box.hookport("generate --plugin out");
    box.put(manifest("true", [], "other"));
    expect(await box.hookport("generate --plugin out")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the plugin "t"'),
    });
    expect((await box.hookport("generate --plugin out --force")).status).toBe(0);
  });
});

posixTest.each(["opencode", "cursor", "afk"])(
  "the commands that install on %s also update",
  async (host) => {
    const box = project();
    for (const script of ["OLD", "NEW"]) {
      box.put(plugin("one", script));
      const { steps } = await box.report(`convert one --to ${host}`);
      await succeed("sh", ["-ec", steps[0].commands.join("\n")], {
        cwd: box.project,
        env: box.env,
      });
    }
    expect(
      Object.entries(box.snapshot(box.home)).flatMap(([path, text]) =>
        path.endsWith("guard.js") ? text : [],
      ),
    ).toEqual(["NEW"]);
  },
);

describe("a file that a script finds from its own place", () => {
  const files = { "lib/common.sh": "", "rules/deny.txt": "", "unused.txt": "" };

  test.each([
    ['. "$HERE/../lib/common.sh"', "lib/common.sh"],
    ['os.path.join(os.path.dirname(__file__), "..", "rules", "deny.txt")', "rules/deny.txt"],
    ["path.join(__dirname, '..', 'rules', 'deny.txt')", "rules/deny.txt"],
    ['os.path.join(os.environ["CLAUDE_PLUGIN_ROOT"], "rules", "deny.txt")', "rules/deny.txt"],
    ['cat "$CLAUDE_PLUGIN_ROOT"/rules/*', "rules/deny.txt"],
    ['Path(__file__).parent.parent / "rules" / "deny.txt"', "rules/deny.txt"],
  ])("travels: %s", async (code, needed) => {
    const hooks = claudeHooks({
      on: "PreToolUse",
      command: 'sh "${CLAUDE_PLUGIN_ROOT}/hooks/guard"',
    })[".claude/settings.json"];
    const box = project({
      ...manifest("sh hooks/guard"),
      ...files,
      "hooks/guard": code,
      "hooks/hooks.json": hooks,
    });
    await box.hookport("generate --plugin out");
    await box.hookport("convert . --from claude-code --to codex --plugin ported");
    expect(
      [`out/codex/${needed}`, `ported/codex/${needed}`, "out/codex/unused.txt"].map(box.has),
    ).toEqual([true, true, false]);
  });

  test("is not a whole folder of the project that it guards", async () => {
    const box = project({
      ...manifest("sh hooks/guard"),
      ...files,
      "hooks/guard": 'grep -r TODO "$PROJECT_ROOT/lib" "$X/hooks/other"',
      "hooks/other": "",
    });
    expect([
      (await box.report("generate --plugin out")).codes.includes("path-outside"),
      box.has("out/codex/lib"),
    ]).toEqual([false, false]);
  });

  test("is reported where a variable may or may not be that place", async () => {
    const box = project({
      ...manifest("sh hooks/guard"),
      ...files,
      "hooks/guard": '. "$TOP/lib/common.sh"',
    });
    expect([
      (await box.report("generate --plugin out")).codes.includes("path-outside"),
      box.has("out/codex/lib"),
    ]).toEqual([true, false]);
  });
});
