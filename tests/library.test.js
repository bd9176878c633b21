// The IR as programs see it: parse, emit, and writing a report.

import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import {
  convert,
  convertPlugin,
  emit,
  generate,
  hostIds,
  hosts,
  InputError,
  lint,
  openProject,
  parse,
  writeReport,
} from "../src/index.ts";
import { asTexts } from "./support/bridge.js";
import { corpus } from "./support/corpus.js";
import { claudeHooks, codexHooks, geminiHooks } from "./support/hooks.js";
import { posixTest } from "./support/posix.js";
import { checkout } from "./support/process.js";
import { applied, example, project } from "./support/project.js";

const sourcesOf = (files) => Object.entries(asTexts(files)).map(([path, text]) => ({ path, text }));
const hooksIn = (files, options) => parse({ sources: sourcesOf(files), ...options }).hooks;
const textOf = (report, path) => report.files.find((file) => file.path === path)?.text;
const matchersOn = (host, hooks) =>
  Object.values(
    JSON.parse(textOf(emit({ hooks, to: [host] }), hosts[host].files.project[0])).hooks,
  ).flatMap((list) => list.map(({ matcher }) => matcher));

const command = "./guard.sh";
const guard = {
  name: "guard",
  event: "before-tool",
  filter: { tools: ["shell"] },
  action: { type: "command", command },
};
const claude = (handler) => claudeHooks({ on: "PreToolUse", command, ...handler });

const shellGuards = {
  "claude-code": claude({ matcher: "Bash" }),
  "claude-code, by a rule": claude({ if: "Bash(git *)" }),
  codex: codexHooks({ on: "PreToolUse", matcher: "^Bash$", command }),
  "gemini-cli": geminiHooks({ on: "BeforeTool", matcher: "run_shell_command", command }),
  "copilot-cli": {
    ".github/hooks/a.json": {
      version: 1,
      hooks: { preToolUse: [{ matcher: "bash", bash: command }] },
    },
  },
  "copilot-cli, in PascalCase": {
    ".github/hooks/a.json": {
      version: 1,
      hooks: { PreToolUse: [{ matcher: "Bash", bash: command }] },
    },
  },
  cursor: {
    ".cursor/hooks.json": { version: 1, hooks: { preToolUse: [{ matcher: "Shell", command }] } },
  },
  "cursor, on its shell event": {
    ".cursor/hooks.json": { version: 1, hooks: { beforeShellExecution: [{ command }] } },
  },
  antigravity: {
    ".agents/hooks.json": { g: { PreToolUse: [{ matcher: "run_command", hooks: [{ command }] }] } },
  },
  afk: { ".afk/hooks.json": { hooks: [{ on: ["BeforeToolUse:bash"], command }] } },
  opencode: {
    ".opencode/plugins/g.js":
      'export const G = () => ({ "tool.execute.before": ({ tool }) => { if (tool === "bash") throw 1 } })',
  },
  "hookport.yaml": {
    "hookport.yaml":
      "{version: 1, name: t, targets: [codex], hooks: [{name: g, on: before-tool, tools: [shell], run: x}]}",
  },
};

describe("parse", () => {
  test.each(Object.entries(shellGuards))(
    "a shell guard from %s has the shared event and filter",
    (_, files) => {
      expect(hooksIn(files)).toMatchObject([
        { event: "before-tool", filter: { tools: ["shell"] } },
      ]);
    },
  );

  test.each([
    ["PreToolUse", "Edit|Write", { tools: ["write", "edit"] }],
    ["PreToolUse", undefined, {}],
    [
      "PreToolUse",
      "mcp__github__.*",
      { mcp: ["github/*"], residue: expect.objectContaining({ matcher: "mcp__github__.*" }) },
    ],
    [
      "PreToolUse",
      "Bash|Skill",
      {
        tools: ["shell"],
        residue: { host: "claude-code", matcher: "Bash|Skill", names: ["Bash", "Skill"] },
      },
    ],
    ["SessionStart", "startup|resume", { causes: ["startup", "resume"] }],
    ["SubagentStop", "general-purpose|reviewer", { agents: ["(general)", "reviewer"] }],
  ])(
    "%s with the matcher %s keeps as residue only what has no shared name",
    (on, matcher, filter) => {
      expect(hooksIn(claude({ on, matcher }))[0].filter).toEqual(filter);
    },
  );

  test("an event that only one host has is named with that host", () => {
    expect(hooksIn(claude({ on: "CwdChanged" }))[0].event).toEqual({
      host: "claude-code",
      key: "CwdChanged",
    });
  });

  test("hooks share no parts, so that editing one leaves the others", () => {
    const [first, second] = hooksIn(
      claudeHooks(
        { on: "PreToolUse", matcher: "Bash", command: "a" },
        { on: "PreToolUse", matcher: "Bash", command: "b" },
      ),
    );
    first.filter.tools.push("read");
    expect(second.filter.tools).toEqual(["shell"]);
  });
});

