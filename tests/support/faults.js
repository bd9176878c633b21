import { checkout, run } from "./process.js";
import { project } from "./project.js";

export const kill = 'process.kill(process.pid, "SIGKILL")';
/** By its missing report, since on Windows its status is 1, like that of a run with findings. */
export const wasKilled = ({ stdout, stderr }) => stdout + stderr === "";

/** Runs the command with a fault at the nth call of any of these file functions of Node's. */
export function withFault(box, names, nth, fault, args = ["convert", "--to", "codex"]) {
  const preload = `const fs = require("node:fs"); let calls = 0;
for (const name of ${JSON.stringify(names)}) {
  const real = fs[name];
  fs[name] = (...args) => { if (++calls === ${nth}) { ${fault} } return real(...args); };
}`;
  const helper = project({ "fault.cjs": preload });
  return run(
    process.execPath,
    ["--require", `${helper.project}/fault.cjs`, `${checkout}dist/hookport.cjs`, ...args],
    { cwd: box.project, env: box.env },
  );
}
