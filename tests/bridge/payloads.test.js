// Payloads in forms that the hosts' stand-ins and binaries do not send.

import { expect } from "vitest";
import { claudeHooks } from "../support/hooks.js";
import { posixTest } from "../support/posix.js";
import { run } from "../support/process.js";
import { project } from "../support/project.js";

const files = {
  antigravity: ".agents/hooks.json",
  "copilot-cli": ".github/hooks/hookport.json",
  cursor: ".cursor/hooks.json",
  afk: ".afk/hooks.json",
  "gemini-cli": ".gemini/settings.json",
};

/** The calls that a Claude Code guard is shown, and the host's reply. */
async function shown(host, payload) {
  const box = project(
    claudeHooks({
      on: "PreToolUse",
      run: ({ tool_name, tool_input }, { log }) => log([tool_name, tool_input]),
    }),
  );
  await box.hookport(`convert --to ${host}`);
  const commands = [];
  JSON.parse(box.read(files[host]), (key, value) =>
    /^(command|bash)$/.test(key) && /ToolUse|BeforeTool/.test(value) ? commands.push(value) : value,
  );
  const reply = await run("sh", ["-c", commands[0]], {
    cwd: `${box.project}/${host === "antigravity" ? ".agents" : ""}`,
    env: box.env,
    input: JSON.stringify(payload),
  });
  const log = box.has("log.jsonl")
    ? box.read("log.jsonl").replaceAll(box.project, "ROOT").trim().split("\n")
    : [];
  return { calls: log.map((line) => JSON.parse(line)), ...reply };
}

const edit = (old_string, new_string) => [
  "Edit",
  { file_path: "/p/a", old_string, new_string, replace_all: false },
];
const chunk = (TargetContent, ReplacementContent) => ({ TargetContent, ReplacementContent });

posixTest.each([
  [
    "antigravity",
    { workspacePaths: [], toolCall: { name: "write_file", args: { Path: "a", Content: "x" } } },
    [["Write", { file_path: "ROOT/a", content: "x" }]],
  ],
  [
    "antigravity",
    {
      toolCall: {
        name: "multi_replace_file_content",
        args: { TargetFile: "/p/a", ReplacementChunks: [chunk("a", "b"), chunk("c", "d")] },
      },
    },
    [edit("a", "b"), edit("c", "d")],
  ],
  [
    "antigravity",
    { toolCall: { name: "mcp_db_query", args: { q: 1 } } },
    [["mcp__db__query", { q: 1 }]],
  ],
  [
    "copilot-cli",
    { toolName: "bash", toolArgs: '{"command":"ls"}' },
    [["Bash", { command: "ls" }]],
  ],
  [
    "copilot-cli",
    { toolName: "grep", toolArgs: { pattern: "K", paths: ["/p/a", "/p/b"] } },
    ["/p/a", "/p/b"].map((path) => ["Grep", { pattern: "K", path }]),
  ],
  [
    "gemini-cli",
    { tool_name: "web_fetch", tool_input: { prompt: "http://a http://b" } },
    ["http://a", "http://b"].map((url) => ["WebFetch", { url, prompt: "http://a http://b" }]),
  ],
  [
    "antigravity",
    {
      toolCall: {
        name: "invoke_subagent",
        args: { Subagents: [{ Prompt: "p", TypeName: "deployer" }] },
      },
    },
    [["Agent", { description: "", prompt: "p", subagent_type: "deployer" }]],
  ],
  [
    "cursor",
    { tool_name: "Delete", tool_input: { file_path: "/p/a" }, cwd: "" },
    [
      ["Bash", { command: "rm /p/a" }],
      ["Write", { file_path: "/p/a", content: "" }],
    ],
  ],
  ["afk", { tool: { name: "Bash", arguments: '{"cmd":"ls"}' } }, [["Bash", { command: "ls" }]]],
  [
    "afk",
    { tool_name: "save", input: { path: "/p/a", content: "x" } },
    [["Write", { file_path: "/p/a", content: "x" }]],
  ],
])("%s: %j", async (host, payload, calls) => {
  expect(await shown(host, payload)).toEqual({ calls, status: 0, stdout: "", stderr: "" });
});

posixTest("an AFK payload that is not recognised blocks, and names its keys", async () => {
  expect(await shown("afk", { what: 1 })).toMatchObject({
    calls: [],
    status: 2,
    stderr: expect.stringContaining("its keys are what"),
  });
});

posixTest(
  "a Cursor guard sees a patch's deletion as Delete, and its MCP matcher keeps every alternative",
  async () => {
    const hooks = {
      preToolUse: [{ matcher: "Write|Delete", command: "grep -q '\"Delete\"' && exit 2; true" }],
      beforeMCPExecution: [{ matcher: "^delete_.*|^drop_.*", command: "exit 2" }],
    };
    const box = project({ ".cursor/hooks.json": { version: 1, hooks } });
    await box.hookport("convert --to codex");
    const isDenied = async (tool_name, command) => {
      const input = JSON.stringify({ tool_name, tool_input: { command } });
      return (
        await run(
          "sh",
          ["-c", box.json(".codex/hooks.json").hooks.PreToolUse[0].hooks[0].command],
          {
            cwd: box.project,
            env: box.env,
            input,
          },
        )
      ).stdout.includes("deny");
    };
    const calls = [
      ["apply_patch", "*** Begin Patch\n*** Delete File: a\n*** End Patch"],
      ["mcp__db__drop_x"],
      ["mcp__db__no_drop_x"],
    ];
    expect(await Promise.all(calls.map((call) => isDenied(...call)))).toEqual([true, true, false]);
  },
);
