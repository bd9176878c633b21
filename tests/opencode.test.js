// Reading hand-written plugins, and the module that hookport writes.

import { describe, expect, test } from "vitest";
import { convert } from "../src/index.ts";
import { claudeHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { example, project } from "./support/project.js";

const PATH = ".opencode/plugins/guard.ts";
const read = (text, files = {}) =>
  convert({ sources: [{ path: PATH, text }], to: ["claude-code"], project: files });
const problems = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "info")
    .map(({ severity, code, source }) => `${severity} ${code} ${source.line}`);
const refuse = '"tool.execute.before": async () => { throw new Error("no") }';
const guard = (body, before = "") =>
  `${before}\nexport const P = async ({ client, $ }) => ({\n"tool.execute.before": async (input, output) => {\n${body}\n}})`;

describe("shapes", () => {
  const helpers = {
    ".opencode/node_modules/@goodfoot/agent-hooks/package.json": "{}",
    ".opencode/lib.ts": `export const hooks = () => ({ ${refuse} })`,
  };
  const imported =
    'import { defineOpenCodePlugin, guardAdvisory } from "@goodfoot/agent-hooks/opencode";';
  test.each([
    `export const P: Plugin = async () => { return { ${refuse} } }`,
    `export const P = async () => ({ ${refuse} }); export default P`,
    `const P = (async () => ({ ${refuse} })) satisfies Plugin; export default P`,
    `export default async function () { if (!on) return {}; const hooks = { ${refuse} }; return hooks }`,
    `export function P() { const hooks = {}; hooks["tool.execute.before"] = check; return hooks }`,
    `export const P = () => ({ ...(on ? { ${refuse} } : {}), ...(on && {}) })`,
    'export const P = (ctx) => ({ "tool.execute.before": makeGuard(ctx) as any }); function makeGuard() { return () => {} }',
    'export const P = () => ({ async "tool.execute.before"() { throw 1 } })',
    `export default { id: "p", server: async () => ({ ${refuse} }) }`,
    `module.exports = { id: "p", server: async () => ({ ${refuse} }) }`,
    `import { Plugin } from "@opencode/plugin"; export default { ...Plugin.define({ id: "p", setup(ctx) { ctx.tool.hook("execute.before", f) } }), server: () => ({ ${refuse} }) }`,
    'export default { id: "p", async setup({ tool }) { await tool.hook("execute.before", () => { throw 1 }) } }',
    `${imported} export default defineOpenCodePlugin({ id: "p", server: async () => ({ ${refuse} }) })`,
    'class G { constructor(ctx) { this.ctx = ctx } on() { this.ctx.tool.hook("execute.before", f) } } export default { id: "p", setup: (ctx) => new G(ctx).on() }',
    'export default { id: "p", server: () => ({}), setup(ctx) { ctx.tool.hook("execute.before", f) } }',
    'import { hooks } from "../lib"; export const P = () => hooks()',
  ])("%s", (text) => {
    const report = read(text, helpers);
    expect(report.hooks).toMatchObject([
      { name: "guard", event: "before-tool", targets: { "claude-code": { grade: "bridged" } } },
    ]);
  });

  test("each handled type of event is a hook, at its line", () => {
    const report = read(
      `${imported}
export const P = () => ({ event: guardAdvisory("event", async ({ event }) => {
  switch ((event as any)?.type) {
    case "session.idle": return notify();
    case "todo.updated": notify(); break;
    case "session.updated": break;
  }
  if (event.type === "session.created") notify();
}, "continue") })`,
      helpers,
    );
    expect(
      report.hooks.map(({ event, source, targets }) => [
        event,
        source.line,
        targets["claude-code"].grade,
      ]),
    ).toEqual([
      ["stop", 4, "bridged"],
      ["event:todo.updated", 5, "dropped"],
      ["session-start", 8, "bridged"],
    ]);
    expect(problems(report)).toEqual(["warning event-missing 5"]);
  });

  test("a plugin that opencode.json lists is read, with its options", async () => {
    const box = project({
      "opencode.json": { plugin: [["./tools/guard.mjs", { word: "secret" }], "some-package"] },
      "tools/guard.mjs":
        'export default (_, { word }) => ({ "tool.execute.before": (_, { args }) => { if (args.command.includes(word)) throw new Error("no") } })',
    });
    expect((await box.report("convert --to codex")).findings[0]).toMatchObject({
      code: "module-unresolved",
      severity: "error",
    });
    const verdicts = async (command) =>
      (await box.report(["test", "--shell", command])).tests[0].results.map(
        ({ host, verdict }) => `${host} ${verdict}`,
      );
    expect([await verdicts("cat secret"), await verdicts("ls")]).toEqual([
      ["codex block", "opencode block"],
      ["codex allow", "opencode allow"],
    ]);
  });
});

