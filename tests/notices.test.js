import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout } from "./support/process.js";

const read = (path) => readFileSync(checkout + path, "utf8");

test("each package that a bundle names has its licence in the notices", () => {
  const bundles = read("dist/index.js") + read("dist/cli.cjs");
  const named = new Set(
    [...bundles.matchAll(/^\/\/ (?:\S*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)|"node_modules\/([\w-]+)\/[\w./-]+"\(/gm)].map(
      (found) => found[1] ?? found[2],
    ),
  );
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  expect([...named]).toEqual(expect.arrayContaining(["zod", "yargs", "yaml"]));
  for (const name of named) expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n[^-]`, "m"));
  expect(notices).toContain(read("node_modules/yargs/LICENSE").trim());
});
