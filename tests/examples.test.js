// What each example becomes on every host, so that a change to generated files shows in review.
// `npm run snapshots` writes them anew.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout } from "./support/process.js";
import { example } from "./support/project.js";

test.each(readdirSync(`${checkout}examples`))("examples/%s", async (name) => {
  const box = example(name);
  const before = box.snapshot();
  await box.hookport(box.has("hookport.yaml") ? "generate" : "convert --to all");
  const files = Object.entries(box.snapshot()).filter(([path, text]) => before[path] !== text);
  // The runtime is the bundled source, which is reviewed where it is written.
  const shown = files
    .sort()
    .map(([path, text]) => `==> ${path}\n${/^\.hookport\/.*\.cjs$/.test(path) ? "" : text}`);
  expect(shown.join()).not.toContain(box.project);
  await expect(shown.join("\n")).toMatchFileSnapshot(`snapshots/${name}.txt`);
});
