import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { FOLDER, handlersIn, hosts, runEntry } from "../shells/runners.js";
import { claudeHooks, geminiHooks, script } from "../support/hooks.js";
import { run } from "../support/process.js";
import { project } from "../support/project.js";
import { GIT_BASH } from "./machine.js";

const files = {
  codex: ".codex/hooks.json",
  "copilot-cli": ".github/hooks/hookport.json",
  cursor: ".cursor/hooks.json",
};

/** `fire` runs the first entry of an event, and gives its reply with its `refusal`. */
async function converted(box, host = "codex") {
  await box.hookport(`convert --to ${host}`);
  const fire = async (on, payload = {}) => {
    const [handler] = handlersIn(box.json(files[host]).hooks[on]);
    const whole = { cwd: box.project, ...hosts[host].payload("ls"), ...payload };
    const reply = await runEntry(host, "pwsh", handler, whole, box, {
      cwd: box.project,
      env: box.env,
    });
    return { ...reply, refusal: hosts[host].refusal(reply, handler) };
  };
  return { ...box, fire };
}

const bridged = (given, host) => converted(project(given, FOLDER), host);
const echoes = (payload, { exit }) =>
  exit(2, JSON.stringify([payload, process.env.CLAUDE_PROJECT_DIR]));

test.each([
  ["codex", "PreToolUse"],
  ["copilot-cli", "preToolUse"],
  ["cursor", "preToolUse"],
])("an exit 2 reaches %s through PowerShell", async (host, on) => {
  const box = await bridged(claudeHooks({ on: "PreToolUse", run: echoes }), host);
  const { refusal } = await box.fire(on, hosts[host].payload("é日本"));
  expect(JSON.parse(refusal)).toMatchObject([{ tool_input: { command: "é日本" } }, box.project]);
});

test("Cursor's /c:/ folders are the project", async () => {
  const box = await bridged(
    claudeHooks({ on: "PreToolUse", if: "Write(/src/**)", run: echoes }),
    "cursor",
  );
  const { refusal } = await box.fire("preToolUse", {
    cwd: "",
    workspace_roots: [`/c:${box.project.slice(2).replaceAll("\\", "/")}`],
    tool_name: "Write",
    tool_input: { file_path: `c${box.project.slice(1)}\\src\\a`, content: "" },
  });
  expect(JSON.parse(refusal)[0]).toMatchObject({
    cwd: box.project,
    tool_input: { file_path: join(box.project, "src/a") },
  });
});

test.each(["project", "user"])("Antigravity's %s entry runs in cmd", async (scope) => {
  const guard = {
    on: "PreToolUse",
    run: ({ tool_input }, { exit }) => exit(tool_input.command === "bad" ? 2 : 0, "NO"),
  };
  const box = project(claudeHooks(guard), FOLDER);
  await box.hookport(`convert .claude/settings.json --to antigravity --scope ${scope}`);
  const cwd = scope === "user" ? join(box.home, ".gemini/config") : join(box.project, ".agents");
  const { command } = handlersIn(JSON.parse(box.snapshot(cwd)["hooks.json"])).find((each) =>
    each.command.includes("PreToolUse"),
  );
  const refusal = async (line, PATH = box.env.PATH) => {
    const input = JSON.stringify({
      ...hosts.antigravity.payload(line),
      workspacePaths: [box.project],
    });
    return hosts.antigravity.refusal(
      await run(box.env.ComSpec, ["/c", command], { cwd, env: { ...box.env, PATH }, input }),
    );
  };
  expect([await refusal("bad"), await refusal("ls"), await refusal("ls", "C:\\none")]).toEqual([
    "NO",
    undefined,
    "errored",
  ]);
});

test("Git Bash gets the project with slashes", async () => {
  const box = await bridged(
    claudeHooks({ on: "PreToolUse", command: 'echo "[$CLAUDE_PROJECT_DIR]" >&2; exit 2' }),
  );
  Object.assign(box.env, GIT_BASH);
  expect((await box.fire("PreToolUse")).refusal).toContain(
    `[${box.project.replaceAll("\\", "/")}]`,
  );
});

