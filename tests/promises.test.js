// What a plan promises, on every host. What the bridge promises is under bridge/, and what a write
// does is in faults.test.js.
import { describe, expect, test } from "vitest";
import { adapterOf } from "../src/adapters/index.ts";
import { convert, hostIds, remove } from "../src/index.ts";
import { asTexts } from "./support/bridge.js";
import { claudeHooks } from "./support/hooks.js";
import { applied } from "./support/project.js";

const CLAUDE = ".claude/settings.json";
const guard = { on: "PreToolUse", matcher: "Bash", command: "./guard.sh" };
const filesWith = (...hooks) => asTexts(claudeHooks(...hooks));
const plan = (project, path, to, options) =>
  convert({ sources: [{ path, text: project[path] }], to: [to], project, ...options });
const changed = ({ files }) =>
  files.filter(({ change }) => change !== "unchanged").map(({ path }) => path);

describe.each(hostIds.filter((id) => id !== "claude-code"))("to %s", (to) => {
  const [target] = adapterOf(to).facts.files.project;
  const source = filesWith(guard);
  const converted = applied(source, plan(source, CLAUDE, to));

  test("nothing is lost silently", () => {
    const files = filesWith(
      { ...guard, odd: 1 },
      { on: "TaskCreated", command: "gate" },
      { on: "CwdChanged", command: "log" },
    );
    const { hooks, findings } = plan(files, CLAUDE, to);
    expect(hooks.map(({ name }) => name)).toEqual(["guard", "gate", "log"]);
    expect(findings.map(({ hooks, code, severity }) => `${hooks} ${code} ${severity}`)).toEqual(
      expect.arrayContaining([
        "guard field-not-carried info",
        "gate event-missing error",
        "log event-missing warning",
      ]),
    );
  });

  test("a hook that is switched off, or confined to a skill, is not written", () => {
    const { hooks } = claudeHooks(guard)[CLAUDE];
    const files = {
      [CLAUDE]: JSON.stringify({ hooks, disableAllHooks: true }),
      ".claude/skills/a/SKILL.md": `---\nhooks: ${JSON.stringify(hooks)}\n---\n`,
    };
    const reports = Object.keys(files).map((path) => plan({ [path]: files[path] }, path, to));
    expect(reports.map(({ files, findings }) => [files, findings[0].code])).toEqual([
      [[], "hook-disabled"],
      [[], "scope-widened"],
    ]);
  });

  test("a second run changes nothing, and another owner's entries come and go without a trace", () => {
    expect(changed(plan(converted, CLAUDE, to))).toEqual([]);
    const other = {
      ...converted,
      "other.json": filesWith({ ...guard, command: "./other.sh" })[CLAUDE],
    };
    const both = applied(other, plan(other, "other.json", to, { from: "claude-code" }));
    expect(both[target]).not.toBe(converted[target]);
    expect(applied(both, remove({ project: both, owner: "other.json" }))).toEqual(other);
  });

  test("a hand edit withholds every file", () => {
    const edited = { ...converted, [target]: converted[target].replace("bridge.cjs", "mine.cjs") };
    expect(plan(edited, CLAUDE, to)).toMatchObject({ withheld: "hand-edit", files: [] });
  });

  test("the way back gives the original, and no second copy", () => {
    const { [CLAUDE]: original, ...rest } = converted;
    expect(JSON.parse(applied(rest, plan(rest, target, "claude-code"))[CLAUDE])).toEqual(
      JSON.parse(original),
    );
    expect(changed(plan(converted, target, "claude-code"))).toEqual([]);
  });

  test("private hooks reach no shared file", () => {
    for (const path of [".claude/settings.local.json", "~/.claude/settings.json"]) {
      const { files } = plan({ [path]: source[CLAUDE] }, path, to);
      expect(
        files.map((file) => file.path).filter((each) => !/^~\/|local|\.gitignore$/.test(each)),
      ).toEqual([]);
    }
  });
});
