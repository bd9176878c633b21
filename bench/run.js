// Each figure stands beside its yardstick from the same run.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { checkout } from "../tests/support/process.js";
import { scratch } from "../tests/support/scratch.js";
import { command, peakMemory, race } from "./measure.js";

if (!existsSync(`${checkout}bench/node_modules`))
  execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: `${checkout}bench`, stdio: "inherit" });
execFileSync(process.execPath, ["scripts/build.js"], { cwd: checkout });
const { convert } = await import("../dist/index.js");

const node = process.execPath;
const hookport = [node, `${checkout}dist/hookport.cjs`];
const rulesync = [node, `${checkout}bench/node_modules/.bin/rulesync`];
const rows = [];
const row = (work, ours, yardstick, theirs, ratio) =>
  rows.push({
    work,
    "hookport ms": +ours.toFixed(1),
    beside: yardstick,
    ms: +theirs.toFixed(1),
    ratio,
  });

function settings(count) {
  const kinds = [
    ["PreToolUse", "Bash"],
    ["PreToolUse", "Edit|Write"],
    ["PostToolUse", "Edit|Write"],
    ["UserPromptSubmit"],
    ["SessionStart", "startup"],
    ["Stop"],
    ["PreToolUse", "mcp__github__.*"],
  ];
  const hooks = {};
  for (let index = 0; index < count; index++) {
    const [event, matcher] = kinds[index % kinds.length];
    hooks[event] ??= [];
    hooks[event].push({
      matcher,
      hooks: [
        {
          type: "command",
          command: `"$CLAUDE_PROJECT_DIR"/hooks/check-${index}.sh`,
          timeout: 10 + (index % 50),
        },
      ],
    });
  }
  return JSON.stringify({ hooks }, null, 2);
}

function conversion(count, rounds, ours, theirs) {
  const text = settings(count);
  const box = scratch({ ".claude/settings.json": text });
  const before = () => {
    for (const name of Object.keys(box.snapshot()).filter((path) => !path.startsWith(".claude/")))
      rmSync(`${box.project}/${name}`);
  };
  const cases = {
    hookport: command(box, [...hookport, "convert", "--from", "claude-code", "--to", ours], {
      before,
      statuses: [0, 1],
    }),
    again: command(box, [...hookport, "convert", "--from", "claude-code", "--to", ours], {
      statuses: [0, 1],
    }),
    rulesync: command(
      box,
      [...rulesync, "convert", "--from", "claudecode", "--to", theirs, "-f", "hooks"],
      { before },
    ),
    library: {
      run: () =>
        convert({ sources: [{ path: ".claude/settings.json", text }], to: ours.split(",") }),
    },
  };
  const times = race(rounds, cases);
  const label = `${count} hooks to ${ours.includes(",") ? `${ours.split(",").length} hosts` : ours}`;
  const memory = `${peakMemory(cases.hookport)} MB against ${peakMemory(cases.rulesync)} MB`;
  row(
    label,
    times.hookport,
    "rulesync 17",
    times.rulesync,
    `${(times.rulesync / times.hookport).toFixed(1)}x faster, ${memory}`,
  );
  row(
    "  again, into its own output",
    times.again,
    "the first run",
    times.hookport,
    `${(times.again / times.hookport).toFixed(2)}x`,
  );
  row(
    "  through the library",
    times.library,
    "the command",
    times.hookport,
    `${(times.library / times.hookport).toFixed(2)}x`,
  );
  box.remove();
}

function bridgedCall(label, [from, source], [to, target], count) {
  const handlers = Array.from({ length: count }, (_, index) => ({
    type: "command",
    command: `true ${index}`,
  }));
  const box = scratch({
    [source]: { hooks: { PreToolUse: [{ matcher: "Bash", hooks: handlers }] } },
  });
  command(box, [...hookport, "convert", "--from", from, "--to", to]).run();
  const entry = box.json(target).hooks.PreToolUse[0].hooks[0].command;
  const input = JSON.stringify({
    session_id: "s",
    cwd: box.project,
    tool_name: "Bash",
    tool_input: { command: "ls" },
  });
  // A host starts any hook through a shell.
  const times = race(60, {
    bridge: command(box, ["sh", "-c", entry], { input }),
    bare: command(box, ["sh", "-c", "node -e 0"]),
  });
  row(label, times.bridge, "node -e 0", times.bare, `${(times.bridge / times.bare).toFixed(2)}x`);
  box.remove();
}

const [claudeCode, codex] = [
  ["claude-code", ".claude/settings.json"],
  ["codex", ".codex/hooks.json"],
];
function everydayCommands() {
  const box = scratch({ "old.json": { BeforeToolUse: { command: "guard" } } });
  cpSync(`${checkout}examples/team`, box.project, { recursive: true });
  const cli = (line) => command(box, [...hookport, ...line.split(" ")]);
  for (const line of ["init --to claude-code,codex,opencode,antigravity", "generate"])
    cli(line).run();
  const lines = ["lint", "generate --check", "normalize old.json --from afk", "--help"];
  const times = race(25, {
    bare: command(box, [node, "-e", "0"]),
    ...Object.fromEntries(lines.map((line) => [line, cli(line)])),
  });
  for (const line of lines)
    row(
      line.replace(/ old.*/, ""),
      times[line],
      "node -e 0",
      times.bare,
      `${(times[line] / times.bare).toFixed(2)}x`,
    );
  box.remove();
}

const five = [
  "codex,opencode,antigravity,copilot-cli,cursor",
  "codexcli,opencode,antigravity-cli,copilotcli,cursor",
];
conversion(10, 25, "codex", "codexcli");
conversion(1000, 5, ...five);
conversion(10_000, 5, ...five);
everydayCommands();
bridgedCall("a bridged Claude Code hook", claudeCode, codex, 1);
bridgedCall("ten of them on one call", claudeCode, codex, 10);
bridgedCall("a bridged Codex hook", codex, claudeCode, 1);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
console.table(rows);