test("a batch file gets its arguments as text", async () => {
  const args = ["a b", "c&d", "%PATH%", 'e"f', "g\\", ""];
  const box = await converted(
    project({
      ...claudeHooks({ on: "PreToolUse", command: "guard", args }),
      "bin/guard.cmd": '@node "%~dp0guard.js" %*\r\n@exit /b %errorlevel%\r\n',
      "bin/guard.js": "console.error(JSON.stringify(process.argv.slice(2))); process.exit(2)",
    }),
  );
  box.env.PATH += `;${box.project}\\bin`;
  expect(JSON.parse((await box.fire("PreToolUse")).refusal)).toEqual(args);
});

test("a shell in the project is not taken for the system's", async () => {
  const box = await bridged({
    ...claudeHooks({ on: "PreToolUse", command: "exit 2" }),
    "pwsh.exe": "",
    "pwsh.cmd": "",
  });
  expect((await box.fire("PreToolUse")).refusal).not.toMatch(/hookport|failed/);
});

test("a reply may start with a byte order mark", async () => {
  const denies = () => `\uFEFF${JSON.stringify({ decision: "deny", reason: "NO" })}\r\n`;
  const box = await bridged(geminiHooks({ on: "BeforeTool", run: denies }));
  expect((await box.fire("PreToolUse")).refusal).toBe("NO");
});

const ticks = (_, { fs, root }) => {
  setInterval(() => fs.appendFileSync(`${root}/ticks`, "."), 100);
};

test("a timeout ends the script behind the shell", async () => {
  const box = await bridged(claudeHooks({ on: "PreToolUse", run: ticks, timeout: 6 }));
  expect((await box.fire("PreToolUse")).refusal).toContain("timed out");
  const last = box.read("ticks");
  await setTimeout(1000);
  expect(box.read("ticks")).toBe(last);
});

const late = `const fs = require("node:fs");
if (process.argv[2]) console.log('{"async":true}');
const timer = setInterval(() => {
  if (!fs.existsSync("go")) return;
  clearInterval(timer);
  console.log('{"hookSpecificOutput":{"additionalContext":"LATE"}}');
}, 100);`;

test.each([
  ["is marked async", { command: "node late.cjs", async: true }],
  ["says that it is", { command: "node late.cjs says" }],
  ["says so with no shell", { command: "node", args: ["late.cjs", "says"] }],
])("a hook that %s outlives the bridge, and is heard later", async (_, handler) => {
  const box = await bridged(
    { ...claudeHooks({ on: "SessionStart", ...handler }), "late.cjs": late },
    "copilot-cli",
  );
  expect((await box.fire("sessionStart", { source: "new" })).stdout).toBe("");
  box.put({ go: "" });
  await vi.waitFor(
    async () =>
      expect((await box.fire("userPromptSubmitted", { prompt: "a" })).stdout).toContain("LATE"),
    { timeout: 60_000, interval: 5000 },
  );
});

test("a session's memory lasts from call to call", async () => {
  const gate = { version: 1, hooks: { stop: [{ command: "node hooks/gate.cjs", loop_limit: 2 }] } };
  const box = await bridged({
    ".cursor/hooks.json": gate,
    "hooks/gate.cjs": script(({ loop_count }) => ({ followup_message: `ROUND ${loop_count}` })),
  });
  const reasons = [];
  for (const stop_hook_active of [false, true, true])
    reasons.push(JSON.parse((await box.fire("Stop", { stop_hook_active })).stdout || "{}").reason);
  expect(reasons).toEqual(["ROUND 0", "ROUND 1", undefined]);
});

test("an OpenCode plugin runs, and its $ is Git Bash", async () => {
  const plugin = `export const P = async ({ $ }) => ({ "tool.execute.before": async () => {
    console.log("noise");
    throw new Error(await $\`echo from \${"a b"}\`.text());
  } });`;
  const box = await bridged({ ".opencode/plugins/p.js": plugin });
  expect((await box.fire("PreToolUse")).refusal).toContain("Install Git for Windows");
  Object.assign(box.env, GIT_BASH);
  expect((await box.fire("PreToolUse")).refusal).toContain("from a b");
});
