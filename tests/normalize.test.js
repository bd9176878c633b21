import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { normalize } from "../src/index.ts";
import { checkout } from "./support/process.js";
import { project } from "./support/project.js";

const [CLAUDE, AFK, AGY, CURSOR] = [
  ".claude/settings.json",
  ".afk/hooks.json",
  ".agents/hooks.json",
  ".cursor/hooks.json",
];
const run = (path, content, options) =>
  normalize({
    sources: [
      { path, text: typeof content === "string" ? content : JSON.stringify(content, null, 2) },
    ],
    ...options,
  });
const example = (folder) => readFileSync(`${checkout}examples/afk/${folder}/hooks.json`, "utf8");
const handler = { type: "command", command: "x" };
const group = { hooks: [handler] };

test.each([
  [
    "AFK buckets",
    AFK,
    example("legacy-buckets"),
    {
      hooks: [
        { on: ["BeforeToolUse"], command: "sh tools/guard.sh", blocking: true },
        { on: ["BeforeCompact"], command: "cat tools/keep.json", json_output: true },
      ],
    },
  ],
  [
    "a Claude-style map for AFK",
    AFK,
    example("claude-style"),
    { hooks: [{ on: ["BeforeToolUse:bash"], timeout_seconds: 10, command: "sh tools/guard.sh" }] },
  ],
  [
    "an AFK mixture",
    AFK,
    { a: 1, Notify: { command: "n" }, hooks: [{ on: "notify", command: "m" }] },
    { a: 1, hooks: ["m", "n"].map((command) => ({ on: ["Notify"], command })) },
  ],
  [
    "a handler outside its group",
    CLAUDE,
    { hooks: { PreToolUse: [{ matcher: "Bash", command: "x" }] } },
    { hooks: { PreToolUse: [{ matcher: "Bash", ...group }] } },
  ],
  [
    "a missing wrapper",
    CLAUDE,
    { model: "m", Stop: [group], hooks: { Stop: [group] } },
    { model: "m", hooks: { Stop: [group, group] } },
  ],
  [
    "a wrong-case event",
    ".codex/hooks.json",
    { hooks: { pre_tool_use: [group] } },
    { hooks: { PreToolUse: [group] } },
  ],
  [
    "an event that is not a list",
    ".gemini/settings.json",
    { hooks: { AfterAgent: handler } },
    { hooks: { AfterAgent: [group] } },
  ],
  [
    "a group in a flat list",
    AGY,
    { g: { enabled: false, Stop: [{ matcher: "*", ...group }] } },
    { g: { enabled: false, Stop: [handler] } },
  ],
  ["events under no name", AGY, { PreToolUse: [handler] }, { hooks: { PreToolUse: [group] } }],
  [
    "Cursor with groups and no version",
    CURSOR,
    { hooks: { PreToolUse: [{ matcher: "Shell", ...group }] } },
    { version: 1, hooks: { preToolUse: [{ ...handler, matcher: "Shell" }] } },
  ],
  [
    "a byte order mark and a trailing comma",
    ".codex/hooks.json",
    '\uFEFF{"hooks": {"Stop": [],},}',
    { hooks: { Stop: [] } },
  ],
])("%s", (_, path, content, expected) => {
  const { files, findings } = run(path, content);
  expect(JSON.parse(files[0].text)).toEqual(expected);
  expect(findings[0]).toMatchObject({ code: "repaired", source: { file: path } });
  expect(run(path, files[0].text)).toMatchObject({
    findings: [],
    files: [{ change: "unchanged" }],
  });
});

test("all other bytes stay", () => {
  const text =
    '{ // ours\r\n\t"ui": {"a":1.50},\r\n\t"hooks": { "afteragent": [ {"hooks":[{"type":"command","command":"x"}]} ] }\r\n}';
  expect(run(".gemini/settings.json", text).files[0].text).toBe(
    text.replace("afteragent", "AfterAgent"),
  );
});

test.each([
  [AFK, { hooks: { Stop: [group] } }, /does not document its key/],
  [
    AFK,
    { hooks: { PreToolUse: [{ matcher: "Edit", ...group }] } },
    /no qualifier for the matcher "Edit"/,
  ],
  [AGY, { g: { Stop: [{ matcher: "x", ...group }] } }, /would run every time/],
  [
    ".github/hooks/a.json",
    { hooks: { pretooluse: [handler] } },
    /could be "preToolUse" or "PreToolUse"/,
  ],
  [CLAUDE, { hooks: { Stop: [{ matcher: { tools: [] }, ...group }] } }, /must be a string/],
  [".gemini/settings.json", '{"hooks": {"AfterAgent": { // why\n"command": "x"}}}', /comment/],
])("%s: %j is refused", (path, content, cause) => {
  expect(() => run(path, content)).toThrow(cause);
});

test("the command prints, checks and writes", async () => {
  const box = project({ [AFK]: example("legacy-buckets") });
  const { stdout, stderr } = await box.hookport(`normalize ${AFK}`);
  expect(stderr).toMatch(/legacy bucket into a definition \(line 2, 3\)/);
  expect([(await box.hookport(`normalize ${AFK} --check`)).status, box.read(AFK)]).toEqual([
    1,
    example("legacy-buckets"),
  ]);
  await box.hookport(`normalize ${AFK} --write`);
  expect([(await box.hookport(`normalize ${AFK} --check`)).status, box.read(AFK)]).toEqual([
    0,
    stdout,
  ]);
});
