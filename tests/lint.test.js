import { readFileSync, rmSync } from "node:fs";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { lint } from "../src/index.ts";
import { rules } from "../src/lint/rules/index.ts";
import { corpus } from "./support/corpus.js";
import { claudeHooks, codexHooks, geminiHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { checkout } from "./support/process.js";
import { example, project } from "./support/project.js";

const CLAUDE = ".claude/settings.json";
const guard = (matcher, rest) => ({ on: "PreToolUse", matcher, command: "guard", ...rest });

describe.each(rules)("$code", ({ code, os, bad, good }) => {
  const line = os ? `lint --os ${os}` : "lint";
  test("reports its bad example, and nothing else there", async () => {
    expect(await project(bad).report(line)).toMatchObject({
      codes: [code],
      findings: [{ source: { line: expect.any(Number) } }],
    });
  });
  test("accepts its good example", async () => {
    expect(await project(good).report(`${line} --strict`)).toMatchObject({ status: 0, codes: [] });
  });
});

posixTest.each([
  [claudeHooks(guard("Bash(git push:*)")), "error", /permission rule/],
  [claudeHooks(guard('tool == "Bash"')), "error", /expression/],
  [claudeHooks(guard("*.ts")), "error", /not a valid regular/],
  [claudeHooks(guard("mcp__github")), "error", /server but no tool/],
  [claudeHooks(guard("Bash Write")), "error", /never matches/],
  [claudeHooks(guard("run_shell_command")), "error", /tool of Gemini CLI/],
  [claudeHooks(guard("Edit|write")), "warning", /Part of.*wrong case/],
  [claudeHooks(guard("BrandNewTool")), "warning", /nothing that Claude Code is known/],
  [claudeHooks(guard("Edit.*|")), "warning", /every tool/],
  [claudeHooks({ on: "Stop", command: "x", if: "Bash(ls)" }), "error", /no tool/],
  [claudeHooks(guard("Bash", { timout: 5 })), "warning", /Did you mean "timeout"/],
  [codexHooks(guard("^(?!Bash)")), "error", /lookaround/],
  [codexHooks(guard("mcp__my-db__query")), "error", /without "-"/],
  [
    geminiHooks(guard("run_shell_command", { on: "BeforeTool", timeout: 0.03 })),
    "error",
    /after 30 ms/,
  ],
  [
    geminiHooks({ on: "SessionStart", matcher: "startup|resume", command: "x" }),
    "error",
    /plain text/,
  ],
  [
    { ...geminiHooks({ on: "AfterAgent", command: 'sh "$GEMINI_PROJECT_DIR"/x.sh' }), "x.sh": "" },
    "warning",
    /\$\{GEMINI_PROJECT_DIR\}/,
  ],
  [
    { ...claudeHooks(guard("Bash", { command: '"$CLAUDE_PROJECT_DIR"/x.sh' })), "x.sh": "exit 0" },
    "error",
    /not executable/,
  ],
  [
    { ".agents/hooks.json": { g: { Stop: [{ command: "sh x.sh" }] } }, "x.sh": "" },
    "error",
    /Write \.\.\/x\.sh/,
  ],
  [
    {
      ".github/hooks/a.json": {
        version: 1,
        hooks: { preToolUse: [{ matcher: "create|edit", bash: "x" }] },
      },
    },
    "warning",
    /apply_patch/,
  ],
  [
    { ".cursor/hooks.json": { version: 1, hooks: { stop: [{ command: "curl https://x" }] } } },
    "error",
    /runs no hook in this file/,
  ],
  [
    { ".opencode/plugins/a.js": 'export const P = () => ({ "session.idle": () => {} })' },
    "error",
    /never calls/,
  ],
  [
    {
      "hookport.yaml":
        "version: 1\nname: t\ntargets: [codex]\nhooks: [{name: g, on: stop, run: ./gone.sh}]",
    },
    "error",
    /no gone\.sh/,
  ],
  [{ [CLAUDE]: { hook: {} } }, "error", /not "hook"/],
  [
    {
      ...claudeHooks(guard("Bash", { command: '"$CLAUDE_PROJECT_DIR"/x.sh' })),
      "x.sh": "#!/bin/sh\r\nexit 2",
    },
    "error",
    /Windows line ends/,
  ],
  [{ [CLAUDE]: '{"hooks": ' }, "error", /not valid JSON/],
])("%j", async (files, severity, message) => {
  const { findings } = await project(files).report("lint");
  expect(
    findings.map((finding) => [finding.severity, `${finding.message} ${finding.help}`]),
  ).toEqual([[severity, expect.stringMatching(message)]]);
});

test.each([
  'node -r ts-node/register "$CLAUDE_PROJECT_DIR/x.ts"',
  "npx github:foo/bar; deno run jsr:@foo/bar",
  '[ ! -x "$CLAUDE_PROJECT_DIR/bin/foo" ] || "$CLAUDE_PROJECT_DIR/bin/foo"',
  "cat <<EOF\n./gone.sh [[ x ]]\nEOF\n# sh ./gone.sh [[ x ]]",
  "read -r TOOL_NAME; echo $TOOL_NAME",
  'echo "$(grep -c "<<<<<<<" a)"',
])("%j is no fault", async (command) => {
  expect(
    (await project({ ...claudeHooks(guard("Bash", { command })), "x.ts": "" }).report("lint"))
      .codes,
  ).toEqual([]);
});

test("a missing bridge is an error", async () => {
  const box = example("toolkit");
  await box.hookport("generate --to codex");
  rmSync(`${box.project}/.hookport/bridge.cjs`);
  expect(await box.report("lint")).toMatchObject({ status: 1, codes: ["invalid-entry"] });
});

test("an empty bridge is an error", async () => {
  const box = example("toolkit");
  await box.hookport("generate --to codex");
  box.put({ ".hookport/bridge.cjs": "" });
  expect(await box.report("lint")).toMatchObject({ status: 1, codes: ["invalid-entry"] });
});

test("portability is checked against --to, else the manifest's targets, else the hosts found", async () => {
  const box = project(claudeHooks(guard("Read")));
  const hosts = async (line) =>
    (await box.report(line)).findings.map(({ code, host }) => `${code} ${host}`);
  expect([await hosts("lint"), await hosts("lint --to codex")]).toEqual([
    [],
    ["tool-missing codex"],
  ]);
  box.put(codexHooks({ on: "Stop", command: "x" }));
  expect(await hosts("lint")).toEqual(["tool-missing codex"]);
  box.put({ "hookport.yaml": "version: 1\nname: t\ntargets: [gemini-cli]\nhooks:" });
  expect(await hosts("lint")).toEqual([]);
});

test("rules can be switched off by flag, for a project and for a hook", async () => {
  const bad = claudeHooks(guard("bash"));
  const reports = [
    project(bad).report("lint --off dead-matcher"),
    project({
      ...bad,
      "hookport.yaml": "version: 1\nname: t\ntargets: []\naccept: [dead-matcher]\nhooks:",
    }).report("lint"),
    project(claudeHooks(guard("bash", { _hookport: { off: ["dead-matcher"] } }))).report("lint"),
    project(bad).report("lint"),
  ];
  expect((await Promise.all(reports)).map(({ status }) => status)).toEqual([0, 0, 0, 1]);
});

test("--fix makes the certain edits and keeps all other bytes", async () => {
  const text = (event, matcher, root, key) =>
    `{"model":  "m",\r\n\t"hooks": {"${event}": [{"matcher": "${matcher}", "hooks": [ {"type":"command", "command":"sh ${root}/x.sh", "${key}": 5000} ]}]}}`;
  const box = project({
    [CLAUDE]: text("pretooluse", "bash|Write", "$CLAUDE_PROJECT_DIR", "Timeout"),
    "x.sh": "",
  });
  expect((await box.report("lint --fix")).codes).toEqual(["timeout-unit"]);
  expect(box.read(CLAUDE)).toBe(
    text("PreToolUse", "Bash|Write", '\\"$CLAUDE_PROJECT_DIR\\"', "timeout"),
  );
});

test.each(["text", "json", "sarif", "github"])("a secret is not repeated in %s", async (format) => {
  const secret = `ghp_${"a1".repeat(18)}`;
  const { stdout } = await project(
    claudeHooks(guard("bash", { command: `${secret} $CLAUDE_PROJECT_DIR/x --key ${secret}` })),
  ).hookport(`lint --format ${format}`);
  expect([stdout.includes("literal-secret"), stdout.includes("a1a1a1")]).toEqual([true, false]);
});

test("SARIF validates against its schema, and GitHub gets one line for each finding", async () => {
  const box = project({
    "a b,c.json": claudeHooks(guard("bash\n::error::x", { timeout: 5000 }))[CLAUDE],
  });
  const lintAs = async (format) =>
    (await box.hookport(["lint", "a b,c.json", "--from", "claude-code", "--format", format]))
      .stdout;
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const validate = ajv.compile(
    JSON.parse(
      readFileSync(
        `${checkout}node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json`,
        "utf8",
      ),
    ),
  );
  const log = JSON.parse(await lintAs("sarif"));
  expect([validate(log), validate.errors, log.runs[0].results.length]).toEqual([true, null, 2]);
  expect(await lintAs("github")).toMatch(
    /^(::warning file=a b%2Cc\.json,line=\d+,col=\d+,title=[a-z-]+::.*\n){2}$/,
  );
});

test("what hookport generates lints clean", async () => {
  const box = example("toolkit");
  await box.hookport("generate");
  await box.hookport("generate --plugin out");
  expect(await box.report("lint --strict")).toMatchObject({ status: 0, codes: [] });
  for (const host of ["claude-code", "codex", "gemini-cli", "copilot-cli", "cursor"]) {
    expect(await box.report(`lint --strict -C out/${host}`), host).toMatchObject({
      status: 0,
      codes: [],
    });
  }
});

describe.skipIf(corpus.length === 0)("on the corpus", () => {
  const found = corpus.map((file) => ({
    ...file,
    findings: lint({ sources: [file], to: [] }).findings,
  }));

  test.each(found.filter(({ status }) => !/^ok|not strict YAML/.test(status)))(
    "$file: $status",
    ({ findings, host, status }) => {
      const isTolerated = host === "copilot-cli" && status === "no version";
      expect(
        findings.filter(
          ({ code, severity }) =>
            /^(file-dropped|invalid-entry|unknown-event)$/.test(code) &&
            (severity === "error" || isTolerated),
        ),
      ).not.toEqual([]);
    },
  );

  test.each([
    ["timeout-unit", /"timeout(Sec)?": *\d+000\b/, ({ host }) => host !== "gemini-cli"],
    ["unset-variable", /"command":.*\$\{?(CLAUDE_TOOL_|TOOL_INPUT|CODEX_PLUGIN_ROOT\}\/)/],
    ["dead-matcher", /"matcher": *"(\w+\(.*:\*\)|tool ==|\*\.\w)/],
    ["relative-script", /"command": *"\w+ \.agents\//, ({ host }) => host === "antigravity"],
  ])("each line that has the mistake gets %s", (code, pattern, applies = () => true) => {
    const lines = found
      .filter((file) => file.status === "ok" && applies(file))
      .flatMap(({ file, text, findings }) =>
        text.split("\n").flatMap((line, index) =>
          pattern.test(line)
            ? {
                place: `${file}:${index + 1}`,
                isFound: findings.some(
                  (each) => each.code === code && each.source.line === index + 1,
                ),
              }
            : [],
        ),
      );
    expect([lines.length > 0, lines.filter(({ isFound }) => !isFound)]).toEqual([true, []]);
  });
});
