// Any filter goes with any protocol.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { convert, gather, hostIds } from "../../src/index.ts";
import { bridged, fake } from "../support/bridge.js";
import { posixTest } from "../support/posix.js";
import { project } from "../support/project.js";

const protocols = hostIds.filter((id) => id !== "opencode");
const manifest = (targets, hook) => ({
  "hookport.json": {
    version: 1,
    name: "t",
    targets,
    hooks: [{ name: "g", on: "before-tool", run: fake(), ...hook }],
  },
});

/** For each step, how often the script ran. */
async function runsOf(box, steps, event = "before-tool") {
  const counts = [];
  for (const step of steps) {
    await box.fire(event, step);
    counts.push(box.runs.splice(0).length);
  }
  return counts;
}

describe.each(protocols)("a script that speaks %s", (protocol) => {
  const to = protocol === "claude-code" ? "gemini-cli" : "claude-code";
  const on = (hook) => bridged(manifest([to], { protocol, ...hook }), to);
  const mcp = (server, tool) => ({
    tool: [to === "gemini-cli" ? `mcp_${server}_${tool}` : `mcp__${server}__${tool}`, {}],
  });

  test("gets one MCP server's calls", async () => {
    const steps = [
      mcp("github", "push"),
      mcp("gitlab", "push"),
      mcp("githubx", "push"),
      { shell: "ls" },
    ];
    expect(await runsOf(on({ tools: ["mcp:github/*"] }), steps)).toEqual([1, 0, 0, 0]);
  });

  test("gets a kind of call that its own host may lack", async () => {
    const search = {
      tool: [to === "gemini-cli" ? "google_web_search" : "WebSearch", { query: "q" }],
    };
    expect(await runsOf(on({ tools: ["web-search"] }), [search, { shell: "ls" }])).toEqual([1, 0]);
  });

  test("gets only the calls that meet a permission rule", async () => {
    expect(
      await runsOf(on({ if: "Bash(git push *)" }), [
        { shell: "sudo git push x" },
        { shell: "git pull" },
        { write: "a" },
      ]),
    ).toEqual([1, 0, 0]);
  });

  test("gets a cause that its own host may lack", async () => {
    const steps = ["clear", "startup"].map((source) => ({ with: { source } }));
    expect(
      await runsOf(on({ on: "session-start", when: ["clear"] }), steps, "session-start"),
    ).toEqual([1, 0]);
  });
});

test("a rule picks the files of a patch for a script of another protocol", async () => {
  const box = bridged(manifest(["codex"], { protocol: "gemini-cli", if: "Write(*.ts)" }), "codex");
  await box.call({ patch: "*** Add File: a.ts\n+x\n*** Add File: b.md\n+x" });
  expect(box.runs.map(({ payload }) => [payload.tool_name, payload.tool_input.file_path])).toEqual([
    ["write_file", join(box.project, "a.ts")],
  ]);
});

test("a filter that its own host has no words for takes the bridge there, or is reported", async () => {
  const box = bridged(
    manifest(["antigravity"], { protocol: "antigravity", tools: ["mcp:github/*"] }),
    "antigravity",
  );
  const call = (ServerName) => ({
    tool: ["call_mcp_tool", { ServerName, ToolName: "push", Arguments: {} }],
  });
  expect([box.grades, await runsOf(box, [call("github"), call("gitlab")])]).toEqual([
    ["bridged"],
    [1, 0],
  ]);

  const { grades, report } = bridged(
    manifest(["codex"], { protocol: "codex", tools: ["read"] }),
    "codex",
  );
  expect([grades, report.findings]).toMatchObject([
    ["dropped"],
    [{ code: "tool-missing", severity: "error" }],
  ]);
});

test("such a filter comes back from the files that it was written to", () => {
  const files = bridged(
    manifest(["claude-code"], { protocol: "antigravity", tools: ["mcp:github/*"] }),
    "claude-code",
  ).snapshot();
  const sources = [{ path: ".claude/settings.json", text: files[".claude/settings.json"] }];
  expect(convert({ sources, to: ["codex"], project: files }).hooks).toMatchObject([
    { filter: "mcp:github/*" },
  ]);
  expect(gather({ sources, name: "t", project: files }).text).toContain("tools: [mcp:github/*]");
});

posixTest("the bridge that is written has the protocol in which a rule is tested", async () => {
  const box = project(
    manifest(["codex"], {
      protocol: "codex",
      if: "Bash(git push *)",
      run: "echo REASON >&2; exit 2",
    }),
  );
  await box.hookport("generate");
  const reasonFor = async (line) =>
    (await box.report(["test", "--shell", line])).tests[0].results[0].reason;
  expect([await reasonFor("git push x"), await reasonFor("ls")]).toEqual(["REASON", undefined]);
});
