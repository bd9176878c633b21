// What a guard is shown of a call.

import { symlinkSync } from "node:fs";
import { sep } from "node:path";
import { describe, expect, test } from "vitest";
import { bridged, fake, json, refusal } from "../support/bridge.js";
import { claudeHooks, codexHooks, copilotHooks, decide, specific } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { passedOver, selected } from "../support/wrappers.js";

const guard = (matcher, answer, rest) => ({
  on: "PreToolUse",
  matcher,
  command: fake(answer),
  ...rest,
});

test("if sees through the wrappers that Claude Code does, and no others", async () => {
  const box = bridged(claudeHooks(guard("Bash", {}, { if: "Bash(git push *)" })), "codex");
  for (const shell of [...selected, ...passedOver]) await box.call({ shell });
  expect(box.runs.map(({ payload }) => payload.tool_input.command)).toEqual(selected);
});

test("Copilot CLI's progress lines are not part of a reply", async () => {
  const stdout =
    '{"type":"progress","message":"a"}\n{\n"permissionDecision":"deny"}\n { "message": "b", "type": "progress" }\n';
  expect(
    (
      await bridged(
        copilotHooks({ on: "preToolUse", command: fake({ stdout }) }),
        "claude-code",
      ).call({ shell: "ls" })
    ).decision,
  ).toBe("block");
});

describe("a path is the one that Gemini CLI will use", () => {
  async function shown(tool, event = "before-tool", fields = {}) {
    const box = bridged(
      {
        ...claudeHooks(guard(), { on: "PostToolUse", command: fake() }),
        "@kept/a": "",
        "deep/b": "",
      },
      "gemini-cli",
    );
    const { reason } = await box.fire(event, { tool, with: fields });
    return box.runs[0]?.payload.tool_input.file_path.replace(box.project, ".") ?? reason;
  }

  test.each([
    ["@lock.json", "./lock.json"],
    ["@/lock.json", "./lock.json"],
    ["@kept/new", "./@kept/new"],
    ["a%20b/%2e%2e/%6cock", "./lock"],
    ["100%", "./100%"],
    ["lo\0ck", "./lock"],
    ["~/a", "./~/a"],
  ])("%j", async (file_path, expected) => {
    expect(await shown(["write_file", { file_path, content: "" }])).toBe(
      expected.replaceAll("/", sep),
    );
  });

  const edit = ["replace", { file_path: "b", old_string: "x", new_string: "y" }];
  test("an edit of a file that the host would search for is sent back for its whole path", async () => {
    expect(await shown(edit)).toMatch(/whole path/);
  });

  test("afterwards, the result tells which file that was", async () => {
    expect(
      await shown(edit, "after-tool", {
        tool_response: { llmContent: "Successfully modified file: /p/deep/b (1 replacements)." },
      }),
    ).toBe("/p/deep/b");
  });
});

test("a fetch by its address alone is guarded on Gemini CLI", async () => {
  const box = bridged(claudeHooks(guard("WebFetch")), "gemini-cli");
  await box.call({ tool: ["web_fetch", { url: "http://a" }] });
  expect(box.runs[0].payload.tool_input.url).toBe("http://a");
});

describe("a project that is entered through a link", () => {
  function linked() {
    const box = bridged(
      { ...claudeHooks(guard("Write", refusal, { if: "Write(secrets/**)" })), "secrets/keep": "" },
      "codex",
    );
    symlinkSync(box.project, `${box.home}/link`);
    symlinkSync("secrets", `${box.project}/alias`);
    return [box, `${box.home}/link`];
  }

  posixTest.each([
    ["by the entry", (link) => ({ write: "secrets/a", root: link })],
    ["by the payload", (link) => ({ write: "secrets/a", with: { cwd: link } })],
    ["by the call", (link) => ({ write: `${link}/secrets/new/a` })],
  ])("%s has one root", async (_, step) => {
    const [box, link] = linked();
    expect((await box.call(step(link))).decision).toBe("block");
    const [{ env, payload }] = box.runs;
    expect([
      env.CLAUDE_PROJECT_DIR,
      payload.cwd,
      payload.tool_input.file_path.startsWith(`${box.project}/secrets/`),
    ]).toEqual([box.project, box.project, true]);
  });

  posixTest("if also follows a link inside it", async () => {
    expect((await linked()[0].call({ write: "alias/a" })).decision).toBe("block");
  });
});

