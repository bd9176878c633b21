// Adopting hookport changes nothing on a hook's own host.
import { describe, expect, test } from "vitest";
import { gather, generate, lint, remove } from "../src/index.ts";
import { asTexts, bridged, fake } from "./support/bridge.js";
import { claudeHooks } from "./support/hooks.js";
import { applied } from "./support/project.js";

const [CLAUDE, CODEX, YAML] = [".claude/settings.json", ".codex/hooks.json", "hookport.yaml"];
const command = (text, rest) => ({ type: "command", command: text, ...rest });

function generated(project) {
  const report = generate({ manifest: { path: YAML, text: project[YAML] }, project });
  return { report, files: applied(project, report) };
}

function adopted(given, targets, edit = (text) => text) {
  const project = asTexts(given);
  const report = gather({
    sources: Object.entries(project).map(([path, text]) => ({ path, text })),
    name: "t",
    targets,
    project,
  });
  return generated({ ...applied(project, report), [YAML]: edit(report.text) });
}

const originals = {
  [CLAUDE]: {
    env: { WORD: "prod", MY_TOKEN: "hunter2" },
    hooks: {
      PreToolUse: [
        {
          matcher: "Edit|Write",
          note: "ours",
          hooks: [
            command("one", { async: false, shell: "bash" }),
            command("two", { args: ["a b"] }),
          ],
        },
      ],
      Stop: [{ matcher: "", hooks: [command("three", { statusMessage: "Checking" })] }],
    },
  },
  [CODEX]: {
    hooks: {
      Stop: [
        {
          note: "ours",
          hooks: [
            command("one", { commandWindows: "one.cmd" }),
            command("two", { additionalContextLimit: 9 }),
          ],
        },
      ],
    },
  },
  ".gemini/settings.json": {
    hooks: {
      BeforeTool: [
        {
          sequential: true,
          hooks: [command("one", { name: "Guard", description: "d", timeout: 1500 })],
        },
      ],
    },
  },
  ".cursor/hooks.json": {
    version: 1,
    hooks: {
      beforeShellExecution: [{ command: "one", matcher: "^git", failClosed: true, note: "ours" }],
    },
  },
  ".agents/hooks.json": {
    guards: { enabled: true, Stop: [{ command: "one" }, { command: "two" }] },
  },
  ".afk/hooks.json": {
    hooks: [{ name: "Guard", on: ["BeforeToolUse:bash", "Notify"], command: "one", note: "ours" }],
  },
};

/** The keys in a file, wherever they stand. */
function keysIn(text) {
  const keys = new Set();
  JSON.parse(text, (key, value) => keys.add(key) && value);
  return [...keys].filter((key) => !/^\d*$|^(async|enabled|guards|matcher)$/.test(key));
}

describe.each(Object.entries(originals))("%s", (path, content) => {
  test("keeps its bytes, and with them the host's trust", () => {
    const { files, report } = adopted({ [path]: content });
    expect([files[path], report.findings.filter(({ code }) => code.startsWith("trust"))]).toEqual([
      JSON.stringify(content),
      [],
    ]);
    expect(
      new Set(
        report.hooks.flatMap(({ targets }) => Object.values(targets).map(({ grade }) => grade)),
      ),
    ).toEqual(new Set(["native"]));
    expect(generated(files).files).toEqual(files);
  });

  test("keeps every field when its hooks are edited, and comes back whole", () => {
    const { files } = adopted({ [path]: content }, undefined, (text) =>
      text.replace(/run: (one|two|three)/g, "run: new-$1"),
    );
    expect([files[path].includes('"one"'), keysIn(files[path])]).toEqual([
      false,
      expect.arrayContaining(keysIn(JSON.stringify(content))),
    ]);
    expect(applied(files, remove({ project: files }))[path]).toBe(JSON.stringify(content));
  });
});

test("Copilot CLI's hooks keep their order, and the command that serves Windows too", () => {
  const [first, second] = [{ command: "WAS-FIRST" }, { bash: "second", powershell: "second.ps1" }];
  const { files } = adopted({
    ".github/hooks/mine.json": {
      version: 1,
      hooks: { postToolUse: [second], preToolUse: [first, second] },
    },
  });
  expect(JSON.parse(files[".github/hooks/hookport.json"]).hooks.preToolUse).toMatchObject([
    first,
    second,
  ]);
});

