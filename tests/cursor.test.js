// What Cursor's own hook runtime does, played by the stand-in, which needs no binary.
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { lint } from "../src/index.ts";
import { cursors } from "./hosts/stand-ins/cursor.js";
import { bridged, fake, json } from "./support/bridge.js";
import { claudeHooks, codexHooks, specific } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { project } from "./support/project.js";

const CURSOR = ".cursor/hooks.json";
const [cursor] = cursors;
const guard = {
  on: "PreToolUse",
  matcher: "Bash",
  command: "grep -q denied && { echo REASON >&2; exit 2; }; true # a guard",
};
const steps = [{ shell: "touch denied" }, { shell: "touch fine" }];
const cursorHooks = (hooks) => ({ [CURSOR]: { version: 1, hooks } });
const manifest = (targets, ...hooks) => ({
  "hookport.json": { version: 1, name: "t", targets, hooks },
});

async function expectGuarded(box, host, turn) {
  const { told } = await host.play(box, { steps, ...turn });
  expect([box.has("denied"), box.has("fine"), told.includes("REASON")]).toEqual([
    false,
    true,
    true,
  ]);
}

describe.each(cursors)("$label", (host) => {
  posixTest.each([
    ["its own file", codexHooks(guard), "convert --to cursor"],
    ["a bridged entry in Claude Code's file", codexHooks(guard), "convert --to claude-code"],
    ["both", codexHooks(guard), "convert --to claude-code,cursor"],
    [
      "a plain entry in Claude Code's file",
      manifest(["claude-code"], {
        name: "g",
        on: "before-tool",
        tools: ["shell"],
        run: guard.command,
      }),
      "generate",
    ],
  ])("a guard in %s refuses one call and passes the next", async (_, files, line) => {
    const box = project(files);
    await box.hookport(line);
    await expectGuarded(box, host);
  });
});

posixTest("a plugin's stop gate is found from the workspace", async () => {
  const box = project(
    manifest(["cursor"], {
      name: "g",
      on: "stop",
      run: "grep -q 'active\":false' && { echo GO-ON >&2; exit 2; }; true",
    }),
  );
  await box.hookport("generate --plugin out");
  expect((await cursor.play(box, { pluginRoot: `${box.project}/out/cursor` })).told).toContain(
    "GO-ON",
  );
});

