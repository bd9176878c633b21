// Agents in a team's repository: on other branches, in worktrees and in submodules.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeHooks, geminiHooks } from "../support/hooks.js";
import { manifest, refusing, repository, within } from "../support/repository.js";
import { realHosts } from "./drivers/index.js";

const [claudeCode, codex, , openCode2, gemini] = realHosts;

const protocolFor = (host) => (host.id === "claude-code" ? "codex" : "claude-code");
const touch = (name) => ({ shell: `touch ${name}` });
const made = (box, ...names) => names.filter((name) => box.has(name));

/**
 * A shell guard whose word is in a script, a second whose word is in its command, and a path guard.
 */
function guarding(host, word) {
  const protocol = protocolFor(host);
  const refusal = "echo no >&2; exit 2";
  return {
    ...manifest(
      [host.id],
      [
        { ...refusing(word, { protocol }), name: "inline" },
        refusing("script", { protocol, run: "./guard.sh" }),
        refusing("secrets", { tools: ["write"], if: "Write(secrets/**)", protocol, run: refusal }),
      ],
    ),
    "guard.sh": `#!/bin/sh\necho >> "$HOME/runs"\ngrep -q by-script-${word.length} && { ${refusal}; }; true\n`,
  };
}

/** `main` refuses "apple", `edited` refuses "fig", and `early` is from before hookport. */
async function branches(host) {
  // Claude Code no longer follows its settings once their folder has been gone.
  const box = repository(host === claudeCode ? { ".claude/settings.json": {} } : {});
  box.git("branch", "early");
  await box.change(guarding(host, "apple"));
  box.git("switch", "-qc", "edited");
  await box.change(guarding(host, "fig"));
  box.git("switch", "-q", "main");
  return box;
}

/** Shows that the hooks, the script and the root are those of the branch `edited`. */
async function expectEdited(host, box, checkout = box, first = []) {
  const names = ["apple", "fig", "by-script-5", "by-script-3"];
  const writes = ["secrets/key", "open"];
  const paths = writes.map((write) => ({
    write: first.length ? `${checkout.project}/${write}` : write,
  }));
  await host.play(box, { steps: [...first, ...names.map(touch), ...paths] });
  expect(made(checkout, ...names, ...writes)).toEqual(["apple", "by-script-5", "open"]);
  expect(readFileSync(`${box.home}/runs`, "utf8")).toHaveLength(names.length);
}

describe.each(realHosts)("on $label", (host) => {
  test("an agent that switches branch gets that checkout's hooks, and finds its way back", async () => {
    const box = await branches(host);
    // These two load their hooks again a moment after the files change, hand-written ones too.
    const wait = [claudeCode, openCode2].includes(host) ? 3 : 0;
    const switchTo = (branch) => ({ shell: `git switch -q ${branch}; sleep ${wait}` });
    const tries = (number) => [touch(`apple${number}`), touch(`fig${number}`)];
    const steps = [
      tries(1),
      switchTo("edited"),
      tries(2),
      switchTo("early"),
      tries(3),
      switchTo("main"),
      tries(4),
    ].flat();
    await host.play(box, { steps });
    const names = [1, 2, 3, 4].flatMap((number) => [`apple${number}`, `fig${number}`]);
    expect(made(box, ...names)).toEqual(["fig1", "apple2", "apple3", "fig3", "fig4"]);
  });

  describe.each(["trees/one", "../beside"])("a worktree at %s", (folder) => {
    async function worktree(branch) {
      const box = await branches(host);
      box.git("worktree", "add", "-q", folder, branch);
      return { ...within(box, folder), mainCheckout: box.project };
    }

    test("has its own hooks, scripts and root", async () =>
      expectEdited(host, await worktree("edited")));

    test("from before hookport has none, and locks nobody out", async () => {
      const box = await worktree("early");
      await host.play(box, { steps: [touch("apple")] });
      expect(box.has("apple")).toBe(true);
    });
  });

  test("a submodule has its own hooks, scripts and root", async () => {
    const [box, library] = [await branches(host), await branches(host)];
    box.git("submodule", "add", "-q", "-b", "edited", library.project, "library");
    await expectEdited(host, { ...within(box, "library"), mainCheckout: box.project });
  });
});

describe("Claude Code", () => {
  test("follows the agent into a worktree", async () => {
    const box = await branches(claudeCode);
    box.git("worktree", "add", "-q", ".claude/worktrees/one", "edited");
    const tree = within(box, ".claude/worktrees/one");
    await expectEdited(claudeCode, box, tree, [
      { tool: ["EnterWorktree", { path: tree.project }] },
    ]);
  });

  test("keeps the project's hooks when the agent enters a nested repository", async () => {
    const box = await branches(claudeCode);
    box.git("init", "-q", "nested");
    await claudeCode.play(box, { steps: [{ shell: "cd nested" }, touch("apple"), touch("fig")] });
    expect(made(box, "nested/apple", "nested/fig")).toEqual(["nested/fig"]);
  });

  test.each(["trees/one", "../beside"])(
    "runs the main checkout's private hooks in a worktree at %s",
    async (folder) => {
      const box = repository({ "README.md": "" });
      box.put(manifest(["claude-code"], [refusing("apple", { protocol: "codex" })]));
      await box.hookport("generate --scope local");
      box.git("worktree", "add", "-q", "-b", "other", folder);
      const tree = within(box, folder);
      await claudeCode.play(tree, { steps: [touch("apple"), touch("fig")] });
      expect(made(tree, "apple", "fig")).toEqual(["fig"]);
    },
  );
});

test("Codex asks for no new trust when a hook is edited", async () => {
  const box = await branches(codex);
  const hashes = async () =>
    (await codex.listHooks(box)).hooks.map(({ key, currentHash }) => [key, currentHash]);
  const before = await hashes();
  box.git("switch", "-q", "edited");
  expect(before).toEqual([[expect.any(String), expect.stringMatching(/^sha256:/)]]);
  expect(await hashes()).toEqual(before);
});

test.each([
  [claudeCode, "--claude"],
  [gemini, "--gemini"],
  [codex, "--claude"],
])("a script that was ported by hand runs once on $0.label", async (host, flag) => {
  const box = repository({
    "guard.sh": '#!/bin/sh\necho "$1" >> runs.log\n',
    ...claudeHooks({ on: "PreToolUse", matcher: "Bash", command: "./guard.sh --claude" }),
    ...geminiHooks({
      on: "BeforeTool",
      matcher: "run_shell_command",
      command: "./guard.sh --gemini",
    }),
  });
  for (const line of ["init --to all", "generate"]) await box.hookport(line);
  await host.play(box, { steps: [{ shell: "true" }] });
  expect(box.read("runs.log")).toBe(`${flag}\n`);
});
