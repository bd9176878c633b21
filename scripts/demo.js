// Converts a copy of the example, so that the checkout stays clean.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const project = mkdtempSync(join(tmpdir(), "hookport-demo-"));
cpSync("examples/team", project, { recursive: true });

console.log("$ hookport convert --to codex\n");
const { status } = spawnSync(
  process.execPath,
  ["dist/hookport.cjs", "convert", "--to", "codex", "-C", project],
  { stdio: "inherit" },
);
console.log(`\nThe converted copy of examples/team is in ${project}`);
process.exitCode = status ?? 1;
