// What lint and hookport test say of hand-written files, the real hosts do.
import { describe, expect, test } from "vitest";
import { project } from "../support/project.js";
import { put } from "../support/scratch.js";
import { claudeCode } from "./drivers/claude-code.js";
import { codex } from "./drivers/codex.js";
import { expectSameVerdicts } from "./predict.js";
import claudeVerdicts from "./scenarios/claude-verdicts.js";
import codexVerdicts from "./scenarios/codex-verdicts.js";

const [CLAUDE, CODEX] = [".claude/settings.json", ".codex/hooks.json"];
const canary = '"SessionStart": [{"hooks": [{"type": "command", "command": "touch loaded"}]}]';
const top = (text) => `{${text} "hooks": {${canary}}}`;
const group = (text, event = "PreToolUse") => `{"hooks": {${canary}, "${event}": [${text}]}}`;
const handler = (text, event) => group(`{"hooks": [{${text}}]}`, event);
const command = (text) => handler(`"type": "command", "command": "true", ${text}`);

const inBoth = {
  "a comment": top("/* ours */"),
  "a trailing comma": `{"hooks": {${canary},}}`,
  "no type": handler('"command": "true"'),
  "no command": handler('"type": "command"'),
  "a timeout in quotes": command('"timeout": "5"'),
  "a list as matcher": group(
    '{"matcher": ["Bash"], "hooks": [{"type": "command", "command": "true"}]}',
  ),
};

const dropped = [
  ...Object.entries({
    ...inBoth,
    "a wrong type in another setting": top('"model": 5,'),
    "a bad type": handler('"type": "script", "command": "true"'),
    "a timeout of 0": command('"timeout": 0'),
    "a null matcher": group('{"matcher": null, "hooks": [{"type": "command", "command": "true"}]}'),
    "a handler without a group": group('{"type": "command", "command": "true"}'),
    "a bad entry under PermissionRequest": handler('"command": "true"', "PermissionRequest"),
  }).map(([fault, text]) => ({ host: claudeCode, path: CLAUDE, fault, text })),
  ...Object.entries({
    ...inBoth,
    $schema: top('"$schema": "x",'),
    version: top('"version": 1,'),
    "a marker at the top": top('"_hookport": true,'),
    "a byte order mark": `\uFEFF${top("")}`,
    "an http handler": handler('"type": "http", "url": "http://127.0.0.1:1"'),
    "a list as command": handler('"type": "command", "command": ["true"]'),
    "a timeout of 1.5": command('"timeout": 1.5'),
    "a timeout of 5.0": command('"timeout": 5.0'),
    "a bad onFailure": command('"onFailure": "stop"'),
  }).map(([fault, text]) => ({ host: codex, path: CODEX, fault, text })),
];

const loaded = [
  {
    host: claudeCode,
    path: CLAUDE,
    fault: "a marker and a byte order mark",
    text: `\uFEFF${top('"_hookport": true,')}`,
  },
  {
    host: claudeCode,
    path: CLAUDE,
    fault: "a bad entry under Stop",
    text: handler('"command": "true"', "Stop"),
  },
  {
    host: codex,
    path: CODEX,
    fault: "a handler without a group",
    text: group('{"type": "command", "command": "true"}'),
  },
];

describe.each([
  ["drops", dropped, false],
  ["still loads", loaded, true],
])("lint knows that the host %s a file", (_, cases, loads) => {
  test.each(cases)("$host.label: $fault", async ({ host, path, text }) => {
    const box = project({ [path]: text });
    const { findings } = await box.report("lint");
    await host.play(box, {});
    const isReported = findings.some(
      ({ code, severity }) => code === "file-dropped" && severity === "error",
    );
    expect({ loads: box.has("loaded"), isReported }).toEqual({ loads, isReported: !loads });
  });
});

describe.each([
  ["Claude Code", claudeVerdicts, CLAUDE, codex, CODEX],
  ["Codex", codexVerdicts, CODEX, claudeCode, CLAUDE],
])(
  "hookport test agrees with the host on %s hooks that are copied over untranslated",
  (_, scenarios, from, host, to) => {
    const tables = scenarios.filter(({ rows }) => rows);
    test.each([...tables, { ...tables[0], name: "with a path that works there", isMended: true }])(
      "$name",
      async ({ files, rows: all, isMended }) => {
        // On Claude Code these end the turn, and so the table.
        const rows = all.filter(({ label }) => !/defer|continue: false/.test(label));
        const steps = rows.map(({ id }) => ({ shell: `touch ${id}.txt` }));
        const { [from]: config, ...scripts } = files;
        const text = JSON.stringify(config);
        const box = project({
          ...scripts,
          [to]: isMended ? text.replace("$CLAUDE_PROJECT_DIR", ".") : text,
        });
        await host.play(box, { steps });
        await expectSameVerdicts(box, rows, host);
      },
    );
  },
);

test("hookport test knows which hooks Codex trusts", async () => {
  const box = project({
    "hookport.json": {
      version: 1,
      name: "t",
      targets: ["codex"],
      hooks: ["a", "b"].map((name) => ({
        name,
        on: "before-tool",
        tools: ["shell"],
        run: `true ${name}`,
        statusMessage: name,
      })),
    },
  });
  await box.hookport("generate");
  const { hooks } = await codex.listHooks(box);
  expect((await box.report("test --shell ls")).notes).toMatchObject([
    { host: "codex", message: expect.stringContaining("not trusted") },
  ]);
  const trust = hooks.map(
    ({ key, currentHash }) =>
      `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  );
  put(box.home, {
    ".codex/config.toml": box.snapshot(box.home)[".codex/config.toml"] + trust.join(""),
  });
  expect((await box.report("test --shell ls")).notes).toEqual([]);
});