describe("its file", () => {
  const prompt = "See https://example.com/a, src/**/*.ts and .a // empty";

  posixTest("keeps text that Cursor would take for a comment", async () => {
    const box = project({
      "src.json": claudeHooks(guard, { on: "PreToolUse", type: "prompt", prompt })[
        ".claude/settings.json"
      ],
    });
    await box.hookport("convert src.json --from claude-code --to cursor");
    await expectGuarded(box, cursor);
    expect([box.json(CURSOR).hooks.preToolUse[0].prompt, /\/[/*]/.test(box.read(CURSOR))]).toEqual([
      prompt,
      false,
    ]);
    expect(
      (await box.hookport("convert src.json --from claude-code --to cursor --check")).status,
    ).toBe(0);
  });

  posixTest("gets no command with an address", async () => {
    const run = "grep -q denied && { echo REASON https://example.com >&2; exit 2; }; true";
    const box = project({
      ...manifest(["cursor"], { name: "g", on: "before-tool", protocol: "cursor", run }),
      ...codexHooks({ ...guard, command: run }),
    });
    expect(
      (await box.report("convert --from codex --to cursor --no-bridge --dry-run")).hooks[0].targets
        .cursor.grade,
    ).toBe("dropped");
    await box.hookport("generate");
    await expectGuarded(box, cursor);
  });

  const withStop = (hook) => JSON.stringify(cursorHooks({ stop: [hook] })[CURSOR]);
  test.each([
    [withStop({ command: "jq '.a // empty'" }), "file-dropped"],
    [withStop({ type: "prompt", prompt }), "file-dropped"],
    [withStop({ command: "ls src/**/*.ts" }), "invalid-entry"],
    [withStop({ command: "x", timeout: "5" }), "file-dropped"],
    [withStop({ command: "x", loop_limit: 0 }), "file-dropped"],
    [withStop({ hooks: [{ command: "x" }] }), "file-dropped"],
    [
      JSON.stringify(cursorHooks({ preToolUse: [{ command: "x", matcher: "(" }] })[CURSOR]),
      "file-dropped",
    ],
    [`\uFEFF${withStop({ command: "x" })}`, "file-dropped"],
    [withStop({ command: "x" }).replace("]", ",]"), "file-dropped"],
    [withStop({ command: "x" }).replace("1", '"1"'), "file-dropped"],
    [`// ours\n${withStop({ command: "ls src/*.ts" })}`, undefined],
  ])("%s is %s", (text, code) => {
    expect(lint({ sources: [{ path: CURSOR, text }] }).findings[0]?.code).toBe(code);
  });
});

describe("as a target", () => {
  const rewriting = (change) =>
    claudeHooks({
      on: "PreToolUse",
      matcher: "Write",
      command: fake(({ tool_input }) =>
        json(specific("PreToolUse", { updatedInput: { ...tool_input, ...change } })),
      ),
    });

  test("a write's path can be rewritten, but a change to its content blocks", async () => {
    const [path, content] = [{ file_path: "/b" }, { content: "masked" }].map((change) =>
      bridged(rewriting(change), "cursor"),
    );
    expect([
      (await path.call({ write: "/a" })).args.file_path,
      (await content.call({ write: "/a" })).decision,
    ]).toEqual([resolve(path.project, "/b"), "block"]);
    expect(content.codes).toContain("rewrite-becomes-block");
  });

  test("a fetch is guarded, and a shell's output is shown", async () => {
    const box = bridged(
      claudeHooks(
        { on: "PreToolUse", matcher: "WebFetch", command: fake() },
        { on: "PostToolUse", command: fake() },
      ),
      "cursor",
    );
    await box.call({ tool: ["Fetch", { url: "http://a" }] });
    await box.fire("after-tool", { shell: "ls", with: { tool_output: '{"output":"OUT"}' } });
    expect(
      box.runs.map(({ payload }) => payload.tool_response?.stdout ?? payload.tool_input.url),
    ).toEqual(["http://a", "OUT"]);
  });

  test.each([
    [{ on: "Stop", type: "prompt", prompt: "Done?" }, "dropped", "error"],
    [{ on: "PreToolUse", matcher: "mcp__db__.*", command: "x" }, "approximate", "warning"],
  ])("%j is %s", (hook, grade, severity) => {
    const { grades, report } = bridged(claudeHooks(hook), "cursor");
    expect([grades[0], report.findings.find(({ code }) => code !== "runs-twice").severity]).toEqual(
      [grade, severity],
    );
  });

  test("the original runs twice only if its file has a matcher", () => {
    const codes = [undefined, "Bash"].map((matcher) =>
      bridged(claudeHooks({ ...guard, matcher }), "cursor").codes.includes("runs-twice"),
    );
    expect(codes).toEqual([false, true]);
  });
});

describe("as a source", () => {
  const answering = (on, answer) =>
    bridged(cursorHooks({ [on]: [{ command: fake(answer) }] }), "claude-code");

  test.each([
    [{ stdout: 'log {x}\n{"permission":"allow"}' }, { decision: undefined }],
    [
      {
        stdout:
          '{"permission":"allow"}\n{\n  "permission": "deny",\n  "user_message": "REASON }"\n}\ndone',
      },
      { decision: "block", reason: "REASON }" },
    ],
    [json({ decision: "block", reason: "REASON" }), { decision: "block", reason: "REASON" }],
    [json({ decision: "deny" }), { decision: "block" }],
    [json({ continue: false }), { decision: "block" }],
    [
      { status: 2, stdout: "REASON" },
      { decision: "block", reason: "REASON" },
    ],
    [json({ additional_context: "MORE" }), { decision: undefined, context: "MORE" }],
  ])("before a tool, %j is read as Cursor reads it", async (answer, verdict) => {
    expect(await answering("preToolUse", answer).call({ shell: "ls" })).toMatchObject(verdict);
  });

  test("on a prompt, decision: block blocks", async () => {
    expect(
      (await answering("beforeSubmitPrompt", json({ decision: "block" })).fire("prompt")).decision,
    ).toBe("block");
  });

  test("an edit is shown as the whole new file", async () => {
    const box = answering("preToolUse");
    box.put({ a: "one two three" });
    await box.call({ tool: ["Edit", { file_path: "a", old_string: "two", new_string: "$&" }] });
    expect(box.runs[0].payload.tool_input.content).toBe("one $& three");
  });
});
