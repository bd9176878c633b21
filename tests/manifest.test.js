// hookport.yaml, and init, generate and remove.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { generate } from "../src/index.ts";
import { claudeHooks, codexHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { checkout } from "./support/process.js";
import { example, project } from "./support/project.js";
import { put } from "./support/scratch.js";

const [YAML, CLAUDE, CODEX] = ["hookport.yaml", ".claude/settings.json", ".codex/hooks.json"];
const head = "version: 1\nname: team\ntargets: [claude-code, codex]\nhooks:\n";
const guard = "  - name: guard\n    on: before-tool\n    tools: [shell]\n    run: ./guard.sh\n";
const odd =
  '{"model":"m",\r\n\t"hooks" : {"Stop":[ {"hooks":[ {"type":"command","command":"gate"},\r\n{"type":"command",  "command":"log"} ]} ]}   }';

describe("the file", () => {
  test.each([
    [`${guard}    timout: 5`, 9, /no key "timout".*Did you mean "timeout"/],
    ["  - name: a\n    on: stop\n    command: x", 7, /Did you mean "run"/],
    [guard.replace("shell", "shel"), 7, /Did you mean "shell"/],
    [guard.replace("before-tool", "befor-tool"), 6, /Did you mean "before-tool"/],
    [`${guard}    timeout: soon`, 9, /must be a number/],
    [guard.replace("before-tool", "stop"), 7, /"tools" selects nothing on stop/],
    [
      `${guard.replace("tools: [shell]", "matcher: Bash")}    protocol: codex\n    if: Bash(x *)`,
      10,
      /syntax of different hosts/,
    ],
    [`${guard}    overrides:\n      codx: {timeout: 1}`, 10, /Did you mean "codex"/],
    [
      `${guard.replace("before-tool", "beforeReadFile")}    protocol: cursor`,
      7,
      /only of some tools/,
    ],
    [guard + guard, 9, /Another hook is called/],
    ["  - name: a\n    on: stop", 5, /nothing to run/],
    ["  - name: [", 5, /not valid YAML/],
  ])("%j is refused at its line", (hooks, line, message) => {
    const error = (() => {
      try {
        return generate({ manifest: { path: YAML, text: head + hooks } });
      } catch (thrown) {
        return thrown;
      }
    })();
    expect([error.source?.line, `${error.message} ${error.help}`]).toEqual([
      line,
      expect.stringMatching(message),
    ]);
  });

  test("the JSON Schema accepts the example and rejects a misspelling", () => {
    const validate = new Ajv({ strict: false }).compile(
      JSON.parse(readFileSync(`${checkout}dist/hookport.schema.json`, "utf8")),
    );
    expect([
      validate(parse(readFileSync(`${checkout}examples/toolkit/${YAML}`, "utf8"))),
      validate(parse(`${head + guard}    timout: 5`)),
    ]).toEqual([true, false]);
  });

  test("defaults, overrides, host-only hooks and accepted findings apply, in JSON too", async () => {
    const hooks = [
      {
        name: "a",
        on: "before-tool",
        tools: ["shell"],
        run: "a",
        overrides: { codex: { protocol: "codex", tools: ["write"], timeout: 3 } },
      },
      { name: "b", on: "stop", run: "b", only: ["codex"] },
      { name: "c", on: "before-tool", tools: ["read"], run: "c", accept: ["tool-missing"] },
      { name: "d", on: "stop", run: "d", enabled: false },
    ];
    const box = project({
      "hookport.json": {
        version: 1,
        name: "t",
        targets: ["claude-code", "codex"],
        defaults: { timeout: 7 },
        hooks,
      },
    });
    const report = await box.report("generate --strict");
    expect([report.status, report.hooks.map(({ targets }) => Object.keys(targets).join())]).toEqual(
      [0, ["claude-code,codex", "codex", "claude-code,codex", ""]],
    );
    expect(box.json(CLAUDE).hooks).toMatchObject({
      PreToolUse: [{ matcher: "Bash|PowerShell", hooks: [{ timeout: 7 }] }, { matcher: "Read" }],
    });
    expect(box.json(CODEX).hooks.PreToolUse).toMatchObject([{ matcher: "apply_patch" }]);
  });

  test("mcp:SERVER/* selects that server alone", async () => {
    const box = project({
      [YAML]:
        head.replace("codex", "codex, opencode, cursor") +
        guard.replace("shell", "mcp:git-hub/*").replace("./guard.sh", "exit 2"),
    });
    await box.hookport("generate");
    const verdicts = async (tool) =>
      new Set(
        (await box.report(`test --mcp ${tool}`)).tests[0].results.map(({ verdict }) => verdict),
      );
    expect([await verdicts("git-hub/merge"), await verdicts("git-hub-two/merge")]).toEqual([
      new Set(["block"]),
      new Set(["allow"]),
    ]);
  });

  test("a script that is not there is reported", async () => {
    expect((await project({ [YAML]: head + guard }).report("generate")).findings[0]).toMatchObject({
      code: "missing-script",
      source: { line: 5 },
    });
  });

  test("convert reads it and prints it", async () => {
    const box = project({ [YAML]: head + guard });
    await box.hookport("convert hookport.yaml --to cursor");
    expect(parse((await box.hookport("convert --from cursor --to hookport")).stdout).hooks).toEqual(
      parse(head + guard).hooks,
    );
  });
});

describe("init", () => {
  test("joins what is the same, and leaves what it cannot hold", async () => {
    const box = project({
      ...claudeHooks(
        { on: "PreToolUse", matcher: "Edit|Write", command: "./guard.sh" },
        ...["Stop", "SessionEnd"].map((on) => ({ on, command: "./log.sh" })),
        { on: "Stop", command: "x", if: "Bash" },
      ),
      ...codexHooks({ on: "PreToolUse", matcher: "apply_patch", command: "./guard.sh" }),
    });
    await box.hookport("convert --from claude-code --to antigravity");
    expect((await box.report("init")).codes).toEqual(["left-in-place"]);
    expect(parse(box.read(YAML))).toMatchObject({
      name: "my-project",
      targets: ["claude-code", "codex", "antigravity"],
      hooks: [
        {
          name: "guard",
          on: "before-tool",
          tools: ["write", "edit"],
          run: "./guard.sh",
          overrides: { codex: { protocol: "codex" } },
        },
        { name: "log", on: ["stop", "session-end"], run: "./log.sh" },
      ],
    });
    await box.hookport("generate");
    expect([
      box.json(CLAUDE).hooks.Stop.length,
      box.json(CODEX).hooks.PreToolUse.length,
      Object.keys(box.json(".agents/hooks.json")),
    ]).toEqual([2, 1, ["hookport-my-project"]]);
  });

  test("in an empty folder, writes a start that generates", async () => {
    const box = project();
    expect([
      (await box.hookport("init")).status,
      (await box.hookport("generate")).status,
      (await box.hookport("init")).status,
    ]).toEqual([0, 0, 2]);
  });

  posixTest.each([
    "afk",
    "antigravity-guard",
    "codex-guard",
    "copilot-guard",
    "cursor-guard",
    "gemini-guard",
    "opencode-plugin",
    "team",
  ])("examples/%s goes to all hosts and back", async (name) => {
    const box = example(name);
    const before = box.snapshot();
    await box.hookport("init --to all");
    await box.hookport("generate");
    const { tests } = await box.report(["test", "--shell", "rm -rf x; git push --force"]);
    expect(
      tests[0].results.map(({ verdict, runs }) => [
        verdict,
        runs.filter((run) => run.hook !== "bridge" && run.verdict.decision === "block").length,
      ]),
    ).toEqual(Array(8).fill(["block", 1]));
    await box.hookport("remove");
    expect(box.snapshot()).toEqual({ ...before, [YAML]: expect.any(String) });
  });
});

describe("generate and remove", () => {
  test("take over odd files once, notice drift, and restore every byte", async () => {
    const box = project({ [CLAUDE]: odd });
    await box.hookport("init --to claude-code,codex");
    box.put({ [YAML]: box.read(YAML).replace("run: gate", "run: gate --all") });
    await box.hookport("generate");
    expect(
      box.json(CLAUDE).hooks.Stop.flatMap(({ hooks }) => hooks.map(({ command }) => command)),
    ).toEqual(["gate --all", "log"]);
    const first = box.snapshot();
    expect([
      (await box.hookport("generate --check")).status,
      (await box.hookport("generate")).status,
      box.snapshot(),
    ]).toEqual([0, 0, first]);
    box.put({ [YAML]: box.read(YAML).replace("run: log", "run: log -v") });
    expect((await box.hookport("generate --check")).status).toBe(1);
    await box.hookport("generate");
    await box.hookport("remove");
    expect(box.snapshot()).toEqual({ [CLAUDE]: odd, [YAML]: expect.any(String) });
  });

  test("after other edits, remove keeps those and still puts the originals back", async () => {
    const box = project({ [CLAUDE]: odd });
    await box.hookport("init");
    await box.hookport("generate");
    box.put({ [CLAUDE]: box.read(CLAUDE).replace('"m"', '"other"') });
    await box.hookport("remove");
    expect(box.json(CLAUDE)).toEqual({
      model: "other",
      hooks: {
        Stop: ["gate", "log"].map((command) => ({ hooks: [{ type: "command", command }] })),
      },
    });
  });

  test("deleting a hook or a target removes its files, and a hand edit fails --check", async () => {
    const box = project({ [YAML]: head + guard });
    await box.hookport("generate");
    box.put({ [CLAUDE]: box.read(CLAUDE).replace('"Bash|PowerShell"', '"Read"') });
    expect([
      (await box.report("generate --check")).withheld,
      (await box.report("generate --force")).status,
    ]).toEqual(["hand-edit", 0]);
    box.put({ [YAML]: head.replace(", codex", "") + guard });
    await box.hookport("generate");
    expect(Object.keys(box.snapshot()).sort()).toEqual([CLAUDE, ".hookport/team.hooks.json", YAML]);
    box.put({ [YAML]: head });
    await box.hookport("generate");
    expect(Object.keys(box.snapshot())).toEqual([YAML]);
  });

  test("two owners of the same hook leave each other alone", async () => {
    const box = project({ [YAML]: head + guard });
    await box.hookport("generate");
    const alone = box.snapshot();
    await box.hookport("generate --owner other");
    expect(await box.hookport("remove")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"other" or "team"'),
    });
    expect(box.json(CLAUDE).hooks.PreToolUse).toHaveLength(2);
    await box.hookport("remove --owner other");
    expect(box.snapshot()).toEqual(alone);
  });

  test("two manifests with the same hook each keep their entry", async () => {
    const box = project({ "a.yaml": head + guard, "b.yaml": head.replace("team", "b") + guard });
    for (const line of [
      "generate a.yaml",
      "generate b.yaml",
      "generate b.yaml",
      "remove --owner team",
    ])
      await box.hookport(line);
    expect(box.json(CLAUDE).hooks.PreToolUse).toHaveLength(1);
  });

  test("hooks that the manifest does not hold are never lost", async () => {
    const generated = {
      on: "PreToolUse",
      matcher: "Bash",
      command: 'cd "$CLAUDE_PROJECT_DIR"; ./guard.sh',
    };
    const box = project({
      ...claudeHooks(generated, { on: "Stop", command: "theirs", _adk_managed: true }),
      "other.yaml": head + guard,
    });
    const before = box.read(CLAUDE);
    await box.hookport("init --to claude-code");
    expect(box.read(YAML)).not.toContain("theirs");
    for (const line of ["generate other.yaml", "remove"]) await box.hookport(line);
    expect(box.read(CLAUDE)).toBe(before);
  });

  test("copies of hooks that were not taken over stay", async () => {
    const box = project(claudeHooks({ on: "Stop", command: "gate" }));
    await box.hookport("init --to claude-code,codex");
    box.put(claudeHooks({ on: "Stop", command: "gate" }, { on: "PreToolUse", command: "exit 2" }));
    for (const line of ["convert --to codex", "generate", "generate"]) await box.hookport(line);
    expect(Object.values(box.json(CODEX).hooks).map((groups) => groups.length)).toEqual([1, 1]);
  });

  test("entries stand down on a second host only while it has its own copy", async () => {
    const box = project({ [YAML]: head.replace("codex", "cursor") + guard });
    await box.hookport("generate");
    expect(box.read(CLAUDE)).toContain("CURSOR_VERSION");
    await box.hookport("remove --to cursor");
    expect(box.read(CLAUDE)).toContain("guard.sh");
    expect(box.read(CLAUDE)).not.toContain("CURSOR_VERSION");
  });

  test("--watch generates on each save, and outlives a bad one", async () => {
    const box = project({ [YAML]: head + guard });
    const watcher = spawn(
      process.execPath,
      [`${checkout}dist/hookport.cjs`, "generate", "--watch"],
      { cwd: box.project, env: box.env },
    );
    onTestFinished(() => watcher.kill("SIGKILL") && once(watcher, "exit"));
    let said = "";
    watcher.stderr.on("data", (chunk) => (said += chunk));
    await vi.waitFor(() => expect(said).toContain("Watching"), 20_000);
    box.put({ [YAML]: "version: [" });
    await vi.waitFor(() => expect(said).toContain("not valid YAML"), 20_000);
    box.put({ [YAML]: head + guard.replace("guard.sh", "next.sh") });
    await vi.waitFor(() => expect(box.read(CLAUDE)).toContain("next.sh"), 20_000);
  });
});