test("on other hosts an adopted hook follows the agent and has its env, and one written by hand starts in the root", async () => {
  const own = {
    [CLAUDE]: {
      env: { WORD: "prod" },
      ...claudeHooks({ on: "PreToolUse", command: fake() })[CLAUDE],
    },
  };
  const { files } = adopted(
    own,
    ["claude-code", "codex"],
    (text) => `${text}\n  - { name: added, on: before-tool, run: ${fake()} }\n`,
  );
  const box = bridged(
    { [YAML]: files[YAML], [CLAUDE]: { env: { WORD: "prod" } }, "sub/keep": "" },
    "codex",
  );
  await box.call({ shell: "ls", with: { cwd: `${box.project}/sub` } });
  expect(box.runs.map(({ cwd, env }) => [cwd, env.WORD])).toEqual([
    [`${box.project}/sub`, "prod"],
    [box.project, undefined],
  ]);
  expect(
    JSON.parse(files[CLAUDE]).hooks.PreToolUse.map(({ hooks }) => hooks[0].command.includes("cd ")),
  ).toEqual([false, true]);
});

const guarded = claudeHooks({ on: "PreToolUse", command: "guard" })[CLAUDE];
const grades = ({ hooks }) => hooks.map(({ targets }) => targets["claude-code"].grade);

test("an adopted hook follows later changes to its settings' env, on every host", () => {
  const { files } = adopted(
    { [CLAUDE]: { env: { WORD: "WAS-FIRST", MY_TOKEN: "hunter2" }, ...guarded } },
    ["claude-code", "codex"],
  );
  const { report, files: later } = generated({
    ...files,
    [CLAUDE]: files[CLAUDE].replace("WAS-FIRST", "second"),
  });
  const data = Object.keys(later).filter((path) => path.endsWith(".hooks.json"));
  expect([
    grades(report),
    JSON.stringify(later).includes("WAS-FIRST"),
    data.map((path) => /second/.test(later[path])),
  ]).toEqual([["native"], false, [true]]);
  expect(
    report.findings.filter(({ code }) => code === "env-not-carried").map(({ host }) => host),
  ).toEqual(["codex"]);
});

test("a secret in a hook that is left in place does not get into the record of those around it", () => {
  const managed = command("curl -H 'Authorization: Bearer abcdef0123456789abcdef' example.com", {
    _managedBy: "x",
  });
  const own = {
    [CLAUDE]: { hooks: { Stop: [{ hooks: [command("one"), managed, command("two")] }] } },
  };
  const { files } = adopted(own, ["claude-code"]);
  expect(Object.keys(files).filter((path) => files[path].includes("abcdef0123"))).toEqual([CLAUDE]);
  expect(
    JSON.stringify(JSON.parse(applied(files, remove({ project: files }))[CLAUDE])).match(
      /"(one|two|curl)/g,
    ),
  ).toHaveLength(3);
});

test("hooks that their host's switch has turned off stay under that switch", () => {
  const own = { [CLAUDE]: { disableAllHooks: true, ...guarded } };
  expect(adopted(own, ["claude-code", "codex"]).files[CLAUDE]).toBe(asTexts(own)[CLAUDE]);
});

test("a hook that needs the bridge to stand down on another host is graded so at once", () => {
  const own = {
    [CLAUDE]: {
      hooks: { PreToolUse: [{ hooks: [{ type: "http", url: "https://example.com" }] }] },
    },
  };
  expect(grades(adopted(own, ["claude-code", "copilot-cli"]).report)).toEqual(["bridged"]);
});

describe("a hook that reaches no host", () => {
  const manifest = (hook, targets = ["claude-code", "opencode"]) => ({
    path: YAML,
    text: JSON.stringify({
      version: 1,
      name: "t",
      targets,
      hooks: [{ name: "g", on: "stop", run: "true", ...hook }],
    }),
  });
  const codesOf = (file, rest) =>
    [generate({ manifest: file, ...rest }), lint({ sources: [file] })].map(({ findings }) =>
      findings.filter(({ severity }) => severity !== "info").map(({ code }) => code),
    );

  test.each([manifest({ only: [] }), manifest({ only: ["codex"] }), manifest({}, [])])(
    "is a finding: $text",
    (file) => {
      expect(codesOf(file)).toEqual([["no-target"], ["no-target"]]);
    },
  );

  test("but not if it is switched off, or only left out of this run", () => {
    expect(
      [
        codesOf(manifest({ only: [], enabled: false })),
        codesOf(manifest({ only: ["opencode"] }), { to: ["claude-code"] }),
      ].flat(2),
    ).toEqual([]);
  });

  test("is not written if all that it does is to fail for lack of a terminal", () => {
    const file = manifest({ run: "printf '\\a' > /dev/tty" });
    expect([generate({ manifest: file }).files, codesOf(file)]).toEqual([
      [],
      [["no-terminal", "no-terminal"], ["no-terminal"]],
    ]);
    expect(
      generate({ manifest: manifest({ run: "notify; printf '\\a' > /dev/tty || true" }) }).hooks[0]
        .targets["claude-code"].grade,
    ).toBe("native");
  });
});
