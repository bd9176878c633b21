// The generated command, run as Codex would run it.

import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { expect } from "vitest";
import { claudeHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { run } from "../support/process.js";
import { project } from "../support/project.js";

const DATA = ".hookport/claude-settings.hooks.json";
const refuses = (_, { exit }) => exit(2, "REASON");

async function bridged(...hooks) {
  const box = project(claudeHooks(...hooks));
  await box.hookport("convert --to codex");
  const entries = box.json(".codex/hooks.json").hooks;
  const call = async (payload, { on = "PreToolUse", ...options } = {}) => {
    const whole = {
      session_id: "s",
      cwd: box.project,
      tool_name: "Bash",
      tool_input: { command: "ls" },
      ...payload,
    };
    const input = typeof payload === "string" ? payload : JSON.stringify(whole);
    const { status, stdout } = await run("/bin/bash", ["-c", entries[on][0].hooks[0].command], {
      cwd: box.project,
      env: box.env,
      input,
      ...options,
    });
    expect(status).toBe(0);
    const reply = JSON.parse(stdout || "{}");
    return { ...reply, refusal: reply.hookSpecificOutput?.permissionDecisionReason };
  };
  return { ...box, entries, call };
}

posixTest(
  "all the hooks of an event share one entry, whose matcher excludes other tools",
  async () => {
    const { entries } = await bridged(
      ...["Bash", "Edit", "mcp__my-db__.*"].map((matcher) => ({
        on: "PreToolUse",
        matcher,
        command: "true",
      })),
    );
    const [{ matcher, hooks }, ...others] = entries.PreToolUse;
    expect([hooks.length, others]).toEqual([1, []]);
    const names = ["Bash", "apply_patch", "mcp__my_db__query", "mcp__other__query", "view_image"];
    expect(names.filter((name) => new RegExp(matcher).test(name))).toEqual(names.slice(0, 3));
  },
);

posixTest("a copy of the project works from a subfolder", async () => {
  const box = await bridged({ on: "PreToolUse", run: refuses });
  const copy = `${box.home}/it's a "clone"`;
  cpSync(box.project, copy, { recursive: true });
  rmSync(box.project, { recursive: true });
  mkdirSync(`${copy}/a/b`, { recursive: true });
  expect((await box.call({}, { cwd: `${copy}/a/b` })).refusal).toBe("REASON");
});

posixTest.each([
  ["the bridge is missing", (box) => rmSync(`${box.project}/.hookport/bridge.cjs`)],
  ["the bridge is empty", (box) => box.put({ ".hookport/bridge.cjs": "" })],
  ["the bridge is other code", (box) => box.put({ ".hookport/bridge.cjs": "exports.x = 1;" })],
  ["the data is missing", (box) => rmSync(`${box.project}/${DATA}`)],
  ["the data is damaged", (box) => box.put({ [DATA]: "<<<" })],
  [
    "Node is missing",
    (box) => {
      symlinkSync("/bin/sh", `${box.home}/sh`);
      box.env.PATH = box.home;
    },
  ],
])("when %s, a guard blocks and other hooks warn", async (_, damage) => {
  const box = await bridged({ on: "PreToolUse", command: "true" }, { on: "Stop", command: "true" });
  damage(box);
  expect((await box.call({})).refusal).toMatch(/hookport.*Restore/);
  expect(await box.call({}, { on: "Stop" })).toEqual({
    systemMessage: expect.stringContaining("hookport"),
    refusal: undefined,
  });
});

posixTest.each([
  ["no JSON", "oops"],
  ["no command", { tool_input: {} }],
  [
    "a patch that cannot be read",
    {
      tool_name: "apply_patch",
      tool_input: { command: "*** Begin Patch\n*** Copy File: .env\n*** End Patch" },
    },
  ],
])("a payload with %s is blocked", async (_, payload) => {
  expect(
    (await (await bridged({ on: "PreToolUse", command: "true" })).call(payload)).refusal,
  ).toMatch(/^hookport: /);
});

posixTest("payload text never meets a shell", async () => {
  const box = await bridged({
    on: "PreToolUse",
    run: ({ tool_input }, { exit }) => exit(2, tool_input.command),
  });
  const command = "$(touch made) `touch made` '\"\n; touch made";
  expect((await box.call({ tool_input: { command }, session_id: command })).refusal).toBe(command);
  expect(box.snapshot()).not.toHaveProperty("made");
});

posixTest.each([
  ["never reads a 10 MB payload", "echo REASON >&2; exit 2"],
  ["floods stdout", "head -c 100000000 /dev/zero; echo REASON >&2; exit 2"],
  ["leaves a child behind", "sleep 20 & echo REASON >&2; exit 2"],
])("a script that %s still blocks", async (_, command) => {
  const box = await bridged({ on: "PreToolUse", command, timeout: 15 });
  expect((await box.call({ tool_input: { command: "x".repeat(10_000_000) } })).refusal).toBe(
    "REASON",
  );
});

posixTest("50 calls at once each get their own answer", async () => {
  const box = await bridged({ on: "PreToolUse", command: "grep -o 'call-[0-9]*' >&2; exit 2" });
  const commands = Array.from({ length: 50 }, (_, index) => `call-${index}`);
  const replies = await Promise.all(
    commands.map((command) => box.call({ tool_input: { command } })),
  );
  expect(replies.map(({ refusal }) => refusal)).toEqual(commands);
});