describe("scopes", () => {
  posixTest(
    "user scope installs beside other tools' entries, in moved folders, and uninstalls without a trace",
    async () => {
      const box = example("toolkit");
      put(box.home, {
        "dotfiles/claude.json": {
          hooks: { Stop: [{ _adk_managed: true, hooks: [{ type: "command", command: "x" }] }] },
        },
        "claude/keep": "",
      });
      symlinkSync("../dotfiles/claude.json", `${box.home}/claude/settings.json`);
      const options = {
        env: {
          ...box.env,
          CLAUDE_CONFIG_DIR: `${box.home}/claude`,
          CODEX_HOME: `${box.home}/codex`,
        },
      };
      const [before, source] = [box.snapshot(box.home), box.snapshot()];
      expect((await box.hookport("generate --scope user", options)).status).toBe(0);
      expect(box.snapshot(box.home)).toMatchObject({
        "dotfiles/claude.json": expect.stringMatching(/_adk_managed[\s\S]*no-force-push/),
        "codex/hooks.json": expect.any(String),
      });
      expect((await box.hookport("generate --scope user --check", options)).status).toBe(0);
      expect((await box.hookport("test --scope user", options)).stdout).toContain(
        "3 passed, 0 failed",
      );
      await box.hookport("remove --scope user", options);
      expect([box.snapshot(box.home), box.snapshot()]).toEqual([before, source]);
    },
  );

  posixTest("each of a host's folders keeps its hooks until it is itself cleared", async () => {
    const box = example("toolkit");
    const at = (name) => ({ env: { ...box.env, CODEX_HOME: `${box.home}/${name}` } });
    for (const name of "ab") await box.hookport("generate --scope user --to codex", at(name));
    expect((await box.report("remove --scope user", at("b"))).codes).toContain("other-owner");
    expect((await box.hookport("test --scope user", at("a"))).stdout).toContain(
      "3 passed, 0 failed",
    );
    await box.hookport("remove --scope user", at("a"));
    expect(box.snapshot(box.home)).toEqual({});
  });

  posixTest("a link with nothing behind it is written through, and stays", async () => {
    const box = project({ [YAML]: head + guard, ".claude/keep": "" });
    symlinkSync("../real.json", `${box.project}/${CLAUDE}`);
    await box.hookport("generate");
    expect(box.read("real.json")).toContain("guard.sh");
    await box.hookport("remove");
    expect([box.json("real.json"), box.json(CLAUDE)]).toEqual([{}, {}]);
  });

  posixTest("local scope stays out of git, and goes again", async () => {
    const box = project({
      [YAML]: head.replace("codex", "afk, copilot-cli, codex") + guard,
      ".afk/.gitignore": "log",
    });
    const before = box.snapshot();
    expect((await box.report("generate --scope local")).codes).toContain("no-local-file");
    const git = (...args) =>
      execFileSync("git", ["--git-dir", `${box.home}/git`, "--work-tree", ".", ...args], {
        cwd: box.project,
        env: box.env,
        encoding: "utf8",
      });
    git("init", "-q");
    expect(git("ls-files", "-o", "--exclude-standard")).toBe(`.afk/.gitignore\n${YAML}\n`);
    await box.hookport("remove --scope local");
    expect(box.snapshot()).toEqual(before);
  });
});

