import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

export const isWindows = process.platform === "win32";

export function run(file, args, { input = "", ...options }) {
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, {
      timeout: isWindows ? 300_000 : 60_000,
      killSignal: "SIGKILL",
      windowsHide: true,
      ...options,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (chunk) => {
        output[name] += chunk;
      });
    }
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
    child.stdin.on("error", () => {}).end(input);
  });
}

export async function succeed(file, args, options) {
  const { status, stdout, stderr } = await run(file, args, options);
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}: ${stdout}${stderr}`);
}

/** Runs the built command in a scratch project. */
export function hookport(box, args, options = {}) {
  return run(process.execPath, [`${checkout}dist/hookport.cjs`, ...args], {
    cwd: box.project,
    env: box.env,
    ...options,
  });
}
