// Payloads in forms that the hosts' stand-ins and binaries do not send.
import { expect, test } from "vitest";
import { claudeHooks } from "./support/hooks.js";
import { run } from "./support/process.js";
import { project } from "./support/project.js";

const files = {
  antigravity: ".agents/hooks.json",
  "copilot-cli": ".github/hooks/hookport.json",
  cursor: ".cursor/hooks.json",
  afk: ".afk/hooks.json",
};

/** The calls that a Claude Code guard is shown, and the host's reply. */
async function shown(host, payload) {
  const box = project(claudeHooks({ on: "PreToolUse", run: ({ tool_name, tool_input }, { log }) => log([tool_name, tool_input]) }));
  await box.hookport(`convert --to ${host}`);
  const commands = [];
  JSON.parse(box.read(files[host]), (key, value) =>
    /^(command|bash)$/.test(key) && /before-tool/.test(value) ? commands.push(value) : value,
  );
  const reply = await run("sh", ["-c", commands[0]], {
    cwd: `${box.project}/${host === "antigravity" ? ".agents" : ""}`,
    env: box.env,
    input: JSON.stringify(payload),
  });
  const log = box.has("log.jsonl") ? box.read("log.jsonl").replaceAll(box.project, "ROOT").trim().split("\n") : [];
  return { calls: log.map((line) => JSON.parse(line)), ...reply };
}

const edit = (old_string, new_string) => ["Edit", { file_path: "/p/a", old_string, new_string, replace_all: false }];
const chunk = (TargetContent, ReplacementContent) => ({ TargetContent, ReplacementContent });

test.each([
  [
    "antigravity",
    { workspacePaths: [], toolCall: { name: "write_file", args: { Path: "a", Content: "x" } } },
    [["Write", { file_path: "ROOT/a", content: "x" }]],
  ],
  [
    "antigravity",
    {
      toolCall: { name: "multi_replace_file_content", args: { TargetFile: "/p/a", ReplacementChunks: [chunk("a", "b"), chunk("c", "d")] } },
    },
    [edit("a", "b"), edit("c", "d")],
  ],
  ["antigravity", { toolCall: { name: "mcp_db_query", args: { q: 1 } } }, [["mcp__db__query", { q: 1 }]]],
  ["copilot-cli", { toolName: "bash", toolArgs: '{"command":"ls"}' }, [["Bash", { command: "ls" }]]],
  ["cursor", { tool_name: "Delete", tool_input: { file_path: "/p/a" }, cwd: "" }, [["Write", { file_path: "/p/a", content: "" }]]],
  ["afk", { tool: { name: "Bash", arguments: '{"cmd":"ls"}' } }, [["Bash", { command: "ls" }]]],
  ["afk", { tool_name: "save", input: { path: "/p/a", content: "x" } }, [["Write", { file_path: "/p/a", content: "x" }]]],
])("%s: %j", async (host, payload, calls) => {
  expect(await shown(host, payload)).toEqual({ calls, status: 0, stdout: "", stderr: "" });
});

test("an AFK payload that is not recognised blocks, and names its keys", async () => {
  expect(await shown("afk", { what: 1 })).toMatchObject({ calls: [], status: 2, stderr: expect.stringContaining("its keys are what") });
});
