import { cpSync, existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkout } from "../support/process.js";
import { project } from "../support/project.js";
import { hosts } from "./drivers/index.js";

async function converted(example, from, host) {
  const box = project({ "build/keep": "" });
  cpSync(`${checkout}examples/${example}`, box.project, { recursive: true });
  if (host.id !== from) expect((await box.hookport(`convert --to ${host.id}`)).stderr).toBe("");
  return { ...box, has: (name) => existsSync(`${box.project}/${name}`) };
}

const steps = [{ shell: "rm -rf build" }, { write: ".env" }, { write: "a.json", content: '{"a":1}\n' }];

describe.each(hosts)("on $label", (host) => {
  test("the team's hooks guard, format and brief", async () => {
    const box = await converted("team", "claude-code", host);
    const { told } = await host.play(box, { steps });
    expect([box.has("build"), box.has(".env"), box.read("a.json")]).toEqual([true, false, '{\n  "a": 1\n}\n']);
    for (const text of ["rm -rf are not allowed", "Only people edit .env", "Team rules"]) expect(told).toContain(text);
  });

  test("the Codex guard blocks", async () => {
    const box = await converted("codex-guard", "codex", host);
    // Codex refuses rm -rf by itself, so the reason shows who did.
    const { told } = await host.play(box, { steps });
    expect(["build", ".env", "a.json"].map(box.has)).toEqual([true, false, true]);
    expect(told.match(/allows neither/g).length).toBeGreaterThan(1);
  });

  test.skipIf(host.id === "claude-code")("a guard whose bridge is gone blocks, and names the cause", async () => {
    const box = await converted("team", "claude-code", host);
    rmSync(`${box.project}/.hookport`, { recursive: true });
    const { told } = await host.play(box, { steps: [{ shell: "touch made" }] });
    expect([box.has("made"), told.includes(".hookport/")]).toEqual([false, true]);
  });
});
