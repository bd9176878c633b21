// The plugin module that hookport writes, and reads back.
import { hash } from "node:crypto";
import { locator } from "../../formats/locator.ts";
import { asText, tryParseJson } from "../../formats/values.ts";
import type { Destination, HostHook } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Entry, FoundHandler, ParsedFile } from "../adapter.ts";
import { facts } from "./facts.ts";

const MARK = "// Written by hookport";

const bases: Record<Destination, string> = {
  project: 'fileURLToPath(new URL("../..", import.meta.url))',
  local: "",
  user: "homedir()",
  plugin: 'fileURLToPath(new URL(".", import.meta.url))',
};

/** Blind to what a formatter changes. */
const checksum = (body: string): string =>
  hash("sha256", body.replace(/[\s"'`,;()]/g, "")).slice(0, 12);

function render(entries: Entry[], destination: Destination): string {
  const guards = entries.some(({ handler }) => handler.guards);
  const lines = entries.map(({ on, handler }) => `  ["${on}", "${handler.data}"],`);
  const refusal = guards
    ? `const refuse = () => {
    throw new Error(message);
  };
  return {
    server: () => ({ "tool.execute.before": refuse }),
    setup: async (context) => void (await context.tool?.hook("execute.before", refuse)),
  };`
    : "return { server: () => ({}), setup: () => {} };";
  const body = `// It runs hooks that were made for other coding agents, on OpenCode 1 and 2.
${destination === "user" ? 'import { homedir } from "node:os";\n' : ""}import { join } from "node:path";
import { ${destination === "user" ? "" : "fileURLToPath, "}pathToFileURL } from "node:url";

// Each event, and the file that lists its hooks.
const entries = [
${lines.join("\n")}
];

const base = ${bases[destination]};

// OpenCode would skip a plugin that fails to load, and run without its guards.
function withoutBridge(error) {
  const message = \`hookport cannot load its bridge (\${error.message}). Restore .hookport/, or remove this plugin.\`;
  console.error(message);
  ${refusal}
}

const plugin = import(pathToFileURL(join(base, ".hookport/bridge.cjs")).href)
  .then((bridge) => bridge.default.embed("opencode", entries.map(([on, file]) => ({ on, file: join(base, file) }))))
  .catch(withoutBridge);

export default {
  id: \`hookport:\${base}\`,
  server: async (input) => (await plugin).server(input),
  setup: async (context) => (await plugin).setup(context),
};
`;
  return `${MARK}, which overwrites edits. Checksum ${checksum(body)}.\n${body}`;
}

export const isGenerated = ({ text }: SourceFile): boolean =>
  new RegExp(`${MARK}[,.] (which|It) `).test(text.slice(0, 200));

/** `command` is the data file's path. */
export const entryFor = ({ on, action, failClosed }: HostHook): Entry => ({
  on,
  handler: {
    data: action.type === "command" ? action.command.replace(/^~\//, "") : "",
    guards: Boolean(failClosed) && on === "before-tool",
  },
});

export function readGenerated(file: SourceFile): ParsedFile {
  const locate = locator(file);
  const guards = /^\s*const refuse = /m.test(file.text);
  const entries = file.text.matchAll(
    /\[\s*["']([a-z-]+)["'],\s*["'](\.hookport\/[\w./-]+\.json)["'],?\s*\]/g,
  );
  const handlers = [...entries].map(({ 1: on = "", 2: data, index }, place): FoundHandler => {
    const command = `bridge.cjs ${file.path.startsWith("~/") ? "~/" : ""}${data}`;
    const hook: HostHook = {
      name: "bridge",
      protocol: facts.id,
      on,
      action: { type: "command", command },
    };
    return {
      hook,
      entry: { on, handler: { data, guards: guards && on === "before-tool" } },
      source: locate(index),
      path: [place],
    };
  });
  const [, stated, body = ""] = /Checksum (\w+)\.(.*)/s.exec(file.text) ?? [];
  return { handlers, faults: [], edited: stated !== checksum(body) };
}

export function editGenerated(kept: Entry[], destination: Destination): string {
  const order = facts.events.map(({ key }) => key);
  return kept.length > 0
    ? render(
        kept.toSorted((a, b) => order.indexOf(a.on) - order.indexOf(b.on)),
        destination,
      )
    : "";
}

const INLINE = /^const inline = (\[\n.*?\n\]);$/ms;

export function standalone(
  entries: { on: string; data: unknown }[],
  runtime: Record<string, string>,
): string {
  return `${MARK}. It carries its runtime inline, and belongs in .opencode/plugins/.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const inline = ${JSON.stringify(entries, null, 2).replace("[]", "[\n\n]")};

const files = {
${Object.entries(runtime)
  .map(([name, code]) => `"./${name}"(module, require) {\n${code}},`)
  .join("\n")}
};

function load(name) {
  if (!files[name]) return createRequire(import.meta.url)(name);
  const module = { exports: {} };
  files[name](module, load);
  return module.exports;
}

// The data stands in for these files, whose place tells where the project is.
const entries = inline.map((entry, index) => ({ ...entry, file: fileURLToPath(new URL(\`../../.hookport/opencode/\${index}.json\`, import.meta.url)) }));

export default { id: \`hookport:\${import.meta.url}\`, ...load("./bridge.cjs").embed("opencode", entries) };
`;
}

/** The data in a standalone module, as text. */
export const inlineData = ({ text }: SourceFile): unknown =>
  tryParseJson(asText(INLINE.exec(text.replaceAll("\r\n", "\n"))?.[1]) ?? "");
