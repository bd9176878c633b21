// What the stand-ins share: an agent's effects on the disk. They are written from the hosts'
// documents, and share no code with the adapters.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../support/process.js";
import { put } from "../../support/scratch.js";
import { shellCommand } from "../drivers/model.js";

export const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});

/** Runs a hook. `failed` means that it timed out. */
export async function runHook(argv, payload, seconds, options) {
  const result = await run(argv[0], argv.slice(1), {
    input: typeof payload === "string" ? payload : JSON.stringify(payload),
    timeout: seconds * 1000,
    ...options,
  });
  return { ...result, failed: result.status === null };
}

/** Carries out a step, and returns `{text, status}`. */
export async function act(box, step) {
  if (step.shell) {
    const { status, stdout, stderr } = await run("bash", ["-c", shellCommand(step)], {
      cwd: box.project,
      env: box.env,
    });
    return { status, text: stdout + stderr };
  }
  const before = (path) => readFileSync(join(box.project, path), "utf8");
  if (step.read) return { status: 0, text: before(step.read) };
  if (step.note) put(box.project, { [`${step.note}.note`]: "" });
  if (step.write) put(box.project, { [step.write]: step.content ?? "x\n" });
  if (step.edit) put(box.project, { [step.edit]: before(step.edit).replace(step.from, step.to) });
  return { status: 0, text: "ok" };
}
