// After an accident or a new name, the next run leaves no twin and no orphan.

import { describe, expect, test } from "vitest";
import { hostIds } from "../../src/index.ts";
import { kill, wasKilled, withFault } from "../support/faults.js";
import { claudeHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { example, project } from "../support/project.js";
import { manifest, refusing, repository } from "../support/repository.js";

const [CLAUDE, CODEX, YAML] = [".claude/settings.json", ".codex/hooks.json", "hookport.yaml"];
const [a, b] = [refusing("a"), refusing("b", { protocol: "gemini-cli" })];

async function generated(files) {
  const box = project(files);
  await box.hookport("generate");
  return box;
}

describe("with .hookport/ deleted", () => {
  posixTest("generate writes it again, with the originals from git", async () => {
    const box = repository({}, example("team"));
    await box.hookport("init --to all");
    await box.change({});
    box.delete(".hookport");
    await box.hookport("generate");
    expect(box.changed()).toEqual([]);
  });

  posixTest("the last commit tells which entries are stale", async () => {
    const box = repository();
    await box.change(manifest(hostIds, [a, b]));
    box.delete(".hookport");
    const edited = manifest(hostIds, [{ ...a, run: "./new" }], "renamed");
    box.put(edited);
    await box.hookport("generate");
    expect(box.files()).toEqual((await generated(edited)).snapshot());
  });

  function withoutGit(box) {
    const files = Object.entries(box.snapshot()).filter(([path]) => !path.startsWith(".hookport/"));
    return project(Object.fromEntries(files));
  }

  test("without git, the entries stay as they are", async () => {
    const whole = await generated(manifest(hostIds, [a]));
    const box = withoutGit(whole);
    await box.hookport("generate");
    expect(box.snapshot()).toEqual(whole.snapshot());
  });

  test("without git, a plain entry of an edited hook stays, and is named", async () => {
    const box = withoutGit(await generated(manifest(["claude-code", "codex"], [a])));
    box.put(manifest(["claude-code", "codex"], [{ ...a, run: "./new" }]));
    const { findings } = await box.report("generate");
    expect(findings.filter(({ code }) => code === "not-in-manifest")).toMatchObject([
      { severity: "warning", source: { file: CLAUDE } },
    ]);
    expect([CLAUDE, CODEX].map((path) => box.json(path).hooks.PreToolUse.length)).toEqual([2, 1]);
  });

  test("without git, entries under another name are named, and can be removed", async () => {
    const box = withoutGit(await generated(manifest(["codex"], [a])));
    const renamed = manifest(["codex"], [a], "renamed");
    box.put(renamed);
    const { status, findings } = await box.report("generate");
    expect([status, findings[0].help]).toEqual([
      1,
      expect.stringContaining("remove --owner team --to codex"),
    ]);
    await box.hookport("remove --owner team --to codex");
    expect(box.snapshot()).toEqual((await generated(renamed)).snapshot());
  });

  test("without git, a host that a convert leaves without hooks is an error", async () => {
    const whole = project(claudeHooks({ on: "PreToolUse", command: "exit 2" }));
    await whole.hookport("convert --to codex,gemini-cli");
    const box = withoutGit(whole);
    expect((await box.report("convert --from claude-code --to codex")).findings[0]).toMatchObject({
      code: "bridge-data-missing",
      host: "gemini-cli",
    });
    expect((await box.report("lint")).status).toBe(1);
  });
});

describe("after a kill at each write", () => {
  const targets = ["claude-code", "codex", "gemini-cli"];
  const version = (word, name) =>
    manifest(
      targets,
      [
        { ...refusing(word), name: "guard" },
        { name: word, on: word === "old" ? "stop" : "prompt", run: word },
      ],
      name,
    );
  const lines = (box) =>
    Object.entries(box.snapshot())
      // What write-file-atomic was about to rename.
      .filter(([path]) => !/\.\d+$/.test(path))
      .map(([path, text]) => [path, text.split(/,?\n/).sort()])
      .sort();

  test.each([
    ["a first run", undefined, "generate"],
    ["an update", version("old"), "generate"],
    ["a new name", version("old", "former"), "generate"],
    ["a removal", version("old"), "remove"],
  ])("of %s, the next run completes, even with a further edit", async (_, first, command) => {
    const wanted = lines(await generated(version("last")));
    let nth = 1;
    for (; ; nth++) {
      const box = first ? await generated(first) : project();
      box.put(version("new"));
      if (!wasKilled(await withFault(box, ["renameSync", "rmSync"], nth, kill, [command]))) break;
      box.put(version("last"));
      expect([nth, (await box.hookport("generate")).status, lines(box)]).toEqual([nth, 0, wanted]);
    }
    expect(nth).toBeGreaterThan(5);
  });
});

describe("a new name in the manifest", () => {
  test.each(["other", "Team"])(
    "%s takes the old entries' places, and the originals",
    async (name) => {
      const box = example("team");
      const before = box.snapshot();
      for (const line of ["init --to all --owner team", "generate"]) await box.hookport(line);
      box.put({ [YAML]: box.read(YAML).replace("name: team\n", `name: ${name}\n`) });
      const fresh = example("team", { [YAML]: box.read(YAML) });
      for (const each of [box, fresh]) await each.hookport("generate");
      expect(box.snapshot()).toEqual(fresh.snapshot());
      await box.hookport("remove");
      expect(box.snapshot()).toEqual({ ...before, [YAML]: box.read(YAML) });
    },
  );

  test("reaches the hosts that --to leaves out", async () => {
    const box = await generated(manifest(hostIds, [a]));
    box.put(manifest(hostIds, [a], "other"));
    await box.hookport("generate --to codex");
    expect(JSON.stringify(box.snapshot())).not.toContain("team.hooks.json");
    expect((await box.hookport("test --shell a --expect block")).status).toBe(0);
  });

  test("leaves what was generated with --owner", async () => {
    const box = project(manifest(["codex"], [a]));
    for (const line of ["generate --owner second", "generate"]) await box.hookport(line);
    expect(box.json(CODEX).hooks.PreToolUse).toHaveLength(2);
  });
});

test("a user's own hook that names hookport's files is not taken for ours", async () => {
  const command = "grep -qE '.hookport/bridge.cjs|.hookport/team.hooks.json' && exit 2; true";
  const own = claudeHooks({ on: "PreToolUse", command });
  const box = await generated({ ...own, ...manifest(["claude-code"], [b]) });
  await box.hookport("remove");
  expect(box.snapshot()).toEqual({ ...project(own).snapshot(), [YAML]: box.read(YAML) });
});

test("owners whose names differ only in their marks keep apart", async () => {
  const box = project(manifest(["codex"], [a]));
  for (const owner of ["a.b", "a-b", "a.b"]) await box.hookport(`generate --owner ${owner}`);
  expect(new Set(box.read(CODEX).match(/[\w-]+\.hooks\.json/g)).size).toBe(2);
});

describe("where all entries are native", () => {
  const native = (run) => manifest(["claude-code"], [{ ...a, run }]);
  const commands = (box) => box.read(CLAUDE).match(/\.\/[^\\]+/g);

  async function committed() {
    const box = repository();
    await box.change(native("./guard.sh"));
    return box;
  }

  posixTest("a deleted .hookport/ comes back from git too", async () => {
    const box = await committed();
    box.delete(".hookport");
    await box.change(native("./other.sh"));
    expect(commands(box)).toEqual(["./other.sh"]);
  });

  posixTest("an entry as git has it is no hand edit", async () => {
    const box = await committed();
    box.put(native("./other.sh"));
    await box.hookport("generate");
    box.git("checkout", CLAUDE);
    expect([(await box.hookport("generate")).status, commands(box)]).toEqual([0, ["./other.sh"]]);
  });

  posixTest(
    "--force replaces an entry whose arguments were edited, and names one that it cannot know",
    async () => {
      const box = await committed();
      box.put({ [CLAUDE]: box.read(CLAUDE).replace("guard.sh", "guard.sh --lax") });
      expect((await box.report("generate")).withheld).toBe("hand-edit");
      await box.hookport("generate --force");
      expect(commands(box)).toEqual(["./guard.sh"]);
      box.put({ [CLAUDE]: box.read(CLAUDE).replace("guard.sh", "mine.sh") });
      expect((await box.report("generate --force")).codes).toContain("not-in-manifest");
    },
  );
});

describe.each(["codex", "gemini-cli", "copilot-cli", "cursor"])("on %s, lint names", (host) => {
  async function lintAfter(edit) {
    const box = project(manifest([host], [a, { name: "done", on: "stop", run: "true" }]));
    const { files } = await box.report("generate");
    const { path } = files.find((file) => !file.path.startsWith(".hookport/"));
    expect((await box.report("lint")).codes).not.toContain("entry-missing");
    const file = box.json(path);
    const guards = Object.keys(file.hooks).find((key) => /^(pre|before)/i.test(key));
    edit(file.hooks[guards]);
    box.put({ [path]: file });
    return (await box.report("lint")).codes;
  }

  test("a guard's entry that is gone while others stay", async () => {
    expect(await lintAfter((entries) => entries.shift())).toContain("entry-missing");
  });

  test("a guard's entry that sees other calls", async () => {
    const narrow = ([entry]) => Object.assign(entry, { matcher: "Other" });
    expect(await lintAfter(narrow)).toContain("entry-missing");
  });
});

posixTest("lint names a host whose file is gone", async () => {
  const box = repository();
  await box.change(manifest(["claude-code", "codex"], [a]));
  box.delete(CODEX);
  expect((await box.report("lint")).findings).toMatchObject([
    { code: "entry-missing", host: "codex" },
  ]);
});

posixTest.each([
  ["in the user's scope", "generate --scope user", YAML],
  ["together with the manifest's own", "generate", "hookport.yml"],
])("a new name %s is a finding", async (_, line, path) => {
  const box = repository();
  await box.change(manifest(["codex"], [a]), line);
  box.delete(YAML);
  box.put({ [path]: manifest(["codex"], [a], "renamed")[YAML] });
  expect((await box.report(line)).findings[0]).toMatchObject({
    code: "other-owner",
    help: expect.stringContaining("--owner team"),
  });
});
