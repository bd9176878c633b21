// Taking a repository's hooks into hookport.yaml, and leaving again.

import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { gather } from "../../src/index.ts";
import { asTexts } from "../support/bridge.js";
import { claudeHooks, codexHooks, geminiHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { example, project } from "../support/project.js";
import { manifest, refusing, repository, within } from "../support/repository.js";

const [CLAUDE, CODEX, YAML] = [".claude/settings.json", ".codex/hooks.json", "hookport.yaml"];
const logger = (word) => `#!/bin/sh\necho ${word} "$@" >> "$(dirname "$0")/runs.log"\n`;
const scripts = { "guard.sh": logger("guard"), "other.sh": logger("other") };
const onBash = (command, fields) => ({ on: "PreToolUse", matcher: "Bash", command, ...fields });
const cursorHooks = (hooks) => ({ ".cursor/hooks.json": { version: 1, hooks } });

/** What one shell call runs on each host, after init and generate. */
async function adopted(files, targets) {
  const box = repository({ ...scripts, ...files });
  const report = await box.report(`init --to ${targets}`);
  await box.hookport("generate");
  const runs = {};
  for (const host of targets) {
    box.put({ "runs.log": "" });
    await box.hookport(`test --to ${host} --shell ls`);
    runs[host] = box.read("runs.log").match(/.+/g)?.sort();
  }
  return { box, report, runs, hooks: parse(box.read(YAML)).hooks };
}

describe("a script that was ported by hand", () => {
  posixTest("is one hook, and each host runs its own version once", async () => {
    const files = {
      ...claudeHooks(
        onBash('"$CLAUDE_PROJECT_DIR"/guard.sh --claude', { timeout: 9, statusMessage: "…" }),
      ),
      ...codexHooks(onBash('sh "$(git rev-parse --show-toplevel)/guard.sh" --codex')),
      ...geminiHooks({ on: "BeforeTool", command: "./guard.sh --gemini", env: { A: "1" } }),
      ...cursorHooks({ beforeShellExecution: [{ command: "./guard.sh" }] }),
      ".agents/hooks.json": {
        mine: { PreToolUse: [{ matcher: "run_command", hooks: [{ command: "../guard.sh -a" }] }] },
      },
    };
    const targets = ["claude-code", "codex", "gemini-cli", "cursor", "antigravity", "opencode"];
    const { box, runs, hooks, report } = await adopted(files, targets);
    expect([hooks.map(({ name }) => name), report.codes]).toEqual([["guard"], []]);
    expect(Object.values(runs).flat()).toEqual(
      ["--claude", "--codex", "--gemini", "", "-a", "--claude"].map((flag) =>
        `guard ${flag}`.trim(),
      ),
    );
    // Claude Code's entry now steps aside on Cursor.
    expect(box.changed().filter((path) => path in files)).toEqual([CLAUDE]);
  });

  posixTest(
    "does not run twice where one host's entry does the work of two on another",
    async () => {
      const { runs } = await adopted(
        {
          ...claudeHooks(
            { ...onBash("./guard.sh write"), matcher: "Write" },
            onBash("./guard.sh shell"),
          ),
          ...cursorHooks({ preToolUse: [{ command: "./guard.sh any" }] }),
        },
        ["claude-code", "cursor", "codex"],
      );
      expect(runs).toEqual({
        "claude-code": ["guard shell"],
        cursor: ["guard any"],
        codex: ["guard shell"],
      });
    },
  );

  posixTest("is known behind a cd to the root", async () => {
    const { hooks } = await adopted(
      {
        ...claudeHooks(onBash('"$CLAUDE_PROJECT_DIR"/guard.sh')),
        ...codexHooks(onBash('cd "$(git rev-parse --show-toplevel)" && sh guard.sh')),
      },
      ["claude-code", "codex"],
    );
    expect(hooks).toHaveLength(1);
  });

  posixTest("leaves another script of the same host free to go everywhere", async () => {
    const { runs, report } = await adopted(
      {
        ...claudeHooks(onBash("./guard.sh"), onBash("./other.sh")),
        ...codexHooks(onBash("./guard.sh -c")),
      },
      ["claude-code", "codex"],
    );
    expect([runs.codex, report.codes]).toEqual([["guard -c", "other"], []]);
  });
});

describe("different scripts", () => {
  posixTest("for one event and tool stay on their hosts, and a new host gets one", async () => {
    const { runs, report } = await adopted(
      {
        ...claudeHooks(onBash("./guard.sh")),
        ...cursorHooks({ beforeShellExecution: [{ command: "./other.sh" }] }),
      },
      ["claude-code", "cursor", "codex"],
    );
    expect(runs).toEqual({ "claude-code": ["guard"], cursor: ["other"], codex: ["guard"] });
    expect(report.findings).toMatchObject([{ code: "hosts-differ", hooks: ["other"] }]);
  });

  posixTest("for different tools go everywhere", async () => {
    const { runs, report } = await adopted(
      {
        ...claudeHooks({ ...onBash("./guard.sh"), matcher: "Write" }),
        ...codexHooks(onBash("./other.sh")),
      },
      ["claude-code", "codex"],
    );
    expect([runs, report.codes]).toEqual([{ "claude-code": ["other"], codex: ["other"] }, []]);
  });
});

describe("a hook's name", () => {
  function namesOf(...hooks) {
    const [[path, text]] = Object.entries(asTexts(claudeHooks(...hooks)));
    return parse(gather({ sources: [{ path, text }], name: "t" }).text).hooks.map(
      ({ name }) => name,
    );
  }

  test.each([
    ["jq -r .tool_input.file_path | xargs npx prettier --write", "prettier"],
    ["cd web && npm run lint", "npm-lint"],
    ["go vet ./...", "go-vet"],
    ["go run ./cmd/tracker/main.go hooks", "tracker"],
    ['sh "$ROOT/hooks/run-node.sh" "$ROOT/hooks/check-scope.mjs"', "check-scope"],
    ["npx no-skip@1.1.2", "no-skip"],
    ["jq -r .tool_input.command >> ~/commands.txt", "log-commands"],
    ["grep -q 'drop table' && { echo no >&2; exit 2; }", "block-drop-table"],
    ["# Keep the lockfile fresh\n[ -f a ] && npm install", "keep-lockfile-fresh"],
    ['node -e "process.exit(0)"', "inline-stop"],
  ])("says what %s does", (command, name) => {
    expect(namesOf({ on: "Stop", command })).toEqual([name]);
  });

  test("says what sets it apart from its namesakes", () => {
    expect(
      namesOf(
        { on: "Stop", command: "./stop.sh lint" },
        { on: "Stop", command: "./stop.sh test" },
        { on: "PreToolUse", matcher: "Bash", command: "./guard.sh" },
        { on: "PreToolUse", matcher: "Read", command: "./guard.sh" },
      ),
    ).toEqual(["stop-lint", "stop-test", "guard-bash", "guard-read"]);
  });
});

describe("a hook that is added by hand", () => {
  const added = { matcher: "Bash", hooks: [{ type: "command", command: "./other.sh" }] };
  const tests = "\n# Run in CI\ntests:\n  - { shell: a,   expect: block } # the first\n";

  async function withAddition(text, group = added) {
    const box = repository(scripts);
    await box.change({ [YAML]: text });
    const { hooks = {} } = box.has(CODEX) ? box.json(CODEX) : {};
    box.put({ [CODEX]: { hooks: { PreToolUse: [...(hooks.PreToolUse ?? []), group] } } });
    return box;
  }
  const usual = `# Our hooks\n${manifest(["claude-code", "codex"], [refusing("a")])[YAML]}`;
  const warnings = async (box) =>
    (await box.report("lint")).findings.filter(({ code }) => code === "not-in-manifest");

  posixTest(
    "is a lint warning until init --merge takes it in, and the rest of the YAML stays",
    async () => {
      const box = await withAddition(usual + tests);
      const before = box.read(CODEX);
      expect(await warnings(box)).toMatchObject([
        { severity: "warning", hooks: ["other"], source: { file: CODEX } },
      ]);
      for (const line of ["init --merge", "init --merge", "generate", "init --merge"])
        expect((await box.hookport(line)).status).toBe(0);
      const hook =
        "\n  - name: other\n    on: before-tool\n    tools: [shell]\n    run: ./other.sh\n    protocol: codex\n    cwd: null\n";
      expect([box.read(YAML), box.read(CODEX), await warnings(box)]).toEqual([
        usual + hook + tests,
        before,
        [],
      ]);
      await box.hookport("test --to claude-code --shell ls");
      expect(box.read("runs.log")).toBe("other\n");
    },
  );

  test.each([
    [
      "defaults",
      usual.replace(
        "hooks:\n",
        "defaults: { timeout: 3, background: true, env: { A: b } }\nhooks:\n",
      ),
    ],
    ["CRLF", usual.replaceAll("\n", "\r\n")],
    ["no last line end", usual.trimEnd()],
    ["a list that is not indented", usual.replace(/^ {2}/gm, "")],
    ["a comment after its last hook", `${usual}  # Our hooks end here\n`],
    ["an empty list", usual.replace(/hooks:\n.*/s, "hooks: []\n")],
    ["only comments in its list", usual.replace(/hooks:\n.*/s, "hooks:\n  # Our hooks go here\n")],
    [
      "a list in brackets",
      usual.replace(/hooks:\n.*/s, "hooks: [{ name: other, on: stop, run: x }]\n"),
    ],
  ])("is merged as it is into a manifest with %s", async (_, text) => {
    const box = project({ ...scripts, [YAML]: text, [CODEX]: { hooks: { PreToolUse: [added] } } });
    for (const line of ["init --merge", "generate"])
      expect((await box.hookport(line)).status).toBe(0);
    expect(box.read(YAML).match(/# Our.*/g)).toEqual(text.match(/# Our.*/g));
    expect(parse(box.read(YAML)).hooks.at(-1).run).toBe("./other.sh");
    expect(
      box.json(CODEX).hooks.PreToolUse.filter((group) => !JSON.stringify(group).includes("bridge")),
    ).toEqual([added]);
  });

  test("is merged into hookport.json", async () => {
    const json = { version: 1, name: "t", targets: ["codex"], hooks: [refusing("a")] };
    const box = project({ "hookport.json": json, [CODEX]: { hooks: { PreToolUse: [added] } } });
    await box.hookport("init --merge");
    expect(box.json("hookport.json")).toMatchObject({
      ...json,
      hooks: [refusing("a"), { name: "other" }],
    });
  });

  posixTest("stays on its host if the manifest runs that script already", async () => {
    const box = await withAddition(
      manifest(["claude-code", "codex"], [refusing("a", { run: "./other.sh -a" })])[YAML],
    );
    expect((await box.report("init --merge")).codes).toEqual(["hosts-differ"]);
    expect(parse(box.read(YAML)).hooks[1].only).toEqual(["codex"]);
  });

  posixTest("stays if the merge is given up", async () => {
    const box = await withAddition(usual);
    box.commit();
    await box.hookport("init --merge");
    box.git("checkout", ".");
    expect(await warnings(box)).toHaveLength(1);
    await box.hookport("generate");
    expect(box.changed()).toEqual([]);
  });

  posixTest("is named if it is merged, and then deleted from the manifest", async () => {
    const box = await withAddition(usual);
    await box.hookport("init --merge");
    box.put({ [YAML]: `${usual}  - { name: gate, on: stop, run: x }\n` });
    expect((await box.report("generate")).findings[0]).toMatchObject({
      code: "entry-removed",
      severity: "warning",
    });
  });

  posixTest("is not joined with another host's if it doubles a hook of the manifest", async () => {
    const box = await withAddition(
      manifest(["claude-code", "codex"], [refusing("a", { run: "./other.sh -a" })])[YAML],
    );
    const { PreToolUse } = box.json(CLAUDE).hooks;
    box.put({
      [CLAUDE]: { hooks: { PreToolUse: [...PreToolUse, { ...added, matcher: "Write" }] } },
    });
    expect((await box.report("init --merge")).codes).toEqual(["hosts-differ"]);
    expect(parse(box.read(YAML)).hooks.map(({ only }) => only)).toEqual([
      undefined,
      undefined,
      ["codex"],
    ]);
  });

  posixTest("draws no warning if another tool manages it", async () => {
    expect(await warnings(await withAddition(usual, { ...added, _managedBy: "x" }))).toEqual([]);
  });
});

describe("leaving", () => {
  posixTest("with --keep, today's hooks stay on that host as plain entries", async () => {
    const box = repository({}, example("team"));
    const before = box.files();
    await box.hookport("init --to all");
    await box.change({});
    await box.change({ [YAML]: box.read(YAML).replace("shell-guard.cjs", "today.cjs") });
    expect((await box.hookport("remove --keep claude-code")).status).toBe(0);
    const { [YAML]: _, [CLAUDE]: kept, ...rest } = box.files();
    expect({ ...rest, [CLAUDE]: JSON.parse(kept) }).toEqual({
      ...before,
      [CLAUDE]: JSON.parse(before[CLAUDE].replace("shell-guard.cjs", "today.cjs")),
    });
  });

  posixTest("a kept guard still starts in the root", async () => {
    const box = repository(scripts);
    await box.change(manifest(["claude-code", "cursor"], [refusing("a", { run: "./guard.sh" })]));
    await box.hookport("remove --keep claude-code");
    expect(box.json(CLAUDE).hooks.PreToolUse[0].hooks[0].command).toMatch(
      /cd "\$CLAUDE_PROJECT_DIR";.*\n\.\/guard\.sh\n/,
    );
  });

  posixTest("a kept script of another protocol is said to need porting", async () => {
    const box = repository();
    await box.change(manifest(["claude-code", "gemini-cli"], [refusing("a")]));
    expect((await box.report("remove --keep gemini-cli")).codes).toContain("port-by-hand");
    expect(Object.keys(box.files()).sort()).toEqual([".gemini/settings.json", YAML]);
    expect(box.read(".gemini/settings.json")).not.toContain("hookport");
  });

  posixTest.each(["opencode", "cursor"])(
    "--keep %s is refused, as nothing could stay",
    async (host) => {
      const box = repository();
      await box.change(manifest(["claude-code", "opencode"], [refusing("a")]));
      expect([(await box.hookport(`remove --keep ${host}`)).status, box.changed()]).toEqual([
        2,
        [],
      ]);
    },
  );

  posixTest("in a clone with CRLF, the originals come back as they were laid out", async () => {
    const box = repository({}, example("team"));
    const before = box.read(CLAUDE);
    await box.hookport("init --to claude-code,codex");
    await box.change({});
    box.git("clone", "-qc", "core.autocrlf=true", ".", "../clone");
    const clone = within(box, "../clone");
    await clone.hookport("remove");
    expect(clone.read(CLAUDE)).toBe(before.replaceAll("\n", "\r\n"));
  });

  posixTest("plain remove puts back what an earlier convert had written", async () => {
    const box = repository({}, example("team"));
    await box.change({}, "convert --to all");
    for (const line of ["init --to all", "generate"]) await box.hookport(line);
    expect(box.has(".hookport/claude-settings.hooks.json")).toBe(false);
    box.put({ [YAML]: box.read(YAML).replace("shell-guard.cjs", "today.cjs") });
    for (const line of ["generate", "remove"]) await box.hookport(line);
    expect(box.changed()).toEqual([YAML]);
  });
});
