// What a release stored must open, whole, in every later one.

import { readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hostIds, hosts } from "../src/index.ts";
import { kill, wasKilled, withFault } from "./support/faults.js";
import { posixTest } from "./support/posix.js";
import { checkout, run } from "./support/process.js";
import { project } from "./support/project.js";
import { put } from "./support/scratch.js";

const stored = (name) => JSON.parse(readFileSync(`${checkout}tests/stored/${name}.json`, "utf8"));
const { before, after } = stored("version-1");

const reasons = async (box) =>
  (await box.report("test --shell ls")).tests[0].results.map(({ reason }) => reason);

posixTest("a project in format 1 is updated without a hand edit, and still blocks", async () => {
  const box = project(after);
  expect((await box.report("generate")).withheld).toBe(undefined);
  expect([await reasons(box), (await box.hookport("generate --check")).status]).toEqual([
    Array(8).fill("REASON"),
    0,
  ]);
});

test.each([[["remove"]], [["generate", "remove"]]])(
  "after %j its originals are back",
  async (commands) => {
    const box = project(after);
    for (const command of commands) await box.hookport(command);
    expect(box.snapshot()).toEqual({ ...before, "hookport.yaml": after["hookport.yaml"] });
  },
);

const MAP = "--map stop=AfterTurn";

function open(team) {
  const box = project(team.after);
  put(box.home, team.homeAfter);
  return box;
}
const refused = async (box, word, scope = "project") =>
  (await box.report(`test --shell ${word} --scope ${scope}`)).tests[0].results.flatMap(
    ({ host, reason }) => (reason?.includes(word.toUpperCase()) ? host : []),
  );

// Several owners in each scope. Its `commands` made it.
describe.each(["version-1-team", "version-2-team", "version-2-team-0.1.1"])("%s", (name) => {
  const team = stored(name);

  posixTest("is updated without a hand edit, also after its hooks have changed", async () => {
    const box = open(team);
    box.put({ "hookport.yaml": team.after["hookport.yaml"].replace("[shell]", "[shell, write]") });
    for (const line of team.commands.slice(1))
      expect((await box.report(line)).withheld).toBe(undefined);
    // OpenCode has a guard of its own for the same calls.
    const sharing = hostIds.filter((id) => id !== "opencode");
    expect(await refused(box, "shared")).toEqual(expect.arrayContaining(sharing));
  });

  test("is as it was before once every owner is removed", async () => {
    const box = open(team);
    for (const line of [
      "--owner other.json",
      "",
      "--scope local",
      "--scope user --owner toolkit.json",
      "--scope user --owner mine",
    ])
      expect((await box.hookport(`remove ${line}`.trim())).status).toBe(0);
    expect([box.snapshot(), box.snapshot(box.home)]).toEqual([
      { ...team.before, "hookport.yaml": team.after["hookport.yaml"] },
      team.homeBefore,
    ]);
  });
});