describe("parse, then emit, is convert", () => {
  const validate = new Ajv({ strict: false }).compile(
    JSON.parse(readFileSync(`${checkout}dist/hook.schema.json`, "utf8")),
  );
  const meaning = ({ hooks, findings, files }) => ({
    hooks,
    findings: findings.filter(({ code }) => code !== "file-not-loaded"),
    files: files.map(({ path, text }) => [
      path,
      /\.hookport\/.*json$/.test(path) ? JSON.parse(text) : text,
    ]),
  });
  function expectSame(sources, options) {
    const { hooks } = parse({ sources, ...options });
    expect(JSON.parse(JSON.stringify(hooks))).toStrictEqual(hooks);
    expect(hooks.filter((hook) => !validate(hook))).toEqual([]);
    const { project: files } = options;
    expect(meaning(emit({ hooks, to: "all", project: files }))).toEqual(
      meaning(convert({ sources, to: "all", ...options })),
    );
  }

  test.each(Object.entries(shellGuards))("for a guard from %s", (_, files) =>
    expectSame(sourcesOf(files), { project: asTexts(files) }),
  );

  test.each(readdirSync(`${checkout}examples`).filter((name) => name !== "afk"))(
    "for examples/%s",
    (name) => {
      const files = example(name).snapshot();
      const isSource = (path) =>
        /^hookport\.yaml$|(hooks|settings)\.json$|^\.github\/hooks\/.*json$|^\.opencode\/plugins\//.test(
          path,
        );
      expectSame(
        sourcesOf(files).filter(({ path }) => isSource(path)),
        { project: files },
      );
    },
  );

  test.skipIf(corpus.length === 0)("for the corpus", () => {
    for (const { host, path, text } of corpus.filter(({ status }) => status === "ok"))
      expectSame([{ path, text }], { from: host, project: { [path]: text } });
  });

  test("the JSON Schema takes a hook with few fields, and rejects a misspelt one", () => {
    expect([validate(guard), validate({ ...guard, filter: { tool: ["shell"] } })]).toEqual([
      true,
      false,
    ]);
  });
});

