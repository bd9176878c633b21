// What hooks tell the model reaches it on real hosts, and background work does not hold a session
// up.

import { describe, expect, test } from "vitest";
import { specific } from "../support/hooks.js";
import { project } from "../support/project.js";
import { convertedHooks } from "./converted.js";
import { hostsLabelled } from "./drivers/index.js";
import { sampled } from "./matrix.js";

const [claudeCode, codex, gemini, copilot] = hostsLabelled(
  "Claude Code",
  "Codex",
  "Gemini CLI",
  "Copilot CLI",
);
const [openCode1, openCode2] = hostsLabelled("OpenCode 1", "OpenCode 2");

describe.each(sampled([claudeCode, codex, copilot], [gemini, openCode1, openCode2]))(
  "on $label",
  (host) => {
    test.each(["SessionStart", "PostToolUse"])("three long texts at %s all arrive", async (on) => {
      const text = (hook) =>
        Array.from(
          { length: 100 },
          (_, line) => `RULE-${hook}-${line}: ${"words ".repeat(10)}`,
        ).join("\n");
      const hooks = [1, 2, 3].map((hook) => ({
        on,
        run: (_, { data }) => data,
        data: specific(on, { additionalContext: text(hook) }),
      }));
      const { requests } = await host.play(await convertedHooks(host, ...hooks), {
        steps: [{ shell: "true" }],
      });
      expect(new Set(JSON.stringify(requests.at(-1)).match(/RULE-\d-\d+/g)).size).toBe(300);
    });
  },
);

describe.each(sampled([codex, openCode1], [gemini, copilot, openCode2]))("on $label", (host) => {
  const reply = `echo '${JSON.stringify(specific("SessionStart", { additionalContext: "LATE NEWS" }))}'`;
  // The hook ends only after the agent's first step, so a host that waits for it never gets there.
  const work = `until [ -e "$CLAUDE_PROJECT_DIR/go" ]; do sleep 0.1; done; ${reply}; touch "$CLAUDE_PROJECT_DIR/done"`;
  const steps = [
    { shell: "touch go; for n in $(seq 50); do [ -e done ] || sleep 0.1; done; sleep 1" },
    { shell: "true" },
  ];

  test.each([
    ["is marked async", { command: work, async: true }],
    ["announces that it is async", { command: `echo '{"async":true}'; ${work}` }],
  ])("a hook that %s is not waited for, and its context arrives", async (_, handler) => {
    const box = await convertedHooks(host, { on: "SessionStart", timeout: 100, ...handler });
    const { requests } = await host.play(box, { steps });
    expect([box.has("done"), JSON.stringify(requests.at(-1)).includes("LATE NEWS")]).toEqual([
      true,
      true,
    ]);
  });
});

test.each([claudeCode, ...sampled([], [openCode1])])(
  "a bell with no terminal does not send $label back to work",
  async (host) => {
    const manifest = `version: 1\nname: t\ntargets: [${host.id}]\nhooks:\n  - { name: bell, on: stop, run: "printf '\\\\a' > /dev/tty" }`;
    const box = project({ "hookport.yaml": manifest });
    await box.hookport("generate");
    expect((await host.play(box, {})).requests).toHaveLength(1);
  },
);