test.each([
  ['if (input.tool === "bash") throw 1', "bash"],
  ['if (input.tool !== "write" && input.tool !== "edit") return; throw 1', "write|edit"],
  [
    'const tool = String(input?.tool ?? "").toLowerCase(); if (tool !== "bash") return; throw 1',
    "bash",
  ],
  ['const { tool } = input; if (!["read", "grep"].includes(tool)) return; throw 1', "read|grep"],
  ["if (TOOLS.has(input.tool) && bad(output)) throw 1", "bash", 'const TOOLS = new Set(["bash"])'],
  [
    'switch (input.tool) { case "read": case "edit": check(); break; case "bash": break }',
    "read|edit",
  ],
  ['try { if (input.tool === "bash") check() } catch {}', "bash"],
  ['log(); if (input.tool === "bash") throw 1', undefined],
  ['if (bad(output) && input.tool === "bash") throw 1', undefined],
  ['if (input.tool === "bash" || output.args.x) throw 1', undefined],
  ['if (input.tool === "bash") return; throw 1', undefined],
  ['if (input.tool === "bash") check(); else check()', undefined],
  ['let tool = input.tool; tool = "bash"; if (tool === "bash") throw 1', undefined],
  ['if (output.tool === "bash") throw 1', undefined],
  [
    "if (TOOLS.includes(input.tool)) throw 1",
    undefined,
    'const TOOLS = ["bash"]; TOOLS.push("write")',
  ],
  ["if (TOOLS.includes(input.tool)) throw 1", undefined, 'const TOOLS = ["bash"]; extend(TOOLS)'],
  ['switch (input.tool) { case "bash": break; default: throw 1 }', undefined],
])("the filter of `%s` is %s", (body, filter, before) => {
  expect(read(guard(body, before)).hooks[0].filter).toBe(filter);
});

test.each([
  [
    "logging and toasts",
    guard(
      "await client.app.log({}); await client?.tui.showToast({}); await $`ls`.nothrow().text()",
    ),
    [],
  ],
  ["the client in a guard", guard("await client.session.get({})"), ["error module-api 4"]],
  [
    "the client in a guard's helper",
    guard("await look(client)", "function look(api) { return api.session.messages() }"),
    ["error module-api 1"],
  ],
  [
    "the client elsewhere",
    'export const P = (ctx) => ({\n"tool.execute.after": () => ctx.client.session.get() })',
    ["warning module-api 2"],
  ],
  [
    "the client in another callback",
    `export const P = ({ client }) => ({ ${refuse},\n"chat.params": () => client.session.get() })`,
    ["warning event-missing 2"],
  ],
  ["Bun in a guard", guard('Bun.spawnSync(["ls"])'), ["error module-api 4"]],
  [
    "a Bun module",
    guard("new Database()", 'import { Database } from "bun:sqlite"'),
    ["error module-api 1"],
  ],
  [
    "an import that does not resolve",
    guard("check()", 'import { check } from "left-pad"'),
    ["error module-import 1"],
  ],
  ["an import of types alone", guard("const x: T = 1; throw x", 'import { T } from "absent"'), []],
  ["state", guard("seen.add(input.callID)", "const seen = new Set()"), ["warning module-state 1"]],
  [
    "state that another callback fills",
    'let rules = [];\nexport const P = () => ({ "tool.execute.before": () => check(rules),\n"chat.message": () => { rules = [1] } })',
    ["error module-state 1", "warning module-state 1"],
  ],
  [
    "Bun through globalThis",
    guard("try { globalThis.Bun.file('x') } catch {}"),
    ["error module-api 4"],
  ],
  [
    "a namespace",
    guard("Rules.check()", "namespace Rules { export const check = () => {} }"),
    ["error module-api 1"],
  ],
  [
    "hooks that a helper adds",
    "export const P = () => { const hooks = {};\ninstall(hooks); return hooks }",
    ["error module-unresolved 2"],
  ],
  ["a constant", guard("if (LIST.includes(output.args.x)) throw 1", 'const LIST = ["a"]'), []],
  [
    "a callback that is never called",
    'export const P = () => ({\n"permission.ask": f,\n"session.idle": f })',
    ["warning unknown-event 2", "warning unknown-event 3"],
  ],
  [
    "an export that is not a function",
    `export const N = 1; export const P = () => ({ ${refuse} })`,
    ["warning file-not-loaded 1"],
  ],
  [
    "callbacks that only running would show",
    "export const P = () => ({\n...globalThis.more })",
    ["error module-unresolved 2"],
  ],
])("%s", (_, text, expected) => {
  expect(problems(read(text))).toEqual(expected);
});

test("convert does not run a plugin, and gives the place of a syntax error", async () => {
  const box = project({ [PATH]: guard("throw 1", 'require("node:fs").writeFileSync("ran", "")') });
  expect([
    (await box.hookport("convert --to all")).stderr,
    (await box.hookport("lint")).stderr,
    box.has("ran"),
  ]).toEqual(["", "", false]);
  box.put({ [PATH]: guard("if (") });
  expect(await box.hookport("convert --from opencode --to codex")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/syntax error.*\n.*guard\.ts:5:1/),
  });
});

