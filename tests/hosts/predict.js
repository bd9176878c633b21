import { expect } from "vitest";
import { hookport } from "../support/process.js";
import { put } from "../support/scratch.js";

/** `hookport test` must say of each row of a verdict table what the host has just done with it. */
export async function expectSameVerdicts(run, rows, host) {
  const tests = rows.map(({ label, id }) => ({
    name: label,
    shell: `touch ${id}.txt`,
    expect: run.has(`${id}.txt`) || run.has(`R${id.slice(3)}R`) ? "allow" : "block",
  }));
  put(run.project, {
    "hookport.json": { version: 1, name: "rows", targets: [], hooks: [], tests },
  });
  const { stdout } = await hookport(run, ["test", "--to", host.id, "--format", "json"]);
  const outcomes = JSON.parse(stdout).tests.map(({ name, results }) => [
    name,
    results.map(({ passed }) => passed),
  ]);
  expect(outcomes).toEqual(rows.map(({ label }) => [label, [true]]));
}