describe("a team's project in format 1", () => {
  const team = stored("version-1-team");
  const opened = () => open(team);
  const stores = (files) =>
    Object.keys(files)
      .filter((path) => path.startsWith(".hookport/"))
      .sort();

  test("is not written to by reading, and lint finds no error in it", async () => {
    const box = opened();
    const { findings } = await box.report("lint");
    expect(
      findings.filter(({ code }) => /invalid-entry|stale-copy|not-in-manifest/.test(code)),
    ).toEqual([]);
    await box.hookport("generate --check");
    expect(box.snapshot()).toEqual(team.after);
  });

  posixTest.each([`generate ${MAP}`, team.commands[2]])("is migrated whole by %s", async (line) => {
    const box = opened();
    expect((await box.report(line)).withheld).toBe(undefined);
    expect(stores(box.snapshot()).filter((path) => !path.includes("/local/"))).toEqual(
      [
        ".gitattributes",
        "bridge.cjs",
        "my-project.hooks.json",
        "my-project.modules.json",
        "my-project.originals.json",
        "other.hooks.json",
      ].map((name) => `.hookport/${name}`),
    );
    expect([
      await refused(box, "shared"),
      await refused(box, "module"),
      await refused(box, "other"),
    ]).toEqual([hostIds, hostIds, ["codex", "opencode", "gemini-cli"]]);
    expect(box.read(".afk/hooks.json")).toContain("AfterTurn");
    // `shell` now means PowerShell too, which only the manifest can tell.
    if (line === team.commands[2])
      expect((await box.report(`generate ${MAP}`)).codes).not.toContain("entry-removed");
    // Hooks that `convert` names have better names now, which only their data holds.
    for (const each of [`generate ${MAP}`, team.commands[2]]) {
      const { files, codes } = await box.report(`${each} --check`);
      const changed = files.filter(
        ({ change, path }) => change !== "unchanged" && !path.includes("other."),
      );
      expect([changed, codes.includes("entry-removed")]).toEqual([[], false]);
    }
  });

  posixTest("is migrated in the local and the user's scope by their first writes", async () => {
    const box = opened();
    for (const line of [team.commands[3], team.commands[4]]) await box.hookport(line);
    expect([
      stores(box.snapshot()).filter((path) => path.includes("/local/")),
      stores(box.snapshot(box.home)),
    ]).toEqual([
      [".gitignore", "bridge.cjs", "claude-settings-local.hooks.json"].map(
        (name) => `.hookport/local/${name}`,
      ),
      ["bridge.cjs", "mine.hooks.json", "mine.originals.json", "toolkit.hooks.json"].map(
        (name) => `.hookport/${name}`,
      ),
    ]);
    expect(await refused(box, "private", "local")).toContain("copilot-cli");
    for (const word of ["personal", "adopted"])
      expect(await refused(box, word, "user")).toEqual(["codex", "gemini-cli"]);
  });

  describe.each([
    ["CODEX_HOME", "codex"],
    ["GEMINI_CLI_HOME", "gemini-cli"],
  ])("where %s now moves a folder with entries", (variable, host) => {
    async function migrated() {
      const box = opened();
      const env = { ...box.env, [variable]: `${box.home}/moved` };
      const report = await box.report(
        "convert other.json --from claude-code --to cursor --scope user",
        { env },
      );
      return { box, report };
    }

    posixTest("those are named, and their guards block", async () => {
      const { box, report } = await migrated();
      expect(report.findings[0]).toMatchObject({ code: "other-owner", severity: "error" });
      const text = box.snapshot(box.home)[hosts[host].files.user[0].slice(2)];
      const command = JSON.parse(/"[^"\n]*bridge\.cjs.*"/.exec(text)[0]);
      const { stdout } = await run("sh", ["-c", command], { env: box.env, input: "{}" });
      expect(stdout).toContain('"deny"');
    });

    posixTest("a later run without it migrates them, for every owner", async () => {
      const { box } = await migrated();
      expect((await box.report(team.commands[4])).withheld).toBe(undefined);
      for (const word of ["personal", "adopted"])
        expect(await refused(box, word, "user")).toEqual(["codex", "gemini-cli"]);
      for (const owner of ["other.json", "toolkit.json", "mine"])
        await box.hookport(`remove --scope user --owner ${owner}`);
      expect(box.snapshot(box.home)).toEqual(team.homeBefore);
    });
  });

  test("is not migrated over a hand edit, or at the cost of another owner's hooks", async () => {
    const edited = opened();
    edited.put({
      ".codex/hooks.json": edited.read(".codex/hooks.json").replace('"Bash"', '"Other"'),
    });
    const damaged = opened();
    damaged.put({ [Object.keys(team.after).find((path) => path.includes("codex/other."))]: "" });
    for (const box of [edited, damaged])
      expect((await box.report("generate")).withheld).toBe("hand-edit");
  });

  posixTest("names the entries that are left once its folder is deleted", async () => {
    const box = opened();
    rmSync(`${box.project}/.hookport`, { recursive: true });
    const { findings } = await box.report(`generate ${MAP}`);
    expect(
      findings.flatMap(({ code, host }) => (code === "bridge-data-missing" ? host : [])),
    ).toEqual(["codex", "opencode", "gemini-cli"]);
    await box.hookport("remove --owner other");
    expect([
      box.json(".codex/hooks.json").hooks.PreToolUse.length,
      await refused(box, "shared"),
    ]).toEqual([1, hostIds]);
  });

  test("is migrated by the next run after a kill at any write", async () => {
    const whole = opened();
    await whole.hookport(`generate ${MAP}`);
    const kept = (box) =>
      Object.entries(box.snapshot())
        .filter(([path]) => !/\.\d+$/.test(path))
        .sort();
    let nth = 1;
    for (; ; nth += 3) {
      const box = opened();
      const args = `generate ${MAP}`.split(" ");
      if (!wasKilled(await withFault(box, ["renameSync", "rmSync"], nth, kill, args))) break;
      await box.hookport(args);
      expect([nth, kept(box)]).toEqual([nth, kept(whole)]);
    }
    expect(nth).toBeGreaterThan(30);
  });
});
