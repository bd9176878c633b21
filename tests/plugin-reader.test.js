// The reader of OpenCode plugins may report what it cannot follow. It never throws on valid code,
// and never narrows a guard.

import { runInNewContext, Script } from "node:vm";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readPlugin } from "../src/adapters/opencode/reading/plugin.ts";
import { convert, lint } from "../src/index.ts";
import { guards, plugins, tools } from "./support/programs.js";
import { project } from "./support/project.js";

const PATH = ".opencode/plugins/guard.js";
const read = (text, files = {}) =>
  convert({
    sources: [{ path: PATH, text }],
    to: ["claude-code"],
    project: { [PATH]: text, ...files },
  });
const grades = (report) => report.hooks.map(({ targets }) => targets["claude-code"].grade);
const guard = (body, before = "") =>
  `${before}\nexport const P = () => ({ "tool.execute.before": async (input, output) => { ${body} } })`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** V8 is the judge of what is valid. */
function isValid(text) {
  try {
    return Boolean(
      new Script(
        `"use strict"; ${text.replace(/export (\{|\*).*?;|export (default)?/g, (_, __, main) => (main ? "void" : ""))}`,
      ),
    );
  } catch {
    return false;
  }
}

/** Random code often fails. What it did until then counts. */
function attempt(run) {
  try {
    return run();
  } catch {}
}

test("any valid plugin gets a report", async () => {
  const seen = new Set();
  const property = fc.property(plugins.filter(isValid), (text) => {
    const { hooks } = lint({
      sources: [{ path: PATH, text }],
      to: ["claude-code"],
      project: { [PATH]: text },
    });
    for (const grade of hooks.length > 0 ? grades(read(text)) : []) seen.add(grade);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
  expect(seen).toEqual(new Set(["bridged", "approximate", "dropped"]));
});

test("a guard's matcher has every tool for which it acts when it is run", async () => {
  let narrowed = 0;
  const property = fc.property(
    guards.filter(({ script }) => isValid(script)),
    ({ script, plugin }) => {
      const [{ hook }] = readPlugin({ path: PATH, text: plugin }, () => undefined);
      narrowed += Number(Boolean(hook.matcher));
      for (const tool of hook.matcher
        ? tools.filter((each) => !hook.matcher.names.includes(each))
        : []) {
        const hit = vi.fn();
        const callback = attempt(() =>
          runInNewContext(`"use strict"; ${script}`, { hit, define: (x) => x }),
        );
        hit.mockClear();
        attempt(() => callback({ tool }, { args: {} }));
        expect(hit, tool).not.toHaveBeenCalled();
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 600) });
  expect(narrowed).toBeGreaterThan(30);
});

test("a guard that refuses in its catch runs for every tool that can get there", () => {
  const matcherOf = (body) =>
    readPlugin(
      { path: PATH, text: guard(`try { ${body}; check() } catch { throw 1 }`) },
      () => undefined,
    )[0].hook.matcher;
  const leave = 'if (input.tool !== "bash") return';
  expect([
    matcherOf(leave)?.names,
    matcherOf(`const { length } = output.args.command; ${leave}`),
  ]).toEqual([["bash"], undefined]);
});

test.each([
  [
    "a variable named like its key",
    guard('const command = output.args.command; if (command.includes("rm")) throw 1'),
  ],
  ["variables that name each other", guard("if (a) throw 1", "var a = b && a, b = String(b || a)")],
  ["a tool that is its own default", guard('if (t === "bash") throw 1', 'var t = t || "x"')],
  [
    "a ladder of aliases",
    guard(
      "if (a60) throw 1",
      `const a0 = 1; ${times(60, (n) => `const a${n + 1} = [a${n}, a${n}];`).join("")}`,
    ),
  ],
  [
    "a long list",
    guard("if (list.includes(output.args.n)) throw 1", `const list = [${"0,".repeat(140_000)}]`),
  ],
  [
    "sloppy CommonJS",
    'with (Math) var n = 010; if (!n) return; module.exports = { id: "p", server: () => ({ "tool.execute.before": f }) }',
  ],
  [
    "an import with attributes",
    guard("throw rules", 'import rules from "./rules.json" with { type: "json" }'),
  ],
])("%s is bridged", (_, text) => {
  const files = { ".opencode/plugins/rules.json": "[]" };
  expect(grades(read(text, files))).toEqual(["bridged"]);
});

test.each([
  ["a factory that calls itself", "const make = () => make(); export const P = () => make()"],
  ["a wrapper around itself", "export const P = define(P)"],
  ["a sum with no end", guard(`if (${times(20_000, () => "a").join(" + ")}) throw 1`)],
  ["a chain with no end", guard(`if (a${".b".repeat(20_000)}) throw 1`)],
])("%s is reported", (_, text) => {
  const report = read(text);
  expect([grades(report), report.findings.map(({ code }) => code)]).toEqual([
    ["dropped"],
    expect.arrayContaining(["module-unresolved"]),
  ]);
});

test.each([
  ["a decorator", guard("throw new A()", "@sealed class A {}")],
  [
    "an export named by a string",
    guard(
      "throw x",
      'const x = () => ({}); export { x as "a b" }; import { "c d" as y } from "node:fs"; y()',
    ),
  ],
])("%s, which Node cannot run as it is compiled, is reported", (_, text) => {
  const report = read(text);
  expect([grades(report), report.findings.map(({ code }) => code)]).toEqual([
    ["dropped"],
    ["module-api"],
  ]);
});

test("a folder that is named like a file is imported by its index", async () => {
  const box = project({
    [PATH]: guard("throw new Error(why)", 'import { why } from "../chart.js"'),
    ".opencode/chart.js/index.js": 'export const why = "no"',
  });
  expect(grades(await box.report("convert --to claude-code"))).toEqual(["bridged"]);
});
