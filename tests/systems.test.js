// A hook's shell and its command for Windows, from the hosts' files to hookport.yaml and back.
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { parse } from "../src/index.ts";
import { claudeHooks, codexHooks, copilotHooks } from "./support/hooks.js";
import { project } from "./support/project.js";

const onStop = (build, handler) => build({ on: "Stop", ...handler });
const manifest = (targets, ...hooks) => ({
  "hookport.json": { version: 1, name: "team", targets, hooks },
});
const handlersIn = (box, path) =>
  Object.values(box.json(path).hooks)
    .flat()
    .flatMap((each) => each.hooks ?? each);

test.each([
  [codexHooks, { command: "a", commandWindows: "b" }, { windows: "b" }],
  [codexHooks, { command: "a", command_windows: "b" }, { windows: "b" }],
  [copilotHooks, { bash: "a", powershell: "b" }, { windows: "b" }],
  [copilotHooks, { bash: "a", powershell: "a" }, { windows: "a" }],
  [copilotHooks, { bash: "a", command: "b" }, { windows: "b" }],
  [copilotHooks, { command: "a", powershell: "b" }, { windows: "b" }],
  [copilotHooks, { command: "a" }, { windows: "a" }],
  [copilotHooks, { powershell: "a" }, { shell: "powershell" }],
  [claudeHooks, { command: "a", shell: "powershell" }, { shell: "powershell" }],
  [claudeHooks, { command: "a", shell: "bash" }, { shell: "bash" }],
  [claudeHooks, { command: "a", onFailure: "continue" }, { failClosed: false }],
])("a host's own field is read, and adoption keeps it (%#)", async (build, handler, run) => {
  const [[path, content]] = Object.entries(onStop(build, handler));
  const [hook] = parse({ sources: [{ path, text: JSON.stringify(content) }] }).hooks;
  expect([hook.action.command, hook.run]).toEqual(["a", run]);

  const box = project({ [path]: content });
  await box.hookport(`init --to ${hook.protocol}`);
  expect(parseYaml(box.read("hookport.yaml")).hooks[0]).not.toHaveProperty("extra");
  expect((await box.hookport("generate")).status).toBe(0);
  expect(handlersIn(box, path.replace("mine", "hookport"))).toEqual([
    { type: "command", ...handler },
  ]);
});

test("an edit to a command that serves every system reaches Windows too", async () => {
  const box = project(onStop(copilotHooks, { command: "first" }));
  await box.hookport("init --to copilot-cli");
  box.put({ "hookport.yaml": box.read("hookport.yaml").replace("run: first", "run: second") });
  await box.hookport("generate");
  expect(handlersIn(box, ".github/hooks/hookport.json")).toEqual([
    { type: "command", command: "second" },
  ]);
});

test("windows goes into the host's own field, or else through the bridge", async () => {
  const protocols = ["codex", "copilot-cli", "claude-code", "gemini-cli"];
  const hook = { on: "stop", run: "a", windows: "b", cwd: null };
  const box = project(
    manifest(
      protocols,
      ...protocols.map((protocol) => ({ ...hook, name: protocol, protocol, only: [protocol] })),
    ),
  );
  const { hooks } = await box.report("generate");
  expect(hooks.map(({ name, targets }) => targets[name].grade)).toEqual([
    ...["native", "native"],
    ...["bridged", "bridged"],
  ]);
  expect(handlersIn(box, ".codex/hooks.json")).toMatchObject([{ commandWindows: "b" }]);
  expect(handlersIn(box, ".github/hooks/hookport.json")).toMatchObject([{ powershell: "b" }]);
});

test("a command for Windows under extra is carried, and an override's run replaces it", async () => {
  const hook = { on: "stop", run: "a", protocol: "codex" };
  const box = project(
    manifest(
      ["gemini-cli"],
      { ...hook, name: "extra", extra: { commandWindows: "b" } },
      { ...hook, name: "other", windows: "b", overrides: { "gemini-cli": { run: "c" } } },
    ),
  );
  await box.hookport("generate");
  const { hooks } = box.json(".hookport/team.hooks.json");
  expect(hooks.map(({ windows }) => windows)).toEqual(["b", undefined]);
});

test.each([
  [{ prompt: "a", windows: "b" }, '"windows" needs "run"'],
  [{ run: "a", args: [], shell: "bash" }, "no shell is involved"],
])("%j is refused", async (fields, message) => {
  const box = project(manifest(["codex"], { name: "x", on: "stop", ...fields }));
  expect((await box.report("generate")).error.message).toContain(message);
});

test("an edit to the command for Windows makes its copies stale", async () => {
  const box = project(onStop(codexHooks, { command: "a", commandWindows: "b" }));
  await box.hookport("convert --to gemini-cli");
  box.put(onStop(codexHooks, { command: "a", commandWindows: "c" }));
  expect((await box.report("lint")).codes).toContain("stale-copy");
});
