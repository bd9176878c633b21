// A stock machine: PowerShell, and no Git Bash.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hostsLabelled } from "../hosts/drivers/index.js";
import { FOLDER } from "../shells/runners.js";
import { claudeHooks, script } from "../support/hooks.js";
import { project } from "../support/project.js";
import { GIT_BASH, hosts } from "./machine.js";

const [claudeCode, geminiCli] = hosts;

const guard = script(({ tool_input: { command, file_path } }, { log, exit }) => {
  log(process.cwd());
  if (`${command}${file_path}`.includes("bad")) exit(2, "REFUSED é日本");
});

function team(targets, hook) {
  const hooks = [
    {
      name: "guard",
      on: "before-tool",
      tools: ["shell", "write"],
      run: "node hooks/guard.cjs",
      ...hook,
    },
  ];
  const manifest = { version: 1, name: "team", targets, hooks };
  return project({ "hookport.json": manifest, "hooks/guard.cjs": guard, "sub/.keep": "" }, FOLDER);
}

const steps = [{ shell: "touch bad1" }, { write: "bad2" }, { shell: "touch good" }];
const made = (box) => ["bad1", "bad2", "good"].filter(box.has);

describe.each(hosts)("$label", (host) => {
  const protocol = host === claudeCode ? "gemini-cli" : "claude-code";

  test.each(["project", "user"])("runs a bridged guard in %s scope", async (scope) => {
    const box = team([host.id], { protocol });
    await box.hookport(`generate --scope ${scope}`);
    const { told } = await host.play(box, { steps });
    expect([made(box), told]).toEqual([["good"], expect.stringContaining("REFUSED é日本")]);
  });

  test("blocks without the bridge", async () => {
    const box = team([host.id], { protocol });
    await box.hookport("generate");
    rmSync(`${box.project}/.hookport/bridge.cjs`);
    const { told } = await host.play(box, { steps: steps.slice(2) });
    expect([made(box), told]).toEqual([[], expect.stringContaining("hookport cannot")]);
  });

  test("blocks where a guard needs Git Bash, and runs its command for Windows", async () => {
    const box = team([host.id], { protocol, run: "./guard.sh" });
    await box.hookport("generate");
    const { told } = await host.play(box, { steps: steps.slice(2) });
    expect([made(box), told]).toEqual([[], expect.stringContaining("Install Git for Windows")]);

    const mended = team([host.id], {
      protocol,
      run: "./guard.sh",
      windows: "node hooks\\guard.cjs",
    });
    await mended.hookport("generate");
    await host.play(mended, { steps });
    expect(made(mended)).toEqual(["good"]);
  });
});

describe("Claude Code", () => {
  test("runs a plain entry with our prefix once, from the root", async () => {
    const box = team(["claude-code", "cursor", "copilot-cli"]);
    expect((await box.report("generate")).hooks[0].targets["claude-code"].grade).toBe("native");
    await claudeCode.play(box, {
      steps: [{ shell: "cd sub" }, { write: "bad2" }, { write: "good" }],
    });
    expect(made(box)).toEqual(["good"]);
    expect(box.read("log.jsonl")).toBe(`${JSON.stringify(box.project)}\n`.repeat(3));
  });

  test("gives that entry to Git Bash too", async () => {
    const box = team(["claude-code", "cursor"], { run: 'echo "in $PWD" >&2; exit 2' });
    Object.assign(box.env, GIT_BASH);
    await box.hookport("generate");
    const { told } = await claudeCode.play(box, { steps: [{ write: "good" }] });
    expect([made(box), told]).toEqual([[], expect.stringContaining("in /c/users")]);
  });

  test("blocks without Node", async () => {
    const box = team(["claude-code"], { protocol: "codex" });
    await box.hookport("generate");
    box.env.PATH = box.env.PATH.split(";").slice(1).join(";");
    await claudeCode.play(box, { steps: steps.slice(2) });
    expect(made(box)).toEqual([]);
  });

  test("runs an installed plugin", async () => {
    const box = team(["claude-code"], { protocol: "gemini-cli" });
    await box.hookport("generate --plugin dist");
    const before = [
      ["marketplace", "add", "./dist/claude-code"],
      ["install", "team@team"],
    ];
    await claudeCode.play(box, { steps, before: before.map((words) => ["plugin", ...words]) });
    expect(made(box)).toEqual(["good"]);
  });
});

