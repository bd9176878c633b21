// Each place and form in which hosts keep hooks.
import { expect, test } from "vitest";
import { convert } from "../src/index.ts";
import { claudeHooks } from "./support/hooks.js";

const map = {
  PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./guard.sh" }] }],
};
const frontmatter =
  "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./guard.sh\n";
const read = (path, text, options) =>
  convert({
    sources: [{ path, text: typeof text === "string" ? text : JSON.stringify(text) }],
    to: ["codex"],
    ...options,
  });
const codesOf = ({ findings }) =>
  findings.filter(({ severity }) => severity !== "info").map(({ code }) => code);

test.each([
  ["claude-code", "plugin/hooks/hooks.json", { hooks: map }, 1],
  ["claude-code", ".claude-plugin/plugin.json", { name: "p", hooks: map }, 1],
  [
    "claude-code",
    ".claude/skills/s/SKILL.md",
    `---\ndescription: not: YAML: [\n${frontmatter}---\nText`,
    7,
  ],
  [
    "claude-code",
    ".claude/agents/a.md",
    `---\r\n${frontmatter.replaceAll("\n", "\r\n")}---\r\n`,
    6,
  ],
  [
    "codex",
    ".codex/config.toml",
    '[[hooks.PreToolUse]]\nmatcher = "Bash"\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "./guard.sh"',
    3,
  ],
  ["codex", ".codex-plugin/plugin.json", { name: "p", hooks: { hooks: map } }, 1],
])("%s: %s", (from, path, text, line) => {
  expect(read(path, text, { from }).hooks).toMatchObject([
    { name: "guard", event: "before-tool", filter: "Bash", source: { file: path, line } },
  ]);
});

test("a skill's hook becomes project-wide only when that is accepted", () => {
  const skill = [".claude/skills/s/SKILL.md", `---\n${frontmatter}---\n`];
  expect(read(...skill)).toMatchObject({
    files: [],
    findings: [{ code: "scope-widened", severity: "error" }],
  });
  expect(read(...skill, { accept: ["scope-widened"] }).hooks[0].targets.codex.grade).toBe(
    "approximate",
  );
});

test("disabled stays disabled", () => {
  expect(read(".claude/settings.json", { disableAllHooks: true, hooks: map })).toMatchObject({
    files: [],
    findings: [{ code: "hook-disabled" }],
  });
});

test.each([
  ["a byte order mark", (text) => `\uFEFF${text}`, []],
  ["CRLF and tabs", (text) => text.replaceAll("\n", "\r\n").replaceAll("  ", "\t"), []],
  ["a comment", (text) => `// ours\n${text}`, ["file-not-loaded"]],
  ["a trailing comma", (text) => text.replace(/\n}$/, ",\n}"), ["file-not-loaded"]],
])("a file with %s converts like the clean one", (_, change, codes) => {
  const clean = JSON.stringify({ hooks: map }, null, 2);
  const report = read(".claude/settings.json", change(clean));
  expect(report.files).toEqual(read(".claude/settings.json", clean).files);
  expect(codesOf(report)).toEqual(codes);
});

test.each([
  [{ type: "prompt", prompt: "Safe?" }, "dropped", "handler-missing"],
  [{ type: "agent", prompt: "Safe?" }, "dropped", "handler-missing"],
  [{ type: "mcp_tool", server: "s", tool: "t" }, "approximate", "reply-not-bridged"],
  [{ command: "x", shell: "powershell" }, "approximate", "windows-only"],
  [{ command: "x", matcher: "Read" }, "dropped", "tool-missing"],
  [{ command: "x", matcher: "Read|Bash" }, "approximate", "tool-missing"],
  [{ command: "x", matcher: "Agent", if: "Agent(general-purpose)" }, "dropped", "dead-matcher"],
  [{ command: "x", matcher: "bash" }, "dropped", "dead-matcher"],
  [{ command: "x", on: "PreTooluse" }, "dropped", "unknown-event"],
  [
    { command: "x", on: "SessionEnd", matcher: undefined, timeout: 10 },
    "approximate",
    "timeout-capped",
  ],
])("%j is %s on Codex", (handler, grade, code) => {
  const report = read(
    ...Object.entries(claudeHooks({ on: "PreToolUse", matcher: "Bash", ...handler }))[0],
  );
  expect([report.hooks[0].targets.codex.grade, codesOf(report)]).toEqual([grade, [code]]);
});
