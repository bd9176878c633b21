// What a release stored must open, whole, in every later one.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout } from "./support/process.js";
import { project } from "./support/project.js";

const { before, after } = JSON.parse(readFileSync(`${checkout}tests/stored/version-1.json`, "utf8"));

test("a project in format 1 is updated without a hand edit, and still blocks", async () => {
  const box = project(after);
  const { withheld, files } = await box.report("generate");
  expect([withheld, files.filter(({ path, change }) => change !== "unchanged" && !path.endsWith(".cjs"))]).toEqual([undefined, []]);
  expect((await box.report("test --shell ls")).tests[0].results.map(({ reason }) => reason)).toEqual(Array(8).fill("REASON"));
});

test("it is removed, and its originals come back", async () => {
  const box = project(after);
  await box.hookport("remove");
  expect(box.snapshot()).toEqual({ ...before, "hookport.yaml": after["hookport.yaml"] });
});
