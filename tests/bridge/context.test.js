// Context that reaches the model at home reaches it through the bridge.

import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { bridged, fake, json } from "../support/bridge.js";
import { claudeHooks, codexHooks, geminiHooks, specific } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";

const ls = { shell: "ls" };
const lines = (mark, count = 120) =>
  Array.from({ length: count }, (_, index) => `${mark}-${index} ${"word ".repeat(11)}`).join("\n");
const giving = (on, text) => ({
  on,
  command: fake(json(specific(on, { additionalContext: text }))),
});
const three = (on) => ["A", "B", "C"].map((mark) => giving(on, lines(mark)));
const countIn = (text) => new Set(text.match(/[ABC]-\d+ /g)).size;
const parsed = ({ replies }) => replies.map(({ stdout }) => JSON.parse(stdout || "{}"));

describe("within a host's cap", () => {
  test.each([
    ["session-start", "SessionStart"],
    ["prompt", "UserPromptSubmit"],
  ])("each hook on %s has Claude Code's cap to itself", async (event, on) => {
    const contexts = parsed(await bridged(codexHooks(...three(on)), "claude-code").fire(event)).map(
      (reply) => reply.hookSpecificOutput.additionalContext,
    );
    expect([contexts.map(({ length }) => length <= 10_000), countIn(contexts.join())]).toEqual([
      [true, true, true],
      360,
    ]);
  });

  test("after a tool, more goes to Claude Code as feedback", async () => {
    const [reply] = parsed(
      await bridged(codexHooks(...three("PostToolUse")), "claude-code").fire("after-tool", ls),
    );
    expect([reply.decision, countIn(reply.reason), reply.hookSpecificOutput]).toEqual([
      "block",
      360,
      undefined,
    ]);
  });

  test("after a tool, more goes to Copilot CLI behind the result", async () => {
    const result = "OUT\n<shellId: 1 completed with exit code 0>";
    const box = bridged(claudeHooks(...three("PostToolUse")), "copilot-cli");
    const [{ modifiedResult }] = parsed(
      await box.fire("after-tool", { ...ls, with: { toolResult: { textResultForLlm: result } } }),
    );
    expect([
      modifiedResult.textResultForLlm.startsWith(result),
      countIn(modifiedResult.textResultForLlm),
    ]).toEqual([true, 360]);
  });

  test("Codex is told to take all of it", () => {
    expect(
      bridged(geminiHooks(giving("SessionStart", "x")), "codex").entries[0].found.entry.handler
        .additionalContextLimit,
    ).toBe(0);
  });

  posixTest(
    "where there is no other way, the model gets a file, and the rest at the next calls",
    async () => {
      const box = bridged(
        claudeHooks(...three("PreToolUse").map((hook) => ({ ...hook, if: "Bash(ls)" }))),
        "cursor",
      );
      const contexts = [];
      for (const shell of ["ls", "pwd", "pwd", "pwd"])
        contexts.push((await box.call({ shell })).context ?? "");
      expect([
        Math.max(...contexts.map(({ length }) => length)) <= 10_000,
        countIn(contexts.join()),
        contexts[3],
      ]).toEqual([true, 360, ""]);
      expect(countIn(readFileSync(/ in ((\/|\w:).*\.txt)/.exec(contexts[0])[1], "utf8"))).toBe(360);
    },
  );
});

describe("from the background", () => {
  const late = (on) =>
    `echo log; echo '${JSON.stringify(specific(on, { additionalContext: "LATE" }))}'`;
  const delivery = {
    antigravity: ["prompt", { with: { invocationNum: 1 } }],
    opencode: ["after-tool", { write: "a", with: { result: { outcome: "success", text: "" } } }],
  };
  const next = (box, to) => box.fire(...(delivery[to] ?? ["after-tool", { write: "a" }]));
  const arrives = (box, to, text) =>
    vi.waitFor(async () => expect((await next(box, to)).context).toContain(text), 10_000);

  posixTest.each(["gemini-cli", "copilot-cli", "cursor", "antigravity", "opencode"])(
    "it comes once, with a later event, on %s",
    async (to) => {
      const box = bridged(
        claudeHooks({ on: "SessionStart", async: true, command: late("SessionStart") }),
        to,
      );
      expect((await box.fire("session-start")).context).toBe(undefined);
      await arrives(box, to, "LATE");
      expect((await next(box, to)).context).toBe(undefined);
    },
  );

  posixTest("so does the stderr of exit 2", async () => {
    const box = bridged(
      claudeHooks({
        on: "PreToolUse",
        matcher: "Bash",
        async: true,
        command: "echo LATE >&2; exit 2",
      }),
      "gemini-cli",
    );
    expect((await box.call(ls)).decision).toBe(undefined);
    await arrives(box, "gemini-cli", "LATE");
  });

  test("a host that has background hooks runs them itself, beside the others", () => {
    const box = bridged(
      claudeHooks(
        { on: "PostToolUse", async: true, command: "a" },
        { on: "PostToolUse", command: "b" },
      ),
      "codex",
    );
    expect(box.entries.map(({ found }) => found.entry.handler.async)).toEqual([true, undefined]);
  });

  posixTest.each([
    [
      "its command",
      (script) => claudeHooks({ on: "PreToolUse", matcher: "Bash", timeout: 0.2, command: script }),
    ],
    [
      "a script",
      (script) => ({
        ...claudeHooks({
          on: "PreToolUse",
          matcher: "Bash",
          timeout: 0.2,
          command: 'sh "$CLAUDE_PROJECT_DIR/a.sh"',
        }),
        "a.sh": script,
      }),
    ],
  ])(
    'a first line of {"async":true} from %s sends a hook there, past its timeout',
    async (_, files) => {
      const box = bridged(
        files(
          `echo '{"async":true}'; until [ -f go ]; do sleep 0.05; done; sleep 0.3; echo log >&2; ${late("PreToolUse")}`,
        ),
        "codex",
      );
      expect(await box.call(ls)).toMatchObject({ decision: undefined, message: undefined });
      box.put({ go: "" });
      await arrives(box, "codex", "LATE");
    },
  );

  posixTest("such a hook cannot block, but one that prints it later can", async () => {
    const boxes = ["", "echo log; "].map((first) =>
      bridged(
        claudeHooks({ on: "PreToolUse", command: `${first}echo '{"async":true}'; exit 2` }),
        "codex",
      ),
    );
    expect([(await boxes[0].call(ls)).decision, (await boxes[1].call(ls)).decision]).toEqual([
      undefined,
      "block",
    ]);
  });
});
