// Starts vitest inside Wine, with a console: without one PowerShell does nothing.
import { spawn } from "node:child_process";
import { dirname, resolve } from "node:path";

const given = process.argv.slice(2);
const project = given.includes("--project") ? [] : ["--project", "windows"];
// Wine's own powershell.exe is a stub that always succeeds, so its folder is left out.
const PATH = [
  dirname(process.execPath),
  "Z:\\tools\\pwsh",
  resolve("tests/windows/bin"),
  "C:\\windows\\system32",
].join(";");
const vitest = spawn(
  process.execPath,
  ["node_modules/vitest/vitest.mjs", "run", ...project, ...given],
  { env: { ...process.env, PATH, NO_COLOR: "1" }, windowsHide: true },
);
vitest.stdout.pipe(process.stdout);
vitest.stderr.pipe(process.stderr);
vitest.on("close", (status) => {
  process.exitCode = status ?? 1;
});
