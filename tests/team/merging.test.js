// Branches, merged by git itself.

import { describe, expect } from "vitest";
import { hostIds } from "../../src/index.ts";
import { claudeHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { manifest, refusing, repository } from "../support/repository.js";

const [CLAUDE, YAML] = [".claude/settings.json", "hookport.yaml"];
const ACCEPT = "--accept event-unmapped,unverified";
const [a, b] = [refusing("a"), refusing("b")];
const start = (name) => ({ name, on: "session-start", run: `echo ${name}` });
const team = (...hooks) => manifest(hostIds, hooks);

/**
 * Two branches, each with its change generated. `main` is checked out, and the other is `theirs`.
 */
async function diverged(base, ours, theirs, line) {
  const box = repository({ [CLAUDE]: { permissions: { allow: ["Read"] } } });
  await box.change(base, line);
  box.git("switch", "-qc", "theirs");
  await box.change(theirs, line);
  box.git("switch", "-q", "main");
  await box.change(ours, line);
  return box;
}

const conflicts = (box) => box.git("diff", "--name-only", "--diff-filter=U").match(/.+/g) ?? [];

/** The files are what a project with no history would get from the same manifest. */
async function expectAsFresh(box) {
  const { status, withheld } = await box.report("generate");
  expect([status < 2, withheld]).toEqual([true, undefined]);
  const { files } = await box.report("generate --check");
  expect(files.filter(({ change }) => change !== "unchanged")).toEqual([]);
  const fresh = repository({
    [CLAUDE]: { permissions: { allow: ["Read"] } },
    [YAML]: box.read(YAML),
  });
  await fresh.hookport("generate");
  const lines = (files) =>
    Object.entries(files)
      .map(([path, text]) => [path, text.split(/,?\n/).sort()])
      .sort();
  expect(lines(box.files())).toEqual(lines(fresh.files()));
}

describe("branches that edit different hooks merge without a conflict", () => {
  const [c, d] = [start("c"), start("d")];
  posixTest.each([
    ["commands", [{ ...a, run: "./a" }, b, c, d], [a, { ...b, run: "./b" }, c, d]],
    ["timeouts", [{ ...a, timeout: 5 }, b, c, d], [a, { ...b, timeout: 90 }, c, d]],
    ["tools and a command", [{ ...a, tools: ["write"] }, b, c, d], [a, { ...b, run: "./b" }, c, d]],
    ["a deletion and a command", [b, c, d], [a, b, c, { ...d, run: "./d" }]],
    ["an addition and a command", [a, refusing("new"), b, c, d], [a, b, { ...c, run: "./c" }, d]],
  ])("%s", async (_, ours, theirs) => {
    const box = await diverged(team(a, b, c, d), team(...ours), team(...theirs));
    box.git("merge", "-q", "theirs");
    expect((await box.hookport(`generate --check ${ACCEPT}`)).status).toBe(0);
  });

  posixTest("that were taken over from one group", async () => {
    const hooks = ["./a", "./b"].map((command) => ({ type: "command", command }));
    const box = repository({
      [CLAUDE]: { hooks: { PreToolUse: [{ matcher: "Edit|Write", hooks }] } },
    });
    await box.hookport("init --to claude-code,codex");
    await box.change({});
    const text = box.read(YAML);
    box.git("switch", "-qc", "theirs");
    await box.change({ [YAML]: text.replace("./a", "./x") });
    box.git("switch", "-q", "main");
    await box.change({ [YAML]: text.replace("./b", "./y") });
    box.git("merge", "-q", "theirs");
    expect((await box.hookport("generate --check")).status).toBe(0);
  });

  posixTest("after convert", async () => {
    const hooks = (...commands) =>
      claudeHooks(...commands.map((command) => ({ on: "PreToolUse", command })));
    const line = "convert --from claude-code --to codex,gemini-cli,opencode";
    const box = await diverged(hooks("./a", "./b"), hooks("./c", "./b"), hooks("./a", "./d"), line);
    box.git("merge", "-q", "theirs");
    expect((await box.hookport(`${line} --check`)).status).toBe(0);
  });
});

describe("generate mends", () => {
  const stop = { name: "gate", on: "stop", run: "true" };
  const fetching = refusing("c", { tools: ["fetch", "mcp:db/*"] });
  const cases = [
    [
      "the same hook edited twice",
      [{ ...a, run: "./x" }, b],
      [{ ...a, run: "./y" }, b],
      [{ ...a, run: "./z" }, b],
    ],
    ["a hook added on each side", [a, b, stop], [a, b, fetching], [a, b, stop, fetching]],
    ["new events on each side", [a, b, stop], [a, b, start("c")], [a, b, stop, start("c")]],
    [
      "matchers that both sides widen",
      [{ ...a, tools: ["agent"] }, b],
      [a, { ...b, tools: ["mcp:db/*"] }],
      [
        { ...a, tools: ["agent"] },
        { ...b, tools: ["mcp:db/*"] },
      ],
    ],
    [
      "an edit against a deletion",
      [{ ...a, run: "./x" }, stop],
      [start("c")],
      [{ ...a, run: "./x" }],
    ],
  ];
  const operations = {
    merge: (box) => box.tryGit("merge", "theirs"),
    "merge with the base shown": (box) =>
      box.tryGit("-c", "merge.conflictStyle=diff3", "merge", "theirs"),
    rebase: (box) => box.tryGit("rebase", "theirs"),
  };

  describe.each(cases)("%s", (_, ours, theirs, both) => {
    posixTest.each(Object.entries(operations))("in a %s", async (_name, operate) => {
      const box = await diverged(team(a, b), team(...ours), team(...theirs));
      operate(box);
      expect(conflicts(box).filter((path) => path !== YAML)).not.toEqual([]);
      box.put(team(...both));
      await expectAsFresh(box);
    });

    posixTest.each(["--ours", "--theirs"])(
      "after the conflicts were settled with %s",
      async (side) => {
        const box = await diverged(team(a, b), team(...ours), team(...theirs));
        box.tryGit("merge", "theirs");
        for (const path of conflicts(box)) box.tryGit("checkout", side, path);
        box.put(team(...both));
        await expectAsFresh(box);
      },
    );
  });

  posixTest("entries that a clean merge has left out of step", async () => {
    const [c, d] = [start("c"), start("d")];
    const box = await diverged(team(a, c, d, b), team(c, d, b), team(a, c, d));
    box.tryGit("merge", "theirs");
    box.put(team(c, d));
    await expectAsFresh(box);
  });

  posixTest("both branches adopting hookport, and the originals of both come back", async () => {
    const box = repository(
      claudeHooks({ on: "Stop", command: "one" }, { on: "PreToolUse", command: "two" }),
    );
    const before = box.json(CLAUDE);
    const one = { name: "one", on: "stop", run: "one", cwd: null };
    const two = { name: "two", on: "before-tool", run: "two", cwd: null };
    const targets = ["claude-code", "codex"];
    box.git("switch", "-qc", "theirs");
    await box.change(manifest(targets, [one]));
    box.git("switch", "-q", "main");
    await box.change(manifest(targets, [two]));
    box.tryGit("merge", "theirs");
    expect(conflicts(box)).toContain(".hookport/team.originals.json");
    box.put(manifest(targets, [one, two]));
    expect((await box.hookport("generate")).status).toBe(0);
    await box.hookport("remove");
    expect([Object.keys(box.files()).sort(), box.json(CLAUDE)]).toEqual([[CLAUDE, YAML], before]);
  });

  posixTest("a runtime that differs on both sides, which stays whole meanwhile", async () => {
    const box = await diverged(team(a), {}, {});
    for (const branch of ["theirs", "main"]) {
      box.git("switch", "-q", branch);
      box.put({ ".hookport/bridge.cjs": `${box.read(".hookport/bridge.cjs")}// ${branch}\n` });
      box.commit();
    }
    box.tryGit("merge", "theirs");
    expect([conflicts(box), box.read(".hookport/bridge.cjs").includes("\n<<<<<<<")]).toEqual([
      [".hookport/bridge.cjs"],
      false,
    ]);
    await expectAsFresh(box);
  });
});

posixTest("while the data is in conflict, our side's guards run and other calls pass", async () => {
  const edited = (word) => manifest(["codex"], [{ ...refusing(word), name: "guard" }]);
  const box = await diverged(edited("base"), edited("mine"), edited("yours"));
  box.tryGit("merge", "theirs");
  box.put(edited("mine"));
  const verdict = async (word) =>
    (await box.report(`test --to codex --shell ${word}`)).tests[0].results[0].verdict;
  expect([await verdict("mine"), await verdict("yours")]).toEqual(["block", "allow"]);
});

describe("a conflict in the user's own text is named and left", () => {
  async function expectNamed(box, path, text) {
    const before = box.files();
    const { status, error } = await box.report("generate");
    const lines = box.read(path).split("\n");
    expect([status, error.message, error.source.file, box.files()]).toEqual([
      2,
      expect.stringContaining("merge conflict"),
      path,
      before,
    ]);
    expect(lines.slice(error.source.line - 1, error.source.line + 1).join("\n")).toMatch(text);
  }

  posixTest("in the manifest", async () => {
    const box = await diverged(team(a), team({ ...a, run: "./x" }), team({ ...a, run: "./y" }));
    box.tryGit("merge", "theirs");
    await expectNamed(box, YAML, /^<{7}.*\n.*\.\/x/);
  });

  posixTest("in a host's file, below a conflict in our entries", async () => {
    const box = await diverged(team(a), team({ ...a, run: "./x" }), team({ ...a, run: "./y" }));
    for (const branch of ["theirs", "main"]) {
      box.git("switch", "-q", branch);
      box.put({ [CLAUDE]: { ...box.json(CLAUDE), model: branch } });
      box.commit();
    }
    box.tryGit("merge", "theirs");
    box.put(team({ ...a, run: "./x" }));
    await expectNamed(box, CLAUDE, /^<{7}.*\n.*"model"/);

    box.put({
      [CLAUDE]: box.read(CLAUDE).replace(/<{7}.*\n(.*"model".*\n)={7}\n.*\n>{7}.*\n/, "$1"),
    });
    await box.hookport("generate");
    expect(box.json(CLAUDE)).toMatchObject({ model: "main", hooks: { PreToolUse: [{}] } });
  });
});

posixTest("a hand edit still stops the write once it is committed", async () => {
  const box = repository();
  await box.change(team(a));
  box.put({ ".codex/hooks.json": box.read(".codex/hooks.json").replace("610", "20") });
  box.commit();
  expect((await box.report("generate")).withheld).toBe("hand-edit");
});

posixTest("a hand edit that is written over during a merge is named", async () => {
  const guard = refusing("a", { run: "./guard.sh" });
  const base = { ...team(guard), "guard.sh": "#!/bin/sh\nexit 2\n" };
  const box = await diverged(base, team(guard, start("one")), { "notes.txt": "" });
  box.git("merge", "--no-commit", "theirs");
  expect((await box.report("generate")).codes).not.toContain("entry-removed");
  box.put({ [CLAUDE]: box.read(CLAUDE).replace("guard.sh", "guard.sh --strict") });
  expect((await box.report("generate")).findings).toContainEqual(
    expect.objectContaining({ code: "entry-removed", severity: "warning", host: "claude-code" }),
  );
  expect(box.read(CLAUDE)).not.toContain("--strict");
});

describe("another owner's entry that a merge has lost", () => {
  async function merged() {
    const targets = ["claude-code", "codex"];
    const box = repository();
    await box.change(manifest(targets, [a]));
    box.git("switch", "-qc", "theirs");
    await box.change(
      { "second.yaml": manifest(targets, [b], "second")[YAML] },
      "generate second.yaml",
    );
    box.git("switch", "-q", "main");
    await box.change(manifest(targets, [a, refusing("c")]));
    box.tryGit("merge", "theirs");
    box.git("checkout", "--ours", CLAUDE);
    return box;
  }

  posixTest("is put back by generate", async () => {
    const box = await merged();
    await box.hookport("generate");
    expect(
      (await box.hookport("test --to claude-code,codex --shell b --expect block")).status,
    ).toBe(0);
    expect(box.read(CLAUDE)).toContain("grep -q b");
  });

  posixTest("is named once the merge is committed", async () => {
    const box = await merged();
    box.commit();
    for (const line of ["generate", "lint"])
      expect((await box.report(line)).codes).toContain("entry-missing");
  });
});

posixTest("an empty list of the user's is their text too", async () => {
  const adopting = manifest(["gemini-cli"], [a]);
  const theirs = { ...adopting, ".gemini/settings.json": { mcp: { allowed: [] } } };
  const box = await diverged(manifest([], []), adopting, theirs);
  box.tryGit("merge", "theirs");
  expect((await box.report("generate")).error.message).toContain("merge conflict");
});
