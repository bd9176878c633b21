// The bridge's own trouble never turns a block into a pass.

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Memory } from "../../src/bridge/memory.ts";
import { bridged, fake, json, refusal } from "../support/bridge.js";
import { claudeHooks, specific } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { run } from "../support/process.js";
import { project } from "../support/project.js";

const ls = { shell: "ls" };
const events = { "before-tool": "PreToolUse", prompt: "UserPromptSubmit", stop: "Stop" };
const fire = (box, event, fields) =>
  box.fire(event, { ...(event === "before-tool" && ls), with: { prompt: "go", ...fields } });
const failure = (code) => () => Promise.reject(Object.assign(new Error(`spawn ${code}`), { code }));

describe.each(Object.entries(events))("on %s", (event, on) => {
  test.each(["codex", "gemini-cli", "copilot-cli", "antigravity"])(
    "a block holds on %s when no folder can be written",
    async (to) => {
      const box = bridged(
        {
          "p/hooks/hooks.json": claudeHooks({ on, command: fake(refusal) })[
            ".claude/settings.json"
          ],
        },
        to,
        {
          from: "claude-code",
        },
      );
      box.put({ file: "" });
      const below = (name) => `${box.project}/file/${name}`;
      Object.assign(box.system, { temp: below("tmp"), home: below("home") });
      box.system.env.HOOKPORT_TRACE = below("trace");
      expect(await fire(box, event)).toMatchObject({
        decision: "block",
        reason: "REASON",
        message: expect.stringMatching(/file.trace/),
      });
    },
  );

  test("a block holds when another hook cannot be started", async () => {
    const box = bridged(
      claudeHooks({ on, command: fake(failure("E2BIG")) }, { on, command: fake(refusal) }),
      "codex",
    );
    const { decision, reason, message } = await fire(box, event);
    expect([decision, reason, reason + message]).toEqual([
      "block",
      expect.stringContaining("REASON"),
      expect.stringContaining("E2BIG"),
    ]);
  });

  test("a block holds when another hook outlasts the bridge", async () => {
    const box = bridged(
      claudeHooks(
        { on, command: fake(() => new Promise(() => {})) },
        { on, command: fake(refusal) },
      ),
      "codex",
    );
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const verdict = fire(box, event);
    await vi.advanceTimersByTimeAsync(608_000);
    expect(await verdict).toMatchObject({
      decision: "block",
      reason: expect.stringContaining("REASON"),
    });
  });

  test("a guard that finds no file descriptor blocks, and names the cause", async () => {
    const box = bridged(claudeHooks({ on, command: fake(failure("EMFILE")) }), "codex");
    expect(await fire(box, event)).toMatchObject({
      decision: "block",
      reason: expect.stringMatching(/too many open files/),
    });
  });

  test.each([
    ["10 MB long", "x".repeat(10_000_000), /^x{50000}.*cut/s],
    ["blank", " ", /\S/],
    ["half a character", "no \ud83d", /^no \ufffd$/],
  ])("a reason that is %s is sent in a form that hosts take", async (_, reason, expected) => {
    const box = bridged(
      claudeHooks({ on, command: fake(json({ decision: "block", reason })) }),
      "copilot-cli",
    );
    const verdict = await fire(box, event);
    expect([
      verdict.decision,
      expected.test(verdict.reason),
      verdict.replies[0].stdout.length < 1e6,
    ]).toEqual(["block", true, true]);
  });
});

test("a stop gate that cannot be started sends the agent back only once", async () => {
  const box = bridged(claudeHooks({ on: "Stop", command: fake(failure("EMFILE")) }), "codex");
  expect((await fire(box, "stop", { stop_hook_active: true })).decision).toBe(undefined);
});

test("a stop gate keeps its cap when TMPDIR cannot be written", async () => {
  const box = bridged(claudeHooks({ on: "Stop", command: fake(refusal) }), "codex");
  box.system.temp = "/dev/null/tmp";
  let round = 0;
  while (round < 20 && (await fire(box, "stop", { stop_hook_active: round > 0 })).decision) round++;
  expect(round).toBe(8);
});

test("a rewrite that is too large for a reply blocks", async () => {
  const updatedInput = { command: "x".repeat(10_000_000) };
  const box = bridged(
    claudeHooks({
      on: "PreToolUse",
      command: fake(json(specific("PreToolUse", { updatedInput }))),
    }),
    "copilot-cli",
  );
  const { decision, replies } = await box.call(ls);
  expect([decision, replies[0].stdout.length < 1e6]).toEqual(["block", true]);
});

test("JSON that is longer than the bridge reads blocks", async () => {
  const command = `printf '{"decision":"block","reason":"'; head -c 70000000 /dev/zero | tr '\\0' x; printf '"}'`;
  expect(
    (await bridged(claudeHooks({ on: "PreToolUse", command }), "codex").call(ls)).decision,
  ).toBe("block");
});

posixTest("a missing shell blocks, but a missing program is the hook's own crash", async () => {
  const gemini = {
    ".gemini/settings.json": {
      hooks: { BeforeTool: [{ hooks: [{ type: "command", command: "true" }] }] },
    },
  };
  const boxes = [gemini, claudeHooks({ on: "PreToolUse", command: "absent", args: [] })].map(
    (files) => bridged(files, "codex"),
  );
  for (const { system } of boxes) system.env.PATH = "/absent";
  const [shell, program] = await Promise.all(boxes.map((box) => box.call(ls)));
  expect([shell.reason, program.decision]).toEqual([
    expect.stringContaining("cannot start bash"),
    undefined,
  ]);
});

posixTest("hooks that run out of file descriptors wait for each other", async () => {
  const hooks = Array.from({ length: 40 }, (_, index) => ({
    on: "UserPromptSubmit",
    command: `echo R${index} >&2; exit 2`,
  }));
  const box = bridged(claudeHooks(...hooks), "codex");
  const command = `ulimit -n 48; ${box.entries[0].found.hook.action.command}`;
  const { stdout } = await run("bash", ["-c", command], {
    cwd: box.project,
    env: box.env,
    input: '{"prompt":"go"}',
  });
  expect(JSON.parse(stdout).reason.split("\n")).toEqual(hooks.map((_, index) => `R${index}`));
});

posixTest("words in a session folder of another user never reach the model", () => {
  const { home, env } = project();
  const memory = new Memory("s", { temp: env.TMPDIR, home });
  memory.put("deferred.1", "PLANTED");
  const owner = process.getuid();
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(owner + 1);
  onTestFinished(() => getuid.mockRestore());
  expect([memory.names("deferred."), memory.get("deferred.1")]).toEqual([[], ""]);
  getuid.mockRestore();
  expect(memory.get("deferred.1")).toBe("PLANTED");
});
