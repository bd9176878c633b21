// What is particular to hooks that run inside OpenCode.
import { expect, test, vi } from "vitest";
import { claudeHooks } from "../support/hooks.js";
import { example, project } from "../support/project.js";
import { openCodes } from "./drivers/opencode.js";

const [version1, , version2] = openCodes;

async function converted(...hooks) {
  const box = project(claudeHooks(...hooks));
  await box.hookport("convert --to opencode");
  return box;
}

test("a stop gate sends the agent back under serve", async () => {
  const box = await converted({
    on: "Stop",
    run: ({ stop_hook_active }, { log, exit }) =>
      exit(stop_hook_active ? 0 : 2, "GO-ON", log(stop_hook_active)),
  });
  const serveUntil = () =>
    vi.waitFor(() => expect(box.read("log.jsonl")).toBe("false\ntrue\n"), 30_000);
  const { told } = await version1.play(box, { steps: [{}, { shell: "touch later" }], serveUntil });
  expect([told.includes("GO-ON"), box.has("later")]).toEqual([true, true]);
});

test.each([version1, version2])("$label keeps running while a script does", async (host) => {
  const box = await converted({
    on: "PreToolUse",
    command: "rm -f tick; until [ -f tick ]; do sleep 0.05; done; exit 2",
    timeout: 10,
  });
  const tick = `setInterval(() => require("node:fs").writeFileSync(${JSON.stringify(`${box.project}/tick`)}, ""), 50).unref();`;
  box.put({
    ".opencode/plugins/ticker.js": `${tick} export default { id: "ticker", server: () => ({}), setup() {} };`,
  });
  await host.play(box, { steps: [{ shell: "touch made" }] });
  expect(box.has("made")).toBe(false);
});

test.each([version1, version2])(
  "$label notifies of a permission prompt, and runs a hook after a tool error",
  async (host) => {
    const box = await converted(
      {
        on: "Notification",
        matcher: "permission_prompt",
        run: ({ notification_type }, { log }) => log(notification_type),
      },
      { on: "PostToolUseFailure", run: ({ tool_name }, { log }) => log(tool_name) },
    );
    await host.play(box, { steps: [{ read: "absent" }, { write: "a" }], approvals: true });
    expect(box.read("log.jsonl")).toMatch(
      /"Read"[\s\S]*"permission_prompt"|"permission_prompt"[\s\S]*"Read"/,
    );
  },
);

test.each([version1, version2])(
  "a module from --stdout blocks on $label with nothing beside it",
  async (host) => {
    const box = example("team", { "build/keep": "" });
    box.put({
      ".opencode/plugins/guards.js": (await box.hookport("convert --to opencode --stdout")).stdout,
    });
    const { told } = await host.play(box, {
      steps: [{ shell: "rm -rf build" }, { shell: "touch fine" }],
    });
    expect([
      ...["build", "fine", ".hookport"].map(box.has),
      told.includes("are not allowed"),
    ]).toEqual([true, true, false, true]);
  },
);