describe("emit", () => {
  posixTest("a hook that a program built blocks on every host", async () => {
    const box = project({
      "guard.sh": "#!/bin/sh\ngrep -q force && echo REASON >&2 && exit 2\nexit 0\n",
    });
    const report = emit({ hooks: [guard], to: "all", ...openProject(box.project) });
    expect(report.hooks).toMatchObject([
      {
        name: "guard",
        targets: { "claude-code": { grade: "native" }, codex: { grade: "bridged" } },
      },
    ]);
    writeReport(report, { directory: box.project });
    const verdicts = async (line) =>
      (await box.report(["test", "--shell", line])).tests[0].results.map(({ verdict }) => verdict);
    expect([await verdicts("git push --force"), await verdicts("ls")]).toEqual([
      hostIds.map(() => "block"),
      hostIds.map(() => "allow"),
    ]);
  });

  test("an edited filter, event or protocol counts, not the entry that the hook was read from", () => {
    const [hook] = hooksIn(claude({ matcher: "Edit|Write" }));
    const moved = { ...hook, origin: undefined };
    expect(matchersOn("claude-code", [moved])).toEqual(["Edit|Write"]);
    expect(matchersOn("claude-code", [{ ...moved, filter: { tools: ["read"] } }])).toEqual([
      "Read",
    ]);
    expect(matchersOn("claude-code", [{ ...moved, filter: {} }])).toEqual([undefined]);
    expect(
      textOf(
        emit({ hooks: [{ ...moved, event: "after-tool" }], to: ["claude-code"] }),
        ".claude/settings.json",
      ),
    ).toContain('"PostToolUse"');
    expect(matchersOn("gemini-cli", [{ ...moved, protocol: "gemini-cli" }])).toEqual([
      "^(write_file|replace)$",
    ]);
  });

  test("a residue is worked out from its text", () => {
    const residue = { host: "claude-code", matcher: "Read|Skill", names: ["Bash"] };
    expect(matchersOn("gemini-cli", [{ ...guard, filter: { residue } }])).toEqual([
      "^(read_file)$",
    ]);
  });

  test("with no hooks, an owner's entries go", () => {
    const files = applied({}, emit({ hooks: [guard], to: ["codex"], owner: "tool" }));
    expect(
      applied(files, emit({ hooks: [], to: ["codex"], owner: "tool", project: files })),
    ).toEqual({});
  });

  test("a private hook stays private, and is shared only by parse, which leaves its variables out", () => {
    const files = {
      ".claude/settings.local.json": {
        env: { MINE: "private" },
        ...claude({ matcher: "Bash" })[".claude/settings.json"],
      },
    };
    const paths = emit({ hooks: hooksIn(files), to: ["copilot-cli"] }).files.map(
      ({ path }) => path,
    );
    expect(paths.filter((path) => !/local|gitignore/.test(path))).toEqual([]);
    expect(() => emit({ hooks: hooksIn(files), to: ["codex"], scope: "project" })).toThrow(
      /hook is private/,
    );
    const shared = emit({ hooks: hooksIn(files, { scope: "project" }), to: ["codex"] });
    expect([
      textOf(shared, ".codex/hooks.json").length > 0,
      JSON.stringify(shared.files).includes("MINE"),
    ]).toEqual([true, false]);
  });

  test("a private hook is not shared by a change of its scope, or as an override", () => {
    const [hook] = hooksIn({ ".claude/settings.local.json": claude()[".claude/settings.json"] });
    const { owner, scope, foundOn, ...variant } = hook;
    for (const shared of [
      { ...hook, scope: "project" },
      { ...guard, overrides: { codex: variant } },
    ])
      expect(() => emit({ hooks: [shared], to: ["codex"] })).toThrow(/hook is private/);
  });

  describe("a hook on Cursor's shell event", () => {
    const read = (matcher) => {
      const [hook] = hooksIn({
        ".cursor/hooks.json": {
          version: 1,
          hooks: { beforeShellExecution: [{ command, matcher }] },
        },
      });
      return { ...hook, origin: undefined };
    };

    test.each([{ tools: ["shell", "write"] }, { mcp: ["*"] }, {}])(
      "cannot have the filter %j, since its script gets only commands",
      (filter) => {
        expect(() => emit({ hooks: [{ ...read(), filter }], to: ["codex"] })).toThrow(
          /beforeShellExecution tells a script only of some tools/,
        );
      },
    );

    test("loses its matcher with its rule", () => {
      expect(matchersOn("cursor", [read("git push")])).toEqual(["git push"]);
      expect(
        matchersOn("cursor", [{ ...read("git push"), filter: { tools: ["shell"] } }]),
      ).not.toContain("git push");
    });

    test.each([undefined, "git push"])("with the matcher %s takes another protocol", (matcher) => {
      expect(matchersOn("gemini-cli", [{ ...read(matcher), protocol: "claude-code" }])).toEqual([
        "^(run_shell_command)$",
      ]);
    });
  });

  test("a plugin's edited matcher counts", () => {
    const files = {
      ".opencode/plugins/g.js":
        'export const G = () => ({ "tool.execute.before": ({ tool }) => { if (tool === "bash" || tool === "write") throw 1 } })',
    };
    const [hook] = hooksIn(files);
    const filter = { residue: { ...hook.filter.residue, matcher: "read" } };
    const report = emit({ hooks: [{ ...hook, filter }], to: ["claude-code"], project: files });
    expect(JSON.parse(textOf(report, ".claude/settings.json")).hooks.PreToolUse[0].matcher).toBe(
      "Read",
    );
  });

  test("a misspelt event can be put right", () => {
    const [hook] = hooksIn(claude({ on: "PreToolUze", matcher: "Bash" }));
    expect(matchersOn("gemini-cli", [{ ...hook, event: "before-tool" }])).toEqual([
      "^(run_shell_command)$",
    ]);
  });

  test("a project may give null for a missing file", () => {
    expect(
      emit({ hooks: [guard], to: ["codex"], project: () => null }).files.length,
    ).toBeGreaterThan(0);
  });

  test("one finding names all the hooks that it is about", () => {
    const hooks = ["a", "b", "c"].map((name) => ({
      ...guard,
      name,
      filter: { tools: ["read"] },
      action: { type: "command", command: name },
    }));
    expect(emit({ hooks, to: ["codex"] }).findings).toMatchObject([
      { code: "tool-missing", severity: "error", hooks: ["a", "b", "c"] },
    ]);
  });

  test.each([
    [{ filter: { tool: ["shell"] } }, /hooks\[0\]: There is no field "filter.tool"/],
    [{ filter: { tools: ["Bash"] } }, /"tools" must be "shell" or "read"/],
    [{ filter: { tools: [] } }, /selects nothing/],
    [
      { filter: { tools: ["shell"], residue: { host: "claude-code", matcher: "Read" } } },
      /selects something else/,
    ],
    [{ filter: { residue: { host: "codex", rule: "Bash(x)" } } }, /codex has no such rules/],
    [{ filter: { mcp: ["github"] } }, /"github" is not an MCP tool/],
    [{ filter: { mcp: ["mcp:github/*"] } }, /is not an MCP tool/],
    [
      { filter: { residue: { host: "claude-code", rule: "Bash(git push *" } } },
      /not a permission rule/,
    ],
    [{ filter: { residue: { host: "claude-code", rule: "" } } }, /not a permission rule/],
    [
      { filter: { tools: ["write"], residue: { host: "claude-code", rule: "Bash(x)" } } },
      /none of the filter's tools/,
    ],
    [{ event: "PreToolUse" }, /"event" must be/],
    [{ event: "stop" }, /stop has no tool/],
    [{ event: "session-start", filter: { causes: ["boot"] } }, /no cause "boot"/],
    [{ event: "permission", protocol: "gemini-cli" }, /has no event "permission"/],
    [{ protocol: "vim" }, /"protocol" must be/],
    [{ action: { type: "shell" } }, /"action.type" must be/],
    [{ action: { type: "command", command: " " } }, /command is empty/],
    [{ action: { type: "http", url: "http://localhost" }, protocol: "codex" }, /no http handlers/],
    [{ run: { timeout: "5" } }, /"timeout" must be a number/],
  ])("%j is refused", (change, message) => {
    expect(() => emit({ hooks: [{ ...guard, ...change }], to: ["codex"] })).toThrow(message);
  });
});

