// Guards as people publish them hold on real hosts: they see the right call, from the right folder,
// with their settings.

import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeHooks, codexHooks } from "../support/hooks.js";
import { project } from "../support/project.js";
import { passedOver, selected } from "../support/wrappers.js";
import { converted } from "./converted.js";
import { hostsLabelled } from "./drivers/index.js";
import { sampled } from "./matrix.js";

const [claudeCode, codex, gemini, copilot] = hostsLabelled(
  "Claude Code",
  "Codex",
  "Gemini CLI",
  "Copilot CLI",
);
const [openCode1, openCode2] = hostsLabelled("OpenCode 1", "OpenCode 2");
const patching = hostsLabelled(
  "Copilot CLI with patches",
  "OpenCode 1 with patches",
  "OpenCode 2 with patches",
);

const guard = (matcher, command, rest) => ({ on: "PreToolUse", matcher, command, ...rest });
const refusing = (pattern) => `grep -qE ${pattern} && { echo no >&2; exit 2; }; true`;

test("Claude Code's if sees through the wrappers that the bridge does", async () => {
  const box = project(
    claudeHooks(
      guard("Bash", "cat >> seen; echo >> seen", { if: "Bash(git push *)" }),
      guard("Bash", "exit 2"),
    ),
  );
  await claudeCode.play(box, { steps: [...selected, ...passedOver].map((shell) => ({ shell })) });
  const seen = box.read("seen").split("\n").filter(Boolean);
  expect(seen.map((line) => JSON.parse(line).tool_input.command)).toEqual(selected);
});

describe.each(sampled([claudeCode, codex], [gemini, copilot, openCode1, openCode2]))(
  "on $label",
  (host) => {
    test("a guard gets the env of its settings", async () => {
      const settings = claudeHooks(guard("Bash", `[ -n "$WORD" ] && ${refusing('"touch $WORD"')}`))[
        ".claude/settings.json"
      ];
      const box = await converted(host, {
        ".claude/settings.json": { env: { WORD: "vault" }, ...settings },
      });
      await host.play(box, { steps: [{ shell: "touch vault" }, { shell: "touch fine" }] });
      expect(["vault", "fine"].map(box.has)).toEqual([false, true]);
    });
  },
);

describe("a guard that looks at its own folder", () => {
  const files = {
    ...claudeHooks(guard("Write|Bash", `[ -e frozen ] && ${refusing("made")}`)),
    "inner/frozen": "",
  };

  test("starts in the folder of Codex's call", async () => {
    const box = await converted(codex, files);
    await codex.play(box, {
      steps: [{ shell: "touch made", in: "inner" }, { shell: "touch made" }],
    });
    expect(["inner/made", "made"].map(box.has)).toEqual([false, true]);
  });

  test("follows Claude Code's agent after init and generate", async () => {
    const box = project(files);
    for (const line of ["init --to claude-code,codex", "generate"]) await box.hookport(line);
    await claudeCode.play(box, {
      steps: [{ write: "made" }, { shell: "cd inner" }, { write: "inner/made" }],
    });
    expect(["inner/made", "made"].map(box.has)).toEqual([false, true]);
  });
});

test.each(sampled([codex, patching[0]], patching.slice(1)))(
  "a shell guard stops a patch that deletes or moves on $label",
  async (host) => {
    const files = { "a.spec": "x\n", "b.spec": "x\n", "c.txt": "x\n" };
    const box = await converted(host, {
      ...claudeHooks(guard("Bash", refusing(`'"(rm|mv) [^"]*spec'`))),
      ...files,
    });
    const patches = [
      "*** Delete File: a.spec",
      "*** Update File: b.spec\n*** Move to: b.old\n@@\n-x\n+y",
      "*** Delete File: c.txt",
    ];
    await host.play(box, { steps: patches.map((patch) => ({ patch })) });
    expect(Object.keys(files).map(box.has)).toEqual([true, true, false]);
  },
);

test.each([copilot, claudeCode])(
  "a deny after Copilot CLI's progress lines holds on $label",
  async (host) => {
    const lines = [
      { type: "progress", message: "Looking" },
      { permissionDecision: "deny", permissionDecisionReason: "no" },
    ];
    const bash = lines.map((line) => `echo '${JSON.stringify(line)}'`).join("; ");
    const files = {
      ".github/hooks/mine.json": { version: 1, hooks: { preToolUse: [{ type: "command", bash }] } },
    };
    const box = host === copilot ? project(files) : await converted(host, files);
    await host.play(box, { steps: [{ shell: "touch ran" }] });
    expect(box.has("ran")).toBe(false);
  },
);

test("Copilot CLI obeys a bridged guard in Claude Code's file", async () => {
  const box = project(codexHooks(guard("Bash", refusing("denied"))));
  await box.hookport("convert --to claude-code");
  await copilot.play(box, { steps: [{ shell: "touch denied" }, { shell: "touch fine" }] });
  expect(["denied", "fine"].map(box.has)).toEqual([false, true]);
});

describe("a guard sees the path that the host uses", () => {
  test("in a project that Codex entered through a link", async () => {
    const box = await converted(
      codex,
      claudeHooks(guard("Write", "exit 2", { if: "Write(secrets/**)" })),
    );
    const link = `${box.home}/link`;
    symlinkSync(box.project, link);
    const steps = ["secrets/a", `${link}/secrets/b`, `${box.project}/secrets/c`, "fine"].map(
      (write) => ({ write }),
    );
    await codex.play({ ...box, env: { ...box.env, PWD: link } }, { steps, cwd: "../home/link" });
    expect(["secrets", "fine"].map(box.has)).toEqual([false, true]);
  });

  const logger = claudeHooks({
    on: "PreToolUse",
    matcher: "Write",
    run: ({ tool_input }, { log }) => log(tool_input.file_path),
  });
  test.each([
    { host: openCode2, write: "~/out.txt" },
    { host: gemini, write: "@lock.json" },
    ...sampled(
      [],
      [
        { host: openCode1, write: "~/out.txt" },
        { host: patching[2], write: "~/out.txt" },
      ],
    ),
  ])("when $host.label writes $write", async ({ host, write }) => {
    const box = await converted(host, logger);
    await host.play(box, { steps: [{ write }] });
    const shown = JSON.parse(box.read("log.jsonl"));
    expect([shown, existsSync(shown)]).toEqual([shown, true]);
  });
});
