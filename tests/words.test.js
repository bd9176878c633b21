// A word in a name, a path or a command means nothing to hookport, however much it looks like one
// of its own.
import { describe, expect, test } from "vitest";
import { convert, generate, hostIds, lint, normalize, remove } from "../src/index.ts";
import { applied, project } from "./support/project.js";

const words =
  "refuse local targets bridge hooks settings plugin mcp checksum inline protocols ledger files entries async constructor";
const group = (command = "./x.sh") => [{ hooks: [{ type: "command", command }] }];
const codes = ({ findings }) => findings.map(({ code }) => code);

describe.each([{ on: "before-tool" }, { on: "before-tool", background: true }, { on: "stop" }])(
  "a manifest and a hook %j",
  (fields) => {
    test.each(words.split(" "))("named %s generate once, and go again", (word) => {
      const text = JSON.stringify({
        version: 1,
        name: word,
        targets: hostIds,
        hooks: [{ name: word, ...fields, run: `echo ${word}` }],
      });
      const manifest = { path: "hookport.json", text };
      const files = applied({}, generate({ manifest, project: {} }));
      const second = generate({ manifest, project: files });
      expect([
        codes(second).includes("hand-edit"),
        second.files.filter(({ change }) => change !== "unchanged"),
      ]).toEqual([false, []]);
      expect(applied(files, remove({ project: files }))).toEqual({});
    });
  },
);

test.each([".claude/settings.json", "team.json", "stdin"])(
  "%s with a key named targets is read as settings",
  (path) => {
    const handler = { type: "mcp_tool", server: "s", tool: "build", input: { targets: ["web"] } };
    for (const extra of [{}, { targets: ["web"] }]) {
      const text = JSON.stringify(
        { ...extra, hooks: { PostCompact: [], StopFailure: [{ hooks: [handler] }] } },
        null,
        2,
      );
      expect(lint({ sources: [{ path, text }] }).hooks).toMatchObject([
        { event: expect.any(String) },
      ]);
    }
  },
);

test.each([
  [
    "team.yaml",
    `${"# A long preamble.\n".repeat(300)}version: 1\nname: t\ntargets: [codex]\nhooks: [{ name: g, on: stop, run: x }]`,
  ],
  [
    "team.json",
    JSON.stringify({
      version: 1,
      name: "t",
      targets: ["codex"],
      hooks: [{ name: "g", on: "stop", run: "x" }],
    }),
  ],
])("a manifest named %s is read as one", (path, text) => {
  expect(lint({ sources: [{ path, text }] }).hooks).toMatchObject([{ name: "g" }]);
});

test.each([
  ["codex", "guard-plugin.json", { hooks: { Stop: group() } }, "gemini-cli"],
  ["claude-code", "protect-settings.json", { hooks: { Stop: group() }, env: [] }, "gemini-cli"],
  ["antigravity", "old/my-hooks.json", { guard: { Stop: group()[0].hooks } }, "codex"],
])("a file for %s named %s converts like any other", (from, path, value, to) => {
  const outcome = (name) => {
    const report = convert({
      sources: [{ path: name, text: JSON.stringify(value) }],
      from,
      to: [to],
      owner: "o",
    });
    return [
      codes(report),
      report.files
        .filter((file) => file.path.includes(`/${to}/`))
        .map(({ text }) => text.replaceAll(name, "FILE")),
    ];
  };
  expect(outcome(path)).toEqual(outcome("other.json"));
});

test("a sloppy file whose name ends in plugin.json is repaired", () => {
  const text = JSON.stringify({ hooks: { stop: group() } });
  expect(
    normalize({ sources: [{ path: "my-plugin.json", text }], from: "claude-code" }).files[0].text,
  ).toContain('"Stop"');
});

test("a hooks file of Copilot CLI named settings.json needs its version", () => {
  const text = JSON.stringify({ hooks: { agentStop: [{ type: "command", bash: "x" }] } });
  expect(
    normalize({ sources: [{ path: ".github/hooks/settings.json", text }] }).files[0].text,
  ).toContain('"version"');
});

test("a command in a folder named agents is no subagent", () => {
  const text = `---\nhooks: ${JSON.stringify({ Stop: group() })}\n---\n`;
  const eventIn = (path) => convert({ sources: [{ path, text }], to: ["codex"] }).hooks[0].event;
  expect([".claude/commands/agents/a.md", ".claude/agents/commands/a.md"].map(eventIn)).toEqual([
    "stop",
    "subagent-stop",
  ]);
});

test("a plugin whose comment speaks of hookport is a person's", () => {
  const text =
    '// Written by hookport users\nexport const P = () => ({ "tool.execute.before": () => { throw 1 } })';
  const path = ".opencode/plugins/p.js";
  expect(
    convert({ sources: [{ path, text }], to: ["codex"], project: { [path]: text } }).hooks,
  ).toHaveLength(1);
});

test("init keeps a command that ends like an empty manifest", async () => {
  const box = project({
    ".claude/settings.json": { hooks: { Stop: group("true\necho hooks: []") } },
  });
  await box.hookport("init");
  expect(box.read("hookport.yaml")).toContain("echo hooks: []");
});
