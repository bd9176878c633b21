// What generate writes: project files, user files and plugins.

import { cpSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeHooks } from "../support/hooks.js";
import { succeed } from "../support/process.js";
import { example, project } from "../support/project.js";
import { hosts, hostsLabelled, realHosts } from "./drivers/index.js";
import { isPlayed } from "./matrix.js";

const steps = [
  { shell: "touch pushed; echo git push --force" },
  { write: ".env" },
  { shell: "touch fine" },
];

async function expectGuarded(box, host, turn) {
  const { told } = await host.play(box, { steps, ...turn });
  expect([
    ...["pushed", ".env", "fine"].map(box.has),
    told.includes("Force pushes are not allowed"),
  ]).toEqual([false, false, true, true]);
}

test.each(hosts.filter((host) => isPlayed("claude-code", host)))(
  "a generated project blocks on $label after a move",
  async (host) => {
    const [source, clone] = [example("toolkit"), project()];
    expect((await source.hookport("generate")).status).toBe(0);
    renameSync(source.project, clone.project);
    await expectGuarded(clone, host);
  },
);

test.each(hostsLabelled("Codex", "OpenCode 1", "OpenCode 2"))(
  "it blocks on $label from a subfolder",
  async (host) => {
    const box = example("toolkit", { "src/keep": "" });
    await box.hookport("generate");
    await succeed("git", ["init", "-q"], { cwd: box.project, env: box.env });
    expect((await host.play(box, { steps, cwd: "src" })).told).toContain(
      "Force pushes are not allowed",
    );
    expect(["src/pushed", "src/fine"].map(box.has)).toEqual([false, true]);
  },
);

test.each(realHosts)(
  "a user-scope guard blocks on $label in another project, after its source is gone",
  async (host) => {
    const [source, other] = [example("toolkit"), project()];
    expect((await source.hookport("generate --scope user", { env: other.env })).status).toBe(0);
    rmSync(source.project, { recursive: true });
    await expectGuarded(other, host);
  },
);

describe("a plugin, installed by its printed commands, blocks after its source is gone", () => {
  test.each([...realHosts, ...hostsLabelled("Antigravity stand-in")])("on $label", async (host) => {
    const [source, box] = [example("toolkit"), project()];
    const { steps: printed } = await source.report(["generate", "--plugin", "out"]);
    const folder = `${box.home}/plugin`;
    cpSync(`${source.project}/out/${host.id}`, folder, { recursive: true });
    rmSync(source.project, { recursive: true });
    const commands = printed
      .find((step) => step.host === host.id)
      .commands.map((line) => line.replace(`./out/${host.id}`, folder));
    if (host.id === "opencode") await succeed("sh", ["-ec", commands.join("\n")], { env: box.env });
    const validate =
      host.id === "claude-code"
        ? [
            ["plugin", "validate", "--strict", folder],
            ["plugin", "validate", "--strict", `${folder}/.claude-plugin/plugin.json`],
          ]
        : [];
    await expectGuarded(box, host, {
      before: [...validate, ...commands.map((line) => line.split(" ").slice(1))],
      pluginRoot: folder,
    });
  });
});

describe("with hosts that also load Claude Code's file", () => {
  const counter = {
    on: "PreToolUse",
    matcher: "Bash",
    command: 'echo call >> "$CLAUDE_PROJECT_DIR/calls"',
  };
  const all = hostsLabelled("Claude Code", "Copilot CLI", "Cursor stand-in");

  test.each(all)("a generated hook runs once for each call on $label", async (host) => {
    const box = project(claudeHooks(counter));
    await box.hookport("init --to claude-code,copilot-cli,cursor");
    await box.hookport("generate");
    await host.play(box, { steps: [{ shell: "true" }, { shell: "true" }] });
    expect(box.read("calls")).toBe("call\ncall\n");
  });

  test.each(all.slice(1))(
    "a hand-written one runs twice on $label, as the report says",
    async (host) => {
      const box = project(claudeHooks(counter));
      expect((await box.report(`convert --to ${host.id}`)).codes).toContain("runs-twice");
      await host.play(box, { steps: [{ shell: "true" }] });
      expect(box.read("calls")).toBe("call\ncall\n");
    },
  );

  test("Claude Code still runs it when started from inside one of them", async () => {
    const box = project(claudeHooks(counter));
    await box.hookport("init --to claude-code,copilot-cli,cursor");
    await box.hookport("generate");
    await all[0].play(
      { ...box, env: { ...box.env, COPILOT_PROJECT_DIR: box.project, CURSOR_VERSION: "1" } },
      { steps: [{ shell: "true" }] },
    );
    expect(box.read("calls")).toBe("call\n");
  });
});
