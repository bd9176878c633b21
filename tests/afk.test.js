import { describe, expect, test } from "vitest";
import { bridged, fake } from "./support/bridge.js";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { example, project } from "./support/project.js";

const [AFK, CLAUDE] = [".afk/hooks.json", ".claude/settings.json"];
const list = (...hooks) => ({ [AFK]: { hooks } });
const guard = { name: "guard", on: ["BeforeToolUse:bash"], command: "./guard.sh" };

test.each([
  [".afk/settings.json", { model: "x", BeforeToolUse: { command: "./guard.sh" } }, 1],
  ["plugin/hooks.json", { hooks: [guard] }, 1],
  [
    AFK,
    {
      hooks: [guard],
      Notify: [{ command: "a" }, { command: "b" }],
      PreCompact: [{ hooks: [{ type: "command", command: "c" }] }],
    },
    4,
  ],
  [
    AFK,
    {
      hooks: {
        PreToolUse: [{ matcher: "Edit|Write", hooks: [{ type: "command", command: "c" }] }],
        Notify: { command: "a" },
      },
    },
    2,
  ],
])("reads %s: %j", async (path, content, count) => {
  const { hooks } = await project({ [path]: content }).report(
    `convert ${path} --from afk --to claude-code`,
  );
  expect(hooks.map(({ targets }) => targets["claude-code"].grade)).toEqual(
    Array(count).fill("approximate"),
  );
});

test("the namesake's format is refused", async () => {
  const box = project({ [AFK]: [{ event: "x", script: "y" }] });
  expect(await box.hookport("convert --to codex")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("another tool"),
  });
});

test("from AFK to AFK, a definition keeps its keys, known or not, and its other fields", async () => {
  const definition = {
    name: "log",
    on: ["SessionStart:spawn", "SessionStart:resume", "WorktreeMade:x"],
    command: "log",
    blocking: false,
    json_output: true,
    mine: 1,
  };
  const box = project({ "old.json": { hooks: [definition] } });
  await box.hookport("convert old.json --from afk --to afk");
  expect(box.json(AFK)).toEqual({ hooks: [definition] });
});

test("one handler on several events becomes one definition", async () => {
  const box = project(
    claudeHooks(
      { on: "SessionStart", matcher: "startup", command: "log", timeout: 5 },
      { on: "Notification", command: "log", timeout: 5 },
    ),
  );
  await box.hookport("convert --to afk --no-bridge");
  expect(box.json(AFK).hooks).toEqual([
    { name: "log", on: ["SessionStart:spawn", "Notify"], command: "log", timeout_seconds: 5 },
  ]);
});

test("a bridged hook is approximate, which is said once", async () => {
  const { hooks, findings } = await example("afk").report("convert --to codex,claude-code");
  expect(hooks[0].targets).toEqual({
    codex: { grade: "approximate" },
    "claude-code": { grade: "approximate" },
  });
  expect(findings.filter(({ code }) => code === "unverified")).toHaveLength(1);
});

posixTest("a command keeps its login shell and its 30 seconds elsewhere", async () => {
  const box = project(list({ ...guard, command: "shopt -q login_shell && echo LOGIN && exit 2" }));
  await box.hookport("convert --to claude-code");
  expect((await box.report("test --to claude-code --shell ls")).tests[0].results).toMatchObject([
    { verdict: "block", reason: "LOGIN" },
  ]);
  const played = bridged(list({ ...guard, command: fake() }), "claude-code");
  await played.call({ shell: "ls" });
  expect(played.runs[0].limits[0]).toBe(30);
});

test("prompt hooks carry both ways, but not to Claude Code's session start", async () => {
  const prompt = "Is this safe? $ARGUMENTS";
  const box = project(list({ on: ["BeforeToolUse:bash", "SessionStart"], prompt }));
  const { hooks, codes } = await box.report("convert --to claude-code");
  expect(hooks.map(({ targets }) => targets["claude-code"].grade)).toEqual([
    "approximate",
    "dropped",
  ]);
  expect(codes).toEqual(expect.arrayContaining(["reply-not-bridged", "handler-missing"]));
  expect(box.json(CLAUDE).hooks).toEqual({
    PreToolUse: [
      { matcher: "Bash|PowerShell", hooks: [{ type: "prompt", prompt, continueOnBlock: true }] },
    ],
  });

  const back = project(claudeHooks({ on: "PreToolUse", matcher: "Bash", type: "prompt", prompt }));
  await back.hookport("convert --to afk");
  expect(back.json(AFK).hooks).toMatchObject([{ on: ["BeforeToolUse:bash"], prompt }]);
});

describe("an event that AFK does not name", () => {
  posixTest("needs a key, by flag", async () => {
    const box = project(claudeHooks({ on: "Stop", command: "echo REASON >&2; exit 2" }));
    expect(await box.report("convert --to afk")).toMatchObject({
      status: 1,
      codes: ["event-unmapped"],
    });
    await box.hookport("convert --to afk --map stop=AfterTurn");
    expect(box.json(AFK).hooks).toMatchObject([{ on: ["AfterTurn"] }]);
    expect((await box.hookport("convert --to afk --map stop=AfterTurn --check")).status).toBe(0);
    expect(
      (await box.report("test --to afk --event stop --map stop=AfterTurn")).tests[0].results[0]
        .verdict,
    ).toBe("block");
  });

  test("or in the manifest", async () => {
    const box = project({
      "hookport.yaml":
        "version: 1\nname: t\ntargets: [afk]\nevents: {stop: AfterTurn}\nhooks: [{name: g, on: stop, run: gate}]",
    });
    await box.hookport("generate");
    expect(box.json(AFK).hooks).toMatchObject([{ on: ["AfterTurn"] }]);
  });

  test("is read by the same key", async () => {
    const box = project(list({ on: ["AfterTurn"], command: "gate" }));
    expect((await box.report("convert --to codex")).codes).toEqual(["event-unmapped"]);
    expect((await box.report("convert --to codex --map stop=AfterTurn")).hooks).toMatchObject([
      { event: "stop", targets: { codex: { grade: "approximate" } } },
    ]);
  });
});

test("overriding scopes are reported in both directions", async () => {
  const local = { ".afk/hooks.local.json": { hooks: [{ ...guard, command: "PRIVATE" }] } };
  const off = await project({
    ...claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "x" }),
    ...local,
  }).report("convert --to afk");
  expect(off.findings[0]).toMatchObject({
    code: "scope-overrides",
    severity: "error",
    message: expect.stringContaining("switch this one off"),
  });
  const on = await project({ ...list(guard), ...local }).report("convert --to codex");
  expect(on.findings.find(({ code }) => code === "scope-overrides").message).toContain(
    "other hosts run it",
  );
  expect(JSON.stringify([on, off])).not.toContain("PRIVATE");
});
