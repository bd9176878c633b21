import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout } from "./support/process.js";

const read = (path) => readFileSync(checkout + path, "utf8");

test("each package that a bundle names has its licence in the notices", () => {
  const paths = read("dist/cli.cjs").matchAll(
    /"(?:\S*\/)?node_modules\/((?:@[\w-]+\/)?[\w-]+)\/[\w./-]+"\(/g,
  );
  // A package that is an ES module leaves no path in the bundle.
  const named = new Set([
    ...[...paths].map(([, name]) => name),
    "zod",
    "diff",
    "jsonc-parser",
    "yargs",
  ]);
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  expect([...named]).toEqual(expect.arrayContaining(["string-width", "yaml"]));
  for (const name of named) expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n[^-]`, "m"));
  expect(notices).toContain(read("node_modules/yargs/LICENSE").trim());
});