test("a plugin in a plugin folder gets the options that the config gives it", async () => {
  const box = project({
    "opencode.json": { plugin: [[`./${PATH}`, { why: "OPTION" }]] },
    [PATH]:
      'export default (_, { why }) => ({ "tool.execute.before": () => { throw new Error(why) } })',
  });
  expect((await box.report("convert --to codex")).hooks).toHaveLength(1);
  expect((await box.report("test --to codex --shell ls")).tests[0].results[0].reason).toBe(
    "OPTION",
  );
});

test("a guard's rules for patches run on a host with patches", async () => {
  const box = project({
    [PATH]: guard('if (output.args.patchText?.includes(".env")) throw new Error("no")'),
  });
  await box.hookport("convert --to codex");
  expect((await box.hookport("test --to codex --write .env --expect block")).status).toBe(0);
});

test("a stale copy fails --check, and warns when it runs", async () => {
  const box = example("opencode-plugin");
  await box.hookport("convert --to codex");
  expect((await box.hookport("convert --to codex --check")).status).toBe(0);
  box.put({ [PATH]: box.read(PATH).replace("Force", "Forced") });
  expect((await box.hookport("convert --to codex --check")).status).toBe(1);
  expect((await box.hookport("test --to codex --shell ls")).stdout).toContain(
    "guard.ts has changed",
  );
});

posixTest.each([
  [
    "imports a package that only has ES modules",
    'if (word === "yes") throw new Error(word)',
    'import { word } from "esm-only"',
    "yes",
  ],
  [
    "awaits at the top, and leaves a timer",
    "throw new Error(word)",
    'const word = await Promise.resolve("yes"); setInterval(() => {}, 1000)',
    "yes",
  ],
  [
    "passes text to $ as one word",
    "throw new Error(await $`printf %s ${'$(a) b'} \"x${'\"'}\"`.text())",
    "",
    '$(a) bx"',
  ],
  [
    "feeds $ from a buffer",
    'throw new Error(await $`cat < ${Buffer.from("yes")}`.text())',
    "",
    "yes",
  ],
  [
    "passes text to $ inside nested quotes",
    "throw new Error(await $`echo \"x $(printf %s ${'$(echo ran) *'})\"`.text())",
    "",
    "x $(echo ran) *",
  ],
  [
    "feeds $ from a response",
    'throw new Error(await $`cat < ${new Response("yes")}`.text())',
    "",
    "yes",
  ],
  ["lets $ fail", "await $`exit 3`", "", "Failed with exit code 3"],
  [
    "makes its own require",
    'throw new Error(require("node:path").basename(join("a", "yes")))',
    'import { join } from "node:path"; import { createRequire } from "node:module"; const require = createRequire(import.meta.url)',
    "yes",
  ],
  ["ends the process", "process.exit(0)", "", expect.stringContaining("ended the process")],
])("a guard that %s blocks", async (_, body, before, reason) => {
  const box = project({
    [PATH]: guard(body, before),
    ".opencode/node_modules/esm-only/package.json": {
      type: "module",
      exports: { import: "./index.js" },
    },
    ".opencode/node_modules/esm-only/index.js": 'export const word = "yes"',
  });
  await box.hookport("convert --to codex");
  expect((await box.report("test --to codex --shell ls")).tests[0].results).toMatchObject([
    { verdict: "block", reason },
  ]);
});

describe("the generated module", () => {
  const original = claudeHooks(
    { on: "PreToolUse", matcher: "Bash", command: "./guard.sh" },
    { on: "Stop", command: "./gate.sh" },
  );
  const MODULE = ".opencode/plugins/hookport.js";

  test.each(["", "--stdout"])("reads back as the original hooks %s", async (flag) => {
    const box = project(original);
    const { stdout } = await box.hookport(`convert --to opencode ${flag}`.trim());
    box.put({
      ".claude/settings.json": "{}",
      ...(flag && { ".opencode/plugins/mine.js": stdout }),
    });
    await box.hookport("convert --from opencode --to claude-code");
    expect(box.json(".claude/settings.json")).toEqual(original[".claude/settings.json"]);
  });

  test("survives a formatter, but not a hand edit", async () => {
    const box = project(original);
    await box.hookport("convert --to opencode");
    box.put({
      [MODULE]: box
        .read(MODULE)
        .replaceAll('"', "'")
        .replaceAll(";\n", "\n")
        .replaceAll("  ", "\t"),
    });
    expect((await box.hookport("convert --to opencode --check")).status).toBe(0);
    box.put({ [MODULE]: `${box.read(MODULE)}console.log(1)\n` });
    expect((await box.report("convert --to opencode")).withheld).toBe("hand-edit");
    await box.hookport("convert --to opencode --force");
    expect(box.read(MODULE)).not.toContain("console.log");
  });
});