describe("a patch's deletes and moves", () => {
  const patch =
    "*** Delete File: a.test.js\n*** Add File: new\n+x\n*** Update File: it's\n*** Move to: -b\n@@\n-x\n+y";
  const commands = ({ runs }) =>
    runs.map(({ payload }) => (payload.tool_input ?? payload.toolArgs).command);

  test.each(["codex", "copilot-cli", "opencode"])(
    "reach a shell guard on %s as rm and mv",
    async (to) => {
      const box = bridged(claudeHooks(guard("Bash")), to);
      await box.call({ patch });
      expect(commands(box)).toEqual(["rm a.test.js", "mv 'it'\\''s' ./-b"]);
    },
  );

  test("so does Cursor's Delete, which a Codex guard sees as a patch", async () => {
    const boxes = [claudeHooks(guard("Bash")), codexHooks(guard("apply_patch"))].map((files) =>
      bridged(files, "cursor"),
    );
    for (const box of boxes) await box.call({ tool: ["Delete", { file_path: "a" }] });
    expect(boxes.flatMap(commands)).toEqual([
      "rm a",
      "*** Begin Patch\n*** Delete File: a\n*** End Patch\n",
    ]);
  });

  test("are subject to if", async () => {
    const box = bridged(claudeHooks(guard("Bash", refusal, { if: "Bash(rm *)" })), "codex");
    const verdicts = [await box.call({ patch }), await box.call({ write: "a" })];
    expect([verdicts.map(({ decision }) => decision), commands(box)]).toEqual([
      ["block", undefined],
      ["rm a.test.js"],
    ]);
  });

  test("are not shown to a hook whose own host has only patches, or after the call", async () => {
    const boxes = [
      codexHooks(guard("Bash")),
      claudeHooks({ ...guard("Bash"), on: "PostToolUse" }),
    ].map((files) => bridged(files, "opencode"));
    await boxes[0].call({ patch });
    await boxes[1].fire("after-tool", {
      patch,
      with: { result: { outcome: "success", text: "" } },
    });
    expect(boxes.flatMap(commands)).toEqual([]);
  });

  test("get no grant from a shell guard, and its rewrite blocks", async () => {
    const grant = json(specific("PermissionRequest", { decision: { behavior: "allow" } }));
    const granted = await bridged(
      claudeHooks({ ...guard("Bash", grant), on: "PermissionRequest" }),
      "codex",
    ).fire("permission", { patch });
    const rewritten = await bridged(
      claudeHooks(
        guard("Bash", json(decide("allow", "", { updatedInput: { command: "trash a" } }))),
      ),
      "codex",
    ).call({ patch });
    expect([granted.decision, rewritten.decision, rewritten.reason]).toEqual([
      undefined,
      "block",
      expect.stringContaining("trash a"),
    ]);
  });
});

describe("tool lists are open", () => {
  const gradesOf = ({ report }) => [
    report.hooks[0].targets.codex.grade,
    report.findings[0].code,
    report.findings[0].severity,
  ];
  const antigravity = (matcher) => ({
    ".agents/hooks.json": { g: { PreToolUse: [{ matcher, hooks: [{ command: "x" }] }] } },
  });

  test.each([
    [claudeHooks(guard("BrandNewTool")), ["dropped", "tool-missing", "error"]],
    [claudeHooks(guard("Bash|BrandNewTool")), ["approximate", "tool-missing", "warning"]],
    [
      copilotHooks({ on: "preToolUse", matcher: "sql", command: "x" }),
      ["dropped", "tool-missing", "error"],
    ],
    [antigravity("browser_.*"), ["dropped", "tool-missing", "error"]],
    [antigravity("future_.*"), ["dropped", "tool-missing", "error"]],
    [claudeHooks(guard("bash")), ["dropped", "dead-matcher", "warning"]],
    [claudeHooks(guard("Bash(ls *)")), ["dropped", "dead-matcher", "warning"]],
  ])("%j", (files, expected) => {
    expect(gradesOf(bridged(files, "codex"))).toEqual(expected);
  });

  test.each(["BrandNewTool", "Brand.*"])(
    "a hook for %s runs through the bridge on its own host",
    async (matcher) => {
      const hook = { name: "g", on: "before-tool", matcher, env: { A: "1" }, run: fake(refusal) };
      const box = bridged(
        { "hookport.json": { version: 1, name: "t", targets: ["claude-code"], hooks: [hook] } },
        "claude-code",
      );
      const verdicts = [
        await box.call({ tool: ["BrandNewTool", {}] }),
        await box.call({ shell: "ls" }),
      ];
      expect([box.grades, verdicts.map(({ decision }) => decision)]).toEqual([
        ["bridged"],
        ["block", undefined],
      ]);
    },
  );
});
