// The plugin module that hookport writes, and reads back.

import { NO_LINTING, withoutLayout } from "../../formats/generated-code.ts";
import { locator } from "../../formats/locator.ts";
import { asText, tryParseJson } from "../../formats/values.ts";
import type { BridgeData, Entry } from "../../ir/bridge-data.ts";
import { DATA_SUFFIX } from "../../ir/bridge-data.ts";
import type { Destination, HostHook } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { FoundHandler, ParsedFile } from "../adapter.ts";
import { facts } from "./facts.ts";

const MARK = "// Written by hookport";

const bases: Record<Destination, string> = {
  project: 'fileURLToPath(new URL("../..", import.meta.url))',
  local: "",
  user: "homedir()",
  plugin: 'fileURLToPath(new URL(".", import.meta.url))',
};

function render(entries: Entry[], destination: Destination): string {
  const lines = entries.map(
    ({ on, handler }) => `  ["${on}", "${handler.data}"${handler.guards ? ', "guard"' : ""}],`,
  );
  return `${MARK}, which overwrites edits.
// It runs hooks that were made for other coding agents, on OpenCode 1 and 2.
${NO_LINTING}import { existsSync, readFileSync } from "node:fs";
${destination === "user" ? 'import { homedir } from "node:os";\n' : ""}import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

// Each event, and the file that lists its hooks.
var entries = [
${lines.join("\n")}
];

const base = ${bases[destination]};
const self = fileURLToPath(import.meta.url);

// OpenCode would skip a plugin that fails to load, and run without its guards.
function withoutBridge(error) {
  const message = \`hookport cannot load its bridge (\${error.message}). Restore .hookport/, or remove this plugin.\`;
  console.error(message);
  const refuse = () => {
    if (entries.some(([, , guard]) => guard)) throw new Error(message);
  };
  return {
    server: () => ({ "tool.execute.before": refuse }),
    setup: async (context) => void (await context.tool?.hook("execute.before", refuse)),
  };
}

const embedding = {
  host: "opencode",
  entries: entries.map(([on, file]) => ({ on, file: join(base, file) })),
  isListed: (file) => existsSync(self) && readFileSync(self, "utf8").includes(\`/\${basename(file)}\`),
};

const plugin = import(pathToFileURL(join(base, ".hookport/bridge.cjs")).href)
  .then((bridge) => bridge.default.embed(embedding))
  .catch(withoutBridge);

export default {
  id: \`hookport:\${base}\`,
  server: async (input) => (await plugin).server(input),
  setup: async (context) => (await plugin).setup(context),
};
`;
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
  const entries = file.text.matchAll(
    /\[\s*["']([a-z-]+)["'],\s*["'](\.hookport\/[\w./-]+\.json)["'](,\s*["']guard["'])?,?\s*\]/g,
  );
  const handlers = [...entries].map(
    ({ 1: on = "", 2: data, 3: guard, index }, place): FoundHandler => {
      const command = `bridge.cjs ${facts.id} ${on} ${data}`;
      const hook: HostHook = {
        name: "bridge",
        protocol: facts.id,
        on,
        action: { type: "command", command },
      };
      return {
        hook,
        entry: { on, handler: { data, guards: Boolean(guard) } },
        source: locate(index),
        path: [place],
      };
    },
  );
  const listed = handlers.map(({ entry }) => entry);
  const isAsWritten = (["project", "user", "plugin"] as const).some(
    (destination) => withoutLayout(render(listed, destination)) === withoutLayout(file.text),
  );
  return { handlers, faults: [], edited: !isAsWritten };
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

export function standalone(events: string[], data: BridgeData, bridge: string): string {
  return `${MARK}. It carries its runtime inline, and belongs in .opencode/plugins/.
${NO_LINTING}import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

// prettier-ignore
const inline = ${JSON.stringify([{ events, data }], null, 2)};

const bridge = { exports: {} };
// prettier-ignore
{(function (module, require) {
${bridge}})(bridge, createRequire(import.meta.url))}

// The data stands in for this file, whose place tells where the project is.
const file = fileURLToPath(new URL("../../.hookport/inline${DATA_SUFFIX}", import.meta.url));
const entries = inline[0].events.map((on) => ({ on, file }));

export default {
  id: \`hookport:\${import.meta.url}\`,
  ...bridge.exports.embed({ host: "opencode", entries, inline: inline[0].data }),
};
`;
}

/** The data in a standalone module, as text. */
export const inlineData = ({ text }: SourceFile): unknown =>
  tryParseJson(asText(INLINE.exec(text.replaceAll("\r\n", "\n"))?.[1]) ?? "");
