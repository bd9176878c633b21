// Plain entries in Claude Code's file, which start in the root and end at once on other hosts.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { script } from "../support/hooks.js";
import { hookport } from "../support/process.js";
import { scratch } from "../support/scratch.js";
import { FOLDER, handlersIn, hosts, runEntry } from "./runners.js";

const guard = script(({ tool_input: { command } }, { exit }) => {
  if (command === "crash") exit(3);
  if (command.includes("bad"))
    exit(2, [command, process.cwd(), ...process.argv.slice(2)].join("|"));
});

const marks = {
  "claude-code": { CLAUDECODE: "1", CURSOR_VERSION: "1" },
  cursor: { CURSOR_VERSION: "1" },
  "copilot-cli": { COPILOT_PROJECT_DIR: "." },
};

async function installed(hook, others, onTestFinished) {
  const hooks = [{ name: "guard", on: "before-tool", ...hook }];
  const manifest = { version: 1, name: "team", targets: ["claude-code", ...others], hooks };
  const box = scratch(
    { "hookport.json": manifest, "hooks/guard.cjs": guard, "sub/.keep": "" },
    FOLDER,
  );
  onTestFinished(box.remove);
  const report = JSON.parse((await hookport(box, ["generate", "--format", "json"])).stdout);
  const [handler] = handlersIn(box.json(".claude/settings.json"));
  const call = (host, shell, command) =>
    runEntry(host, shell, handler, hosts["claude-code"].payload(command), box, {
      cwd: join(box.project, "sub"),
      env: { ...box.env, CLAUDE_PROJECT_DIR: box.project, ...marks[host] },
    });
  return { ...box, call, grade: report.hooks[0].targets["claude-code"].grade };
}

describe.concurrent.each(["dash", "zsh", "bash", "pwsh"])("in %s", (shell) => {
  test.for([
    [{ run: "node hooks/guard.cjs 'a b' # why" }, []],
    [{ run: "node hooks/guard.cjs 'a b'" }, ["cursor", "copilot-cli"]],
    [{ run: "node", args: ["${CLAUDE_PROJECT_DIR}/hooks/guard.cjs", "a b"] }, ["cursor"]],
  ])(
    "%j runs on Claude Code, from the root, and keeps its status",
    async ([hook, others], { onTestFinished }) => {
      const box = await installed(hook, others, onTestFinished);
      expect(box.grade).toBe("native");
      expect(await box.call("claude-code", shell, "bad é日本")).toEqual({
        status: 2,
        stdout: "",
        stderr: `bad é日本|${box.project}|a b`,
      });
      expect(await box.call("claude-code", shell, "ls")).toEqual({
        status: 0,
        stdout: "",
        stderr: "",
      });
      expect((await box.call("claude-code", shell, "crash")).status).toBe(shell === "pwsh" ? 1 : 3);
    },
  );

  test.for(["nothere", "if ("])("the command %s fails", async (run, { onTestFinished }) => {
    const box = await installed({ run }, [], onTestFinished);
    expect((await box.call("claude-code", shell, "ls")).status).toBeGreaterThan(0);
  });

  test.for(["cursor", "copilot-cli"])(
    "%s skips a command that only sh can parse, where it has its own copy",
    async (host, { onTestFinished }) => {
      const run = 'input=$(cat); case "$input" in *) echo no >&2; exit 2;; esac';
      const box = await installed({ run }, [host], onTestFinished);
      expect(box.grade).toBe("native");
      expect(await box.call(host, shell, "bad")).toEqual({ status: 0, stdout: "", stderr: "" });
    },
  );

  test.for(["cursor", "copilot-cli"])(
    "%s gives the script its payload, where it has no copy",
    async (host, { onTestFinished }) => {
      const box = await installed(
        { run: "node -e 'console.log(fs.readFileSync(0).includes(`bad`))'" },
        [],
        onTestFinished,
      );
      expect((await box.call(host, shell, "bad")).stdout).toBe("true\n");
    },
  );
});

test.for([
  { run: "$input | guard" },
  { run: "cat <<E\n'@\nE" },
  { run: "node", args: ["-e", "console.log('a')"] },
])("%j cannot stand in both shells' text, and is bridged", async (hook, { onTestFinished }) => {
  expect((await installed(hook, [], onTestFinished)).grade).toBe("bridged");
});