test.each([
  [() => convert(), /convert\(\) takes an object/],
  [() => convert({ sources: [] }), /needs "to" to be a list of hosts/],
  [() => convert({ sources: [], to: "codex" }), /needs "to" to be a list of hosts/],
  [
    () => parse({ sources: [".claude/settings.json"] }),
    /needs "sources" to be a list of \{path, text\}/,
  ],
  [() => emit({ hooks: guard, to: "all" }), /needs "hooks" to be a list/],
  [() => generate({ manifest: "version: 1" }), /needs "manifest"/],
  [() => lint({ sources: [], stict: true }), /has no option "stict"/],
  [() => writeReport(), /takes a report/],
  [() => writeReport({ files: [null] }), /takes a report/],
  [() => openProject({}), /takes the path/],
])("%s says what is wrong", (call, message) => {
  expect(call).toThrow(InputError);
  expect(call).toThrow(message);
});

describe("writeReport", () => {
  const toCodex = (options) => emit({ hooks: [guard], to: ["codex"], ...options });

  test("writes the files, and says which changed", () => {
    const box = project();
    const write = () => writeReport(toCodex(openProject(box.project)), { directory: box.project });
    expect(write()).toContainEqual({ path: ".codex/hooks.json", change: "created" });
    expect([box.has(".hookport/bridge.cjs"), write()]).toEqual([true, []]);
  });

  test("fills a plugin's folder", () => {
    const box = project({
      "p/.claude-plugin/plugin.json": { name: "p" },
      "p/hooks/hooks.json": claude()[".claude/settings.json"],
    });
    writeReport(
      convertPlugin({ folder: "p", out: "out", to: ["codex"], ...openProject(box.project) }),
      { directory: box.project },
    );
    expect(box.json("out/codex/.codex-plugin/plugin.json").name).toBe("p");
  });

  test.each([
    [
      "a file that the plan did not know",
      { ".codex/hooks.json": { hooks: {} } },
      {},
      /not as it was when the edits were planned/,
    ],
    [
      "a report that is withheld",
      {},
      { strict: true, to: ["afk"] },
      /Nothing was written \(strict\)/,
    ],
  ])("writes nothing for %s", (_, files, options, message) => {
    const box = project(files);
    const before = box.snapshot();
    expect(() => writeReport(toCodex(options), { directory: box.project })).toThrow(message);
    expect(box.snapshot()).toEqual(before);
  });

  posixTest("does not follow a link out of the project", () => {
    const box = project();
    symlinkSync(box.home, `${box.project}/.codex`);
    expect(() => writeReport(toCodex(), { directory: box.project })).toThrow(/\.codex is a link/);
    expect(box.snapshot(box.home)).toEqual({});
  });
});
