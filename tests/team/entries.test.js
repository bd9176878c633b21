// Each host's guard entries, run as a host would that has cached them.

import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect } from "vitest";
import { hosts } from "../../src/index.ts";
import { posixTest } from "../support/posix.js";
import { run } from "../support/process.js";
import { project } from "../support/project.js";
import { manifest, refusing } from "../support/repository.js";
import { put } from "../support/scratch.js";

const call = (tool_name) => (command) => ({ tool_name, tool_input: { command } });
const payloads = {
  "claude-code": call("Bash"),
  codex: call("Bash"),
  afk: call("bash"),
  "gemini-cli": call("run_shell_command"),
  cursor: call("Shell"),
  "copilot-cli": (command) => ({ toolName: "bash", toolArgs: { command } }),
  antigravity: (CommandLine) => ({ toolCall: { name: "run_command", args: { CommandLine } } }),
};
const slots = Object.keys(payloads).flatMap((id) =>
  Object.keys(hosts[id].files).map((scope) => [id, scope]),
);

async function installed(id, scope) {
  const protocol = id === "codex" ? "claude-code" : "codex";
  const box = project(manifest([id], [refusing("apple", { protocol })]));
  await box.hookport(`generate --scope ${scope}`);
  const locate = (path) =>
    path.startsWith("~") ? box.home + path.slice(1) : `${box.project}/${path}`;
  const file = locate(hosts[id].files[scope][0]);
  const commands = [];
  JSON.parse(readFileSync(file, "utf8"), (key, value) =>
    /^(command|bash)$/.test(key) && /ToolUse|BeforeTool/.test(value) ? commands.push(value) : value,
  );
  const store = locate(
    { project: ".hookport", local: ".hookport/local", user: "~/.hookport" }[scope],
  );
  const cwd = locate(hosts[id].process.folder?.[scope] ?? ".");

  /** All that the entries say against a command. Cursor passes over any status but 2. */
  async function objection(word) {
    const input = JSON.stringify({ cwd: box.project, ...payloads[id](word) });
    const replies = await Promise.all(
      commands.map((command) => run("/bin/sh", ["-c", command], { cwd, env: box.env, input })),
    );
    const refuses = ({ status }) => (id === "cursor" ? status === 2 : status !== 0);
    return replies
      .map((reply) =>
        refuses(reply)
          ? reply.stderr
          : /"deny"/.test(reply.stdout)
            ? JSON.stringify(JSON.parse(reply.stdout))
            : "",
      )
      .join("");
  }
  return { ...box, file, store, objection };
}

describe.each(slots)("%s, in the %s scope", (id, scope) => {
  posixTest("refuses one call and passes another", async () => {
    const { objection } = await installed(id, scope);
    expect([await objection("apple"), await objection("fig")]).toEqual([
      expect.stringContaining("APPLE"),
      "",
    ]);
  });

  posixTest(
    "refuses while its host's file has the entry and its own files are damaged",
    async () => {
      const { store, objection } = await installed(id, scope);
      const damages = [
        () => rmSync(`${store}/team.hooks.json`),
        () => put(store, { "bridge.cjs": "" }),
        () => rmSync(store, { recursive: true }),
      ];
      for (const damage of damages) {
        damage();
        expect(await objection("fig")).toMatch(/hookport cannot start.*Restore/);
      }
    },
  );

  posixTest("refuses without Node", async () => {
    const box = await installed(id, scope);
    mkdirSync(`${box.home}/bin`);
    for (const name of ["sh", "grep"]) symlinkSync(`/bin/${name}`, `${box.home}/bin/${name}`);
    box.env.PATH = `${box.home}/bin`;
    expect(await box.objection("fig")).toMatch(/node/);
  });

  posixTest("steps aside once its host's file no longer has it", async () => {
    const { file, store, objection } = await installed(id, scope);
    rmSync(`${store}/team.hooks.json`);
    put("/", { [file]: { hooks: {} } });
    expect(await objection("apple")).toBe("");
    for (const path of [store, file]) rmSync(path, { recursive: true });
    expect(await objection("apple")).toBe("");
  });
});
