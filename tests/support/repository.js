import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { hookport } from "./process.js";
import { project } from "./project.js";
import { put } from "./scratch.js";

/**
 * A hook for hookport.yaml that refuses shell commands with this word, and gives it in capitals.
 */
export const refusing = (word, fields) => ({
  name: `no-${word}`,
  on: "before-tool",
  tools: ["shell"],
  run: `grep -q ${word} && { echo ${word.toUpperCase()} >&2; exit 2; }; true`,
  ...fields,
});

/** hookport.yaml, with a field to a line. */
export function manifest(targets, hooks, name = "team") {
  const lines = (hook) =>
    Object.entries(hook).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const list = hooks.map((hook) => `  - ${lines(hook).join("\n    ")}\n`).join("\n");
  return { "hookport.yaml": `version: 1\nname: ${name}\ntargets: [${targets}]\nhooks:\n${list}` };
}

/** A scratch project under git, on the branch `main`. */
export function repository(files, box = project(files)) {
  put(box.home, {
    ".gitconfig": `[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n`,
  });
  /** Unlike `git`, it may fail. */
  const tryGit = (...args) =>
    spawnSync("git", args, { cwd: box.project, env: box.env, encoding: "utf8" });
  function git(...args) {
    const { status, stdout, stderr } = tryGit(...args);
    if (status !== 0) throw new Error(`git ${args.join(" ")}: ${stdout}${stderr}`);
    return stdout;
  }
  function commit() {
    git("add", "-A");
    git("commit", "-qm", "A change", "--allow-empty");
  }
  git("init", "-qb", "main");
  commit();
  return {
    ...box,
    git,
    tryGit,
    commit,
    /** The files that differ from the last commit. */
    changed: () => git("status", "--porcelain", "-uall").match(/(?<=^...).+/gm) ?? [],
    /** Without git's own. */
    files: () =>
      Object.fromEntries(
        Object.entries(box.snapshot()).filter(([path]) => !path.startsWith(".git/")),
      ),
    delete: (path) => rmSync(`${box.project}/${path}`, { recursive: true }),
    /** Writes files, runs a command and commits. */
    async change(more, line = "generate") {
      box.put(more);
      const { status, stdout, stderr } = await box.hookport(line);
      if (status > 1 || stdout.includes("hand-edit")) throw new Error(stdout + stderr);
      commit();
    },
  };
}

/** The same scratch, with another folder as its project. */
export function within(box, folder) {
  const moved = { ...box, project: resolve(box.project, folder) };
  return {
    ...moved,
    has: (name) => existsSync(`${moved.project}/${name}`),
    read: (name) => readFileSync(`${moved.project}/${name}`, "utf8"),
    put: (files) => put(moved.project, files),
    hookport: (line) => hookport(moved, line.split(" ")),
  };
}
