// What a release stored must open, whole, in every later one.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout } from "./support/process.js";
import { project } from "./support/project.js";

const { before, after } = JSON.parse(
  readFileSync(`${checkout}tests/stored/version-1.json`, "utf8"),
);

const reasons = async (box) =>
  (await box.report("test --shell ls")).tests[0].results.map(({ reason }) => reason);

test("a project in format 1 is updated without a hand edit, and still blocks", async () => {
  const box = project(after);
  expect((await box.report("generate")).withheld).toBe(undefined);
  expect([await reasons(box), (await box.hookport("generate --check")).status]).toEqual([
    Array(8).fill("REASON"),
    0,
  ]);
});

test.each([[["remove"]], [["generate", "remove"]]])(
  "after %j its originals are back",
  async (commands) => {
    const box = project(after);
    for (const command of commands) await box.hookport(command);
    expect(box.snapshot()).toEqual({ ...before, "hookport.yaml": after["hookport.yaml"] });
  },
);
