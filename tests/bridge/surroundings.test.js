// A script gets the folder, variables and options that it has at home.

import { describe, expect, test } from "vitest";
import { convert, convertToText, gather, hostIds } from "../../src/index.ts";
import { asTexts, bridged, fake, refusal } from "../support/bridge.js";
import { claudeHooks, codexHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { succeed } from "../support/process.js";
import { project } from "../support/project.js";

const [CLAUDE, LOCAL] = [".claude/settings.json", ".claude/settings.local.json"];
const ls = { shell: "ls" };
const settings = (env, ...hooks) => ({ env, ...claudeHooks(...hooks)[CLAUDE] });

describe("the folder", () => {
  async function startOf(files, to, step) {
    const box = bridged(
      {
        ...files,
        "sub/both.sh": "",
        "both.sh": "",
        "hooks/guard.py": "",
        Makefile: "",
        guard: "",
        main: "",
      },
      to,
    );
    let started;
    box.system.run = async ({ cwd }) => {
      started = cwd.replace(box.project, ".").replaceAll("\\", "/");
      return { status: 0, stdout: "", stderr: "" };
    };
    await box.call(step(`${box.project}/sub`));
    return started;
  }
  const inCodex = (cwd) => ({ ...ls, with: { cwd } });
  const running = (command, args) => claudeHooks({ on: "PreToolUse", command, args });

  test.each([
    ["codex", inCodex],
    ["gemini-cli", () => ({ tool: ["run_shell_command", { command: "ls", dir_path: "sub" }] })],
    ["opencode", () => ({ tool: ["bash", { command: "ls", workdir: "sub" }] })],
    ["antigravity", (Cwd) => ({ tool: ["run_command", { CommandLine: "ls", Cwd }] })],
    ["cursor", (cwd) => ({ tool: ["Shell", { command: "ls", cwd }] })],
    ["cursor", (working_directory) => ({ tool: ["Shell", { command: "ls", working_directory }] })],
  ])("of a Claude Code script follows the agent on %s", async (to, step) => {
    expect(await startOf(running('"$CLAUDE_PROJECT_DIR"/both.sh'), to, step)).toBe("./sub");
  });

  test.each([
    ["git branch | grep -qx main", "./sub"],
    ["./both.sh", "./sub"],
    ["./absent.sh", "./sub"],
    ["python3 hooks/guard.py", "."],
    ["python3 -m hooks.guard", "."],
    ["cd hooks && ./guard.py", "."],
    ["sh guard", "."],
    ["make -s guard", "."],
    ["for f in hooks/*.py; do $f || exit 2; done", "."],
    ["bash -lc './hooks/guard.py --strict'", "."],
    ["node hooks/guard", "."],
    ["G=hooks/guard.py; $G", "."],
    ['"$PWD"/hooks/guard.py', "."],
    ['"$CLAUDE_PROJECT_DIR"/hooks/guard.py "${CLAUDE_PROJECT_DIR}/hooks/x" origin/main', "./sub"],
  ])("of %j is %s", async (command, folder) => {
    expect(await startOf(running(command), "codex", inCodex)).toBe(folder);
  });

  test("is the root for arguments that are found only there, and where the agent's does not exist", async () => {
    expect(await startOf(running("python3", ["hooks/guard.py"]), "codex", inCodex)).toBe(".");
    expect(await startOf(running("true"), "codex", (sub) => inCodex(`${sub}/absent`))).toBe(".");
  });

  test("of a Codex script is where the host was started", async () => {
    const files = codexHooks({ on: "PreToolUse", command: "true" });
    expect([
      await startOf(files, "claude-code", inCodex),
      await startOf(files, "opencode", inCodex),
    ]).toEqual([".", "./sub"]);
  });

  test("of a hook that was written in the manifest is the root", async () => {
    const manifest = {
      version: 1,
      name: "t",
      targets: ["codex"],
      hooks: [{ name: "g", on: "before-tool", run: "true" }],
    };
    expect(await startOf({ "hookport.json": manifest }, "codex", inCodex)).toBe(".");
  });
});

describe("the env of a settings file", () => {
  const guard = { on: "PreToolUse", command: fake() };
  const written = ({ files, text = "" }) => files.map((file) => file.text).join() + text;

  test.each(hostIds.filter((id) => id !== "claude-code"))("reaches its hooks on %s", async (to) => {
    const box = bridged(
      { [CLAUDE]: settings({ WORD: "prod-db", COUNT: 5, CLAUDE_PROJECT_DIR: "/x" }, guard) },
      to,
    );
    await box.call(ls);
    expect(box.runs[0].env).toMatchObject({
      WORD: "prod-db",
      COUNT: "5",
      CLAUDE_PROJECT_DIR: box.project,
    });
  });

  test("reaches them in hookport test, at home too", async () => {
    const box = project({
      [CLAUDE]: settings(
        { WORD: "prod-db" },
        { on: "PreToolUse", command: '[ -n "$WORD" ] && grep -q "$WORD" && exit 2; true' },
      ),
    });
    await box.hookport("convert --to codex");
    expect(
      (await box.report("test --shell prod-db")).tests[0].results.map(({ verdict }) => verdict),
    ).toEqual(["block", "block"]);
  });

  test("reaches the headers of an http hook", async () => {
    const http = {
      on: "PreToolUse",
      type: "http",
      url: "http://127.0.0.1:1",
      headers: { team: "$TEAM" },
      allowedEnvVars: ["TEAM"],
    };
    const box = bridged({ [CLAUDE]: settings({ TEAM: "blue" }, http) }, "codex");
    box.system.fetch = async (_, { headers }) =>
      Response.json({ decision: "block", reason: headers.get("team") });
    expect((await box.call(ls)).reason).toBe("blue");
  });

  test.each([
    ["ANYTHING", "ghp_0123456789abcdefghijklmnop"],
    ["DB_PASSWORD", "hunter2"],
    ["MY_API_KEY", "abcdef"],
    ["DATABASE_URL", "postgres://me:hunter22@db/x"],
    ["DATABASE_URL", "postgres://me:Pa$$w0rd@db/x"],
    ["REDIS_URL", "redis://:hunter2@cache"],
    ["AWS_BEARER_TOKEN_BEDROCK", "abcdef"],
    ["MYSQL_PWD", "hunter2"],
    ["CONN", "Server=db;Password=Hunter2!;"],
    ["NOTIFY", "https://chat.example.com/webhookb2/1-2"],
    ["BLOB", "https://example.com/a?sv=1&sig=abc"],
    ["READER", "0123456789abcdef0123456789abcdef01234567"],
    ["SIGNER", "-----BEGIN PRIVATE KEY-----"],
  ])("is not copied where it looks like a secret, but reported: %s", (name, value) => {
    const sources = [
      {
        path: CLAUDE,
        text: JSON.stringify(settings({ [name]: value, MAX_THINKING_TOKENS: "1000" }, guard)),
      },
    ];
    for (const report of [convert({ sources, to: "all" }), gather({ sources, name: "t" })]) {
      expect([
        written(report).includes(value),
        JSON.stringify(report.findings).includes(value),
        /MAX_THINKING_TOKENS|settingsEnv: true/.test(written(report)),
      ]).toEqual([false, false, true]);
      expect(report.findings).toContainEqual(
        expect.objectContaining({
          code: "env-not-carried",
          severity: "warning",
          message: expect.stringContaining(name),
        }),
      );
    }
    expect(convert({ sources, to: ["codex"] }).hooks[0].targets.codex.grade).toBe("approximate");
  });

  test.each([
    ["SECRET_PATTERNS", "password|token"],
    ["AUTH_DIR", "src/auth"],
    ["CLAUDE_CODE_API_KEY_HELPER_TTL_MS", "3600000"],
    ["ANTHROPIC_MODEL", "claude-sonnet-4-5-20250929"],
    ["POLICY", "https://example.com:8443/rules?team=a@b"],
  ])("is copied where it only speaks of secrets: %s", (name, value) => {
    const sources = [{ path: CLAUDE, text: JSON.stringify(settings({ [name]: value }, guard)) }];
    expect(written(convert({ sources, to: ["codex"] }))).toContain(value);
  });

  posixTest("that git ignores is private", async () => {
    const box = project({
      [CLAUDE]: settings({ WORD: "private-value" }, guard),
      ".gitignore": "settings.json",
    });
    await succeed("git", ["init", "-q"], { cwd: box.project, env: box.env });
    expect((await box.report("convert --to codex")).codes).toContain("env-not-carried");
    expect(JSON.stringify(box.snapshot(`${box.project}/.hookport`))).not.toContain("private-value");
  });

  test.each(["codex", "claude-code"])(
    "is not all: a secret in a private hook's command is not shared with %s either",
    (to) => {
      const command = 'curl -H "Authorization: Bearer abcdef0123456789abcdef" example.com';
      const request = {
        sources: [
          { path: LOCAL, text: JSON.stringify(settings({}, { on: "PreToolUse", command })) },
        ],
      };
      for (const report of [
        convert({ ...request, to: [to], scope: "project" }),
        gather({ ...request, name: "t" }),
      ])
        expect([
          written(report).includes("abcdef0123"),
          report.findings.some(({ message }) => message.includes("secret")),
        ]).toEqual([false, true]);
      expect(written(convert({ ...request, to: ["copilot-cli"] }))).toContain("abcdef0123");
    },
  );

  describe.each([LOCAL, "~/.claude/settings.json"])("that is private, as %s is,", (path) => {
    const files = asTexts({
      [path]: settings({ PRIVATE_NAME: "private-value" }, guard),
      [CLAUDE]: { env: { SHARED: "1" } },
    });
    const request = { sources: [{ path, text: files[path] }], project: files };

    test("goes with its hooks into private files", () => {
      expect(written(convert({ ...request, to: ["copilot-cli"] }))).toContain("private-value");
    });

    test("never reaches a shared one", () => {
      const reports = [
        convert({ ...request, to: "all", scope: "project" }),
        convertToText({ ...request, to: "gemini-cli" }),
        gather({ ...request, name: "t" }),
      ];
      for (const report of reports) {
        expect([
          /private.(name|value)/i.test(written(report)),
          written(report).includes("SHARED"),
        ]).toEqual([false, path === LOCAL]);
        expect(report.findings.map(({ code }) => code)).toContain("env-not-carried");
      }
    });
  });
});

describe("a plugin", () => {
  const plugin = (manifest, handler, more) => ({
    "p/hooks/hooks.json": claudeHooks({ on: "PreToolUse", ...handler })[CLAUDE],
    "p/.claude-plugin/plugin.json": { name: "guards", ...manifest },
    ...more,
  });
  const userConfig = { word: { default: "forbidden" }, list_2: { default: ["a", "b"] } };

  test("gets its options' defaults, unless the user has set their variables", async () => {
    const box = bridged(
      plugin(
        { userConfig },
        { command: fake(), args: ["${user_config.word}", "${user_config.list_2}"] },
      ),
      "codex",
    );
    await box.call(ls);
    box.system.env.CLAUDE_PLUGIN_OPTION_WORD = "mine";
    await box.call(ls);
    expect(
      box.runs.map(({ argv, env }) => [...argv.slice(1), env.CLAUDE_PLUGIN_OPTION_WORD]),
    ).toEqual([
      ["forbidden", "a,b", "forbidden"],
      ["mine", "a,b", "mine"],
    ]);
    expect(box.grades).toEqual(["bridged"]);
  });

  test("is told how to give an option that has no value, and is not run without it", async () => {
    const box = bridged(
      plugin({ userConfig: { token: {} } }, { command: fake(), args: ["${user_config.token}"] }),
      "codex",
    );
    expect([box.grades, box.report.findings[0].help]).toEqual([
      ["approximate"],
      expect.stringContaining("CLAUDE_PLUGIN_OPTION_TOKEN"),
    ]);
    expect([(await box.call(ls)).message, box.runs]).toEqual([
      expect.stringContaining("CLAUDE_PLUGIN_OPTION_TOKEN"),
      [],
    ]);
  });

  test("with an option in a shell command runs nowhere, as at home", () => {
    expect(
      bridged(plugin({ userConfig }, { command: "guard ${user_config.word}" }), "codex").grades,
    ).toEqual(["dropped"]);
  });

  test("has a finding for each setting of a Gemini CLI extension", () => {
    const files = {
      "p/hooks/hooks.json": {
        hooks: { BeforeTool: [{ hooks: [{ type: "command", command: "x" }] }] },
      },
      "p/gemini-extension.json": { name: "p", settings: [{ name: "Word", envVar: "WORD" }] },
    };
    expect(bridged(files, "codex").report.findings[0]).toMatchObject({
      code: "option-unset",
      help: expect.stringContaining("WORD"),
    });
  });

  const servers = { "p/.mcp.json": { mcpServers: { "my-notes": {} } } };
  const saves = {
    codex: (server) => ({ tool: [`mcp__${server.replace("-", "_")}__save_note`, {}] }),
    "copilot-cli": (server) => ({ tool: [`${server}-save-note`, {}] }),
    "gemini-cli": (server) => ({
      tool: [`mcp_${server}_save-note`, {}],
      with: { mcp_context: { server_name: server, tool_name: "save-note" } },
    }),
  };
  describe.each(Object.entries(saves))("on %s", (to, save) => {
    test.each([
      [
        "its own server's tool",
        plugin(
          {},
          { matcher: "mcp__plugin_guards_my-notes__save-note", command: fake(refusal) },
          servers,
        ),
      ],
      [
        "all its servers",
        plugin({}, { matcher: "mcp__plugin_guards_.*", command: fake(refusal) }, servers),
      ],
      [
        "a server in its manifest",
        plugin(
          { mcpServers: { "my-notes": {} } },
          { matcher: "mcp__plugin_.*", command: fake(refusal) },
        ),
      ],
      [
        "another plugin's server",
        claudeHooks({
          on: "PreToolUse",
          matcher: "mcp__plugin_other_my-notes__.*",
          command: fake(refusal),
        }),
      ],
    ])("a guard on %s holds for that server alone", async (_, files) => {
      const box = bridged(files, to);
      expect([
        (await box.call(save("my-notes"))).decision,
        (await box.call(save("db"))).decision,
      ]).toEqual(["block", undefined]);
      expect(box.runs[0].payload.tool_name).toMatch(/^mcp__plugin_(guards|other)_my-notes__save/);
    });
  });
});