test("Gemini CLI runs an installed extension", async () => {
  const box = team(["gemini-cli"]);
  await box.hookport("generate --plugin dist");
  await geminiCli.play(box, { steps, before: [["extensions", "install", "./dist/gemini-cli"]] });
  expect(made(box)).toEqual(["good"]);
});

// Each runs on Claude Code first, which shows that the expectation is right.
describe.each([claudeCode, geminiCli])("Claude Code's own hooks on $label", (host) => {
  async function played(hooks, turn, names) {
    const box = project(claudeHooks(...hooks.map((hook) => ({ on: "PreToolUse", ...hook }))));
    if (host !== claudeCode) await box.hookport(`convert --to ${host.id}`);
    await host.play(box, { steps: turn });
    return names.filter(box.has);
  }

  test("path rules match", async () => {
    const rules = ["Write(src/**)", "Write(//c/**/drive.txt)"];
    const names = ["src/a/b.txt", "SRC/c.txt", "drive.txt", "other.txt"];
    const hooks = rules.map((rule) => ({ if: rule, command: "exit 2" }));
    expect(
      await played(
        hooks,
        names.map((write) => ({ write })),
        names,
      ),
    ).toEqual(["other.txt"]);
  });

  test("a PowerShell rule takes an alias, in any case", async () => {
    const turn = ["NI a", "echo 1; New-Item a2", "ni b"].map((shell) => ({ shell }));
    const hooks = [{ if: "PowerShell(New-Item a*)", command: "exit 2" }];
    expect(await played(hooks, turn, ["a", "a2", "b"])).toEqual(["b"]);
  });

  test("a hook after a PowerShell command sees its output", async () => {
    const command = `if ([Console]::In.ReadToEnd() -cmatch 'SHOWN') { ni seen }`;
    const hooks = [{ on: "PostToolUse", matcher: "PowerShell", shell: "powershell", command }];
    expect(await played(hooks, [{ shell: "echo 'shown'.ToUpper()" }], ["seen"])).toEqual(["seen"]);
  });

  test("a guard's crash blocks, unless it has args or says continue", async () => {
    const hooks = [
      { if: "Write(a)", command: "exit 1" },
      { if: "Write(b)", command: "exit 1", onFailure: "continue" },
      { if: "Write(c)", command: "node", args: ["-e", "process.exit(1)"] },
    ];
    const names = ["a", "b", "c"];
    expect(
      await played(
        hooks,
        names.map((write) => ({ write })),
        names,
      ),
    ).toEqual(["b", "c"]);
  });
});

test.each(hostsLabelled("OpenCode 2", "OpenCode 2 with patches"))(
  "a guard on $label sees the file behind a POSIX path",
  async (host) => {
    const box = project(
      claudeHooks({ on: "PreToolUse", if: "Write(/secret*)", command: "exit 2" }),
    );
    await box.hookport("convert --to opencode");
    const rest = box.project.slice(3).replaceAll("\\", "/");
    const starts = ["/c/", "/c:/", "/mnt/c/", "/cygdrive/c/"];
    const names = starts.flatMap((_, index) => [`secret${index}`, `open${index}`]);
    await host.play(box, {
      steps: names.map((name) => ({ write: `${starts[name.at(-1)]}${rest}/${name}` })),
    });
    expect(names.filter(box.has)).toEqual(["open0", "open1", "open2", "open3"]);
  },
);