describe("plugins", () => {
  posixTest(
    "scripts travel with their run bits and what they need, and nothing private does",
    async () => {
      const box = example("toolkit", {
        "hooks/.env": "",
        "hooks/id_rsa": "",
        "hooks/mine.txt": "",
        ".gitignore": "mine.txt",
        "hooks/extra.cjs": 'require("../lib/rules")',
        "lib/rules.js": "",
        "lib/unused.js": "",
      });
      await box.hookport("generate --plugin out");
      const carried = Object.keys(box.snapshot(`${box.project}/out/antigravity`)).filter(
        (path) => !path.startsWith(".hookport/"),
      );
      expect(carried.sort()).toEqual([
        "hooks.json",
        "hooks/extra.cjs",
        "hooks/forbidden.txt",
        "hooks/no-force-push.sh",
        "hooks/protect-env.cjs",
        "lib/rules.js",
        "package.json",
        "plugin.json",
      ]);
      expect(statSync(`${box.project}/out/codex/hooks/no-force-push.sh`).mode & 0o111).toBe(0o111);
      expect((await box.hookport("generate --plugin out --check")).status).toBe(0);
      box.put({ "hooks/forbidden.txt": "more" });
      expect((await box.hookport("generate --plugin out --check")).status).toBe(1);
      box.put({ [YAML]: box.read(YAML).replace(", cursor", "") });
      await box.hookport("generate --plugin out");
      expect(box.has("out/cursor")).toBe(false);
    },
  );

  posixTest.each(["../home/secret.sh", "./link.sh"])(
    "%s leads outside, so it is reported and not copied",
    async (path) => {
      const box = project({ [YAML]: head + guard.replace("./guard.sh", path) });
      put(box.home, { "secret.sh": "PRIVATE" });
      symlinkSync(`${box.home}/secret.sh`, `${box.project}/link.sh`);
      expect(await box.report("generate --plugin out")).toMatchObject({
        status: 1,
        codes: ["path-outside", "path-outside"],
        files: [],
      });
    },
  );

  test.each([
    ["bash -eo pipefail hooks/g.sh", "", true],
    ["timeout 5 ./hooks/g.sh", "", true],
    ["sh -c ./hooks/g.sh", "", true],
    ["uv run --with x hooks/g.sh", "", true],
    ["sh hooks/g.sh", 'cat "$(dirname "$0")/.list"', true],
    ["cd hooks && ./g.sh", "", false],
    ["python3 -m lib.rules", "", false],
    ["sh hooks/g.sh lib/rules.py", "", false],
    ["sh hooks/g.sh", 'python3 "$CLAUDE_PROJECT_DIR/lib/rules.py"', false],
  ])("what `%s` needs travels, or is reported", async (run, code, travels) => {
    const box = project({
      [YAML]: head + guard.replace("./guard.sh", run),
      "hooks/g.sh": code,
      "hooks/.list": "",
      "lib/rules.py": "",
    });
    const { codes } = await box.report("generate --plugin out");
    expect(codes.includes("path-outside")).toBe(!travels);
    if (travels)
      expect([box.has("out/codex/hooks/g.sh"), box.has("out/codex/hooks/.list")]).toEqual([
        true,
        code !== "",
      ]);
  });

  test("a folder of somebody else's is not written into", async () => {
    const box = example("toolkit", { "out/codex/mine.txt": "" });
    expect(await box.hookport("generate --plugin out")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("did not write"),
    });
  });

  posixTest("convert carries a plugin's hooks, and names its other parts", async () => {
    const box = project({
      "p/.claude-plugin/plugin.json": { name: "safe", version: "2.0.0" },
      "p/hooks/hooks.json": claudeHooks({
        on: "PreToolUse",
        matcher: "Bash",
        command: 'sh "${CLAUDE_PLUGIN_ROOT}/scripts/guard.sh"',
      })[CLAUDE],
      "p/scripts/guard.sh": 'cat "$CLAUDE_PLUGIN_ROOT/why.txt" >&2; exit 2',
      "p/why.txt": "REASON",
      "p/commands/go.md": "",
    });
    const { findings, steps } = await box.report("convert p --to codex,afk");
    expect(findings.find(({ code }) => code === "part-not-carried").message).toContain("commands");
    expect([
      box.json("plugins/codex/.codex-plugin/plugin.json").version,
      box.has("plugins/codex/commands"),
    ]).toEqual(["2.0.0", false]);
    put(box.home, { ".bash_profile": `PATH=${JSON.stringify(box.env.PATH)}` });
    execFileSync("sh", ["-ec", `${steps[1].commands.join("\n")}; rm -r p`], {
      cwd: box.project,
      env: box.env,
    });
    const call = () =>
      execFileSync("bash", ["-lc", box.json("plugins/afk/hooks.json").hooks[0].command], {
        env: box.env,
        input: '{"tool_name":"bash","tool_input":{"command":"ls"}}',
        stdio: "pipe",
      });
    expect(call).toThrow(/\nREASON$/);
  });
});
