// Builds a Debian root with Wine and the Windows programs, once, in the user's cache folder.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "hookport-tests");

/** Wine shows this folder as `Z:`. */
export const root = join(cache, "wine");

const exec = (line, ...args) => {
  const [file, ...words] = line.split(" ");
  execFileSync(file, [...words, ...args], { stdio: "inherit" });
};

/** Fills a folder of the root, unless it was last filled from the same `source`. */
function provide(folder, source, fill) {
  const stamp = join(cache, `${folder.replaceAll("/", "-")}.stamp`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === source) return;
  fill(join(root, folder));
  writeFileSync(stamp, source);
}

/** Runs a shell command in the root, where nothing but loopback can be reached. */
export function inRoot(command, ...args) {
  const enter = `ip link set lo up && mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"`;
  const env = ["PATH=/usr/bin", "HOME=/root", "LANG=C.UTF-8", "XDG_RUNTIME_DIR=/tmp"];
  const inside = ["env", "-i", ...env, "WINEDEBUG=-all", "sh", "-c", command, "sh", ...args];
  const isolated = ["--net", "--mount", "--pid", "--kill-child", "sh", "-c", enter, root];
  return spawnSync("unshare", [...isolated, ...inside], { stdio: "inherit" }).status ?? 1;
}

function fromConda(spec, part, folder) {
  provide(folder, spec, (place) => {
    const prefix = join(cache, "conda");
    exec("micromamba create -q -y -c conda-forge --platform win-64 -p", prefix, spec);
    cpSync(join(prefix, part), place, { recursive: true });
    rmSync(prefix, { recursive: true });
  });
}

function fromNpm(folder) {
  provide(
    join("work", folder),
    readFileSync(join(folder, "package-lock.json"), "utf8"),
    (prefix) => {
      for (const name of ["package.json", "package-lock.json", ".npmrc"])
        cpSync(join(folder, name), join(prefix, name));
      exec("npm ci --force --ignore-scripts --os=win32 --cpu=x64 --prefix", prefix);
    },
  );
}

export function setUp() {
  mkdirSync(cache, { recursive: true });
  // Debian 12's Wine 8 runs no host.
  provide("usr", "trixie", () => {
    exec("mmdebstrap --variant=essential --include=wine,wine64 trixie", root);
    inRoot("WINEDLLOVERRIDES='mscoree=;mshtml=' wineboot -i; wineserver -w");
  });
  fromConda("powershell=7.5.4", "powershell", "tools/pwsh");
  // Git Bash is this bash. Under Wine it can run builtins and one last program, but cannot fork.
  fromConda("m2-bash=5.2.037.2", "Library", "tools/git");
  fromNpm(".");
  fromNpm("tests/windows/binaries");
}
