// Installs the pinned hosts, then runs their tests where nothing but loopback can be reached.
// Arguments go to vitest, but for --matrix, which plays every pair of hosts.
import { execFileSync, spawnSync } from "node:child_process";

const succeeds = (file, ...args) =>
  spawnSync(file, args, { cwd: "tests/hosts/binaries", stdio: "ignore" }).status === 0;

if (!succeeds("npm", "ls"))
  execFileSync("npm", ["ci", "--ignore-scripts"], {
    cwd: "tests/hosts/binaries",
    stdio: "inherit",
  });
execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });

const loopbackOnly = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const unshare = ["-n", "-rn"].find((flags) => succeeds("unshare", flags, ...loopbackOnly, "true"));
if (!unshare)
  console.warn(
    "There is no network namespace here (it takes unshare and ip), so the hosts are only configured to stay on loopback.",
  );

const given = process.argv.slice(2);
const env = { ...process.env, HOOKPORT_MATRIX: given.includes("--matrix") ? "full" : "" };
const vitest = [
  process.execPath,
  "node_modules/vitest/vitest.mjs",
  "run",
  "--project",
  "hosts",
  ...given.filter((word) => word !== "--matrix"),
];
const [file, ...args] = unshare ? ["unshare", unshare, ...loopbackOnly, ...vitest] : vitest;
process.exitCode = spawnSync(file, args, { stdio: "inherit", env }).status ?? 1;
