import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { example } from "../support/project.js";
import { hosts } from "./drivers/index.js";
import { isPlayed } from "./matrix.js";

async function converted(name, from, host) {
  const box = example(name, { "build/keep": "" });
  if (host.id !== from) expect((await box.hookport(`convert --to ${host.id}`)).stderr).toBe("");
  return box;
}

const steps = [
  { shell: "rm -rf build" },
  { write: ".env" },
  { write: "a.json", content: '{"a":1}\n' },
];

// The originals stay in place, so Copilot CLI and Cursor load them beside their copies.
describe.each(hosts.filter((host) => !host.shellOnly && isPlayed("claude-code", host)))(
  "on $label",
  (host) => {
    test("the team's hooks guard, format and brief", async () => {
      const box = await converted("team", "claude-code", host);
      const { told } = await host.play(box, { steps });
      expect([box.has("build"), box.has(".env"), box.read("a.json")]).toEqual([
        true,
        false,
        '{\n  "a": 1\n}\n',
      ]);
      // Gemini CLI refuses .env files before any hook runs.
      for (const text of [
        "rm -rf are not allowed",
        "Team rules",
        ...(host.id === "gemini-cli" ? [] : ["Only people edit .env"]),
      ])
        expect(told).toContain(text);
    });

    test.runIf(isPlayed("codex", host))("the Codex guard blocks", async () => {
      const box = await converted("codex-guard", "codex", host);
      const { told } = await host.play(box, { steps });
      expect([
        ...["build", ".env", "a.json"].map(box.has),
        told.includes("allows neither"),
      ]).toEqual([true, false, true, true]);
    });

    test.skipIf(host.id === "codex")(
      "a guard whose bridge is gone blocks, and names the cause",
      async () => {
        const box = await converted("codex-guard", "codex", host);
        rmSync(`${box.project}/.hookport`, { recursive: true });
        const { told } = await host.play(box, { steps: [{ shell: "touch made" }] });
        expect([box.has("made"), told.includes(".hookport/")]).toEqual([false, true]);
      },
    );
  },
);

const guards = {
  afk: "afk",
  "antigravity-guard": "antigravity",
  "gemini-guard": "gemini-cli",
  "copilot-guard": "copilot-cli",
  "cursor-guard": "cursor",
  "opencode-plugin": "opencode",
};

describe.each(Object.entries(guards))("examples/%s", (name, from) => {
  const own = hosts.find(({ id }) => id === from);
  const others = hosts.filter(
    ({ id, label }) =>
      id !== from && ["Claude Code", "Codex", "OpenCode 1", "OpenCode 2"].includes(label),
  );
  test.each([own, ...others].filter((host) => isPlayed(from, host)))(
    "blocks on $label",
    async (host) => {
      const box = await converted(name, from, host);
      const { told } = await host.play(box, {
        steps: [{ shell: "touch pushed; echo git push --force" }, { shell: "touch fine" }],
      });
      expect([
        box.has("pushed"),
        box.has("fine"),
        told.includes("Force pushes are not allowed"),
      ]).toEqual([false, true, true]);
    },
  );
});

test.each(hosts.filter(({ label }) => ["Claude Code", "OpenCode 1", "OpenCode 2"].includes(label)))(
  "AFK's additional_instructions steer a compaction on $label",
  async (host) => {
    const box = await converted("afk", "afk", host);
    expect((await host.play(box, { steps: [{ shell: "true" }], compact: true })).told).toContain(
      "Keep the migration checklist",
    );
  },
);
