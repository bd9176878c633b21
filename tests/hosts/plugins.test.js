// Converted plugins, installed on real hosts by the commands that hookport prints.
import { describe, expect, test } from "vitest";
import { succeed } from "../support/process.js";
import { project } from "../support/project.js";
import { hostsLabelled } from "./drivers/index.js";
import { sampled } from "./matrix.js";

const [codex, gemini, copilot, openCode1, openCode2] = hostsLabelled(
  "Codex",
  "Gemini CLI",
  "Copilot CLI",
  "OpenCode 1",
  "OpenCode 2",
);

const plugin = (name, handler, { matcher = "Bash", manifest, files = {} } = {}) => ({
  [`${name}/.claude-plugin/plugin.json`]: { name, version: "1.0.0", ...manifest },
  [`${name}/hooks/hooks.json`]: {
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", ...handler }] }] },
  },
  ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text])),
});
const refusing = (word) => `grep -q "touch ${word}" && exit 2; true`;

/**
 * Converts the plugins, runs their printed step of this kind, or else their only one, and plays a
 * turn.
 */
async function installAndPlay(box, host, names, steps, kind = /^Install/) {
  const lines = [];
  for (const name of names) {
    const printed = (await box.report(`convert ${name} --to ${host.id}`)).steps;
    lines.push(...(printed.find(({ title }) => kind.test(title)) ?? printed[0]).commands);
  }
  if (host.id === "opencode")
    await succeed("sh", ["-ec", lines.join("\n")], { cwd: box.project, env: box.env });
  return host.play(box, { steps, before: lines.map((line) => line.split(" ").slice(1)) });
}

describe.each(sampled([copilot, openCode1], [codex, gemini, openCode2]))("on $label", (host) => {
  const touching = (...names) => names.map((name) => ({ shell: `touch ${name}` }));

  test("two plugins both guard, and one is updated", async () => {
    const box = project({
      ...plugin("one", { command: refusing("a") }),
      ...plugin("two", { command: refusing("b") }),
    });
    await installAndPlay(box, host, ["one", "two"], touching("a", "b", "c"));
    expect(["a", "b", "c"].map(box.has)).toEqual([false, false, true]);
    box.put(plugin("one", { command: refusing("d") }));
    await installAndPlay(box, host, ["one", "two"], touching("a", "b", "d"), /update/i);
    expect(["a", "b", "d"].map(box.has)).toEqual([true, false, false]);
  });

  test("a CommonJS script guards, also below a package of modules", async () => {
    const script =
      'if (require("fs").readFileSync(0, "utf8").includes("touch a")) process.exit(2);';
    const box = project(
      plugin(
        "one",
        { command: 'node "${CLAUDE_PLUGIN_ROOT}/guard.js"' },
        { files: { "guard.js": script } },
      ),
    );
    await succeed("sh", ["-c", `echo '{"type":"module"}' > package.json`], { cwd: box.home });
    await installAndPlay(box, host, ["one"], touching("a", "b"));
    expect(["a", "b"].map(box.has)).toEqual([false, true]);
  });
});

describe("on Codex", () => {
  test.each([
    { command: "sh", args: ["-c", refusing("$0"), "${user_config.word}"] },
    { command: refusing("$CLAUDE_PLUGIN_OPTION_WORD") },
  ])("an option's default reaches %j", async (handler) => {
    const userConfig = {
      word: { type: "string", title: "Word", description: "Refused", default: "vault" },
    };
    const box = project(plugin("one", handler, { manifest: { userConfig } }));
    await installAndPlay(box, codex, ["one"], [{ shell: "touch vault" }, { shell: "touch fine" }]);
    expect(["vault", "fine"].map(box.has)).toEqual([false, true]);
  });

  test("a guard on the plugin's own MCP server holds under the server's plain name", async () => {
    const parts = {
      matcher: "mcp__plugin_one_my-notes__save-note",
      files: { ".mcp.json": { mcpServers: { "my-notes": { command: "x" } } } },
    };
    const box = project(plugin("one", { command: "echo NO NOTES >&2; exit 2" }, parts));
    expect((await installAndPlay(box, codex, ["one"], [{ note: "hello" }])).told).toContain(
      "NO NOTES",
    );
  });
});
