import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { isWindows } from "./process.js";

/** Writes `files` under `dir`. Objects become JSON, and text with a shebang gets its run bit. */
export function put(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const text =
      typeof content === "string" || Buffer.isBuffer(content)
        ? content
        : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text, { mode: String(text).startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** All that a program is given, so that it finds none of the user's settings. */
function environment(home, temp) {
  const { PATH, SystemRoot, ComSpec, PATHEXT } = process.env;
  if (!isWindows) return { PATH, HOME: home, TMPDIR: temp };
  const [APPDATA, LOCALAPPDATA] = ["Roaming", "Local"].map((name) => join(temp, "..", name));
  const folders = { USERPROFILE: home, APPDATA, LOCALAPPDATA, TEMP: temp };
  return { PATH, SystemRoot, ComSpec, PATHEXT, ...folders };
}

/** A project, with a space in its path, and an empty home beside it. */
export function scratch(files = {}, folder = "my project") {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "hookport-test-")));
  const [project, home, temp] = [folder, "home", "tmp"].map((name) => join(base, name));
  for (const dir of [project, home, temp]) mkdirSync(dir);
  put(project, files);
  const snapshot = (dir = project) =>
    Object.fromEntries(
      readdirSync(dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .map((path) => [relative(dir, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
    );
  return {
    project,
    home,
    temp,
    env: environment(home, temp),
    snapshot,
    read: (name) => readFileSync(join(project, name), "utf8"),
    json: (name) => JSON.parse(readFileSync(join(project, name), "utf8")),
    remove: () => rmSync(base, { recursive: true, force: true, maxRetries: 3 }),
  };
}
