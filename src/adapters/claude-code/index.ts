import { posix } from "node:path";
import * as z from "zod/mini";
import type { Document } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { terminalUses } from "../../formats/shell/quoting.ts";
import { asFields, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { parseFrontmatterKey } from "../../formats/yaml.ts";
import type { Finding } from "../../ir/finding.ts";
import { InputError, type Project, type SourceFile } from "../../ir/source.ts";
import type { Adapter, ParsedFile } from "../adapter.ts";
import { fileDropped } from "../shared/faults.ts";
import { editHookMap } from "../shared/hook-lists.ts";
import { readHookMap } from "../shared/hook-map.ts";
import { searchingMatcher } from "../shared/matchers.ts";
import { isPluginManifest, withPlugin } from "../shared/plugins.ts";
import { repairHookMap } from "../shared/repairs.ts";
import { facts } from "./facts.ts";
import { dialect, entryFor, systemFields } from "./handlers.ts";
import { withPluginParts } from "./plugin.ts";
import { protocol } from "./protocol.ts";

const MANIFEST = ".claude-plugin/plugin.json";

/** The settings for which a value of the wrong type was seen to cost the whole file. */
const settings = z.partial(
  z.object({
    ...Object.fromEntries(
      ["$schema", "model", "outputStyle", "apiKeyHelper"].map((key) => [key, z.string()]),
    ),
    ...Object.fromEntries(
      ["env", "statusLine", "enabledPlugins", "sandbox"].map((key) => [key, z.object({})]),
    ),
    ...Object.fromEntries(
      ["includeCoAuthoredBy", "disableAllHooks", "enableAllProjectMcpServers"].map((key) => [
        key,
        z.boolean(),
      ]),
    ),
    permissions: z.object({ allow: z.optional(z.array(z.unknown())) }),
    cleanupPeriodDays: z.number(),
  }),
);

function settingFaults(document: Document): Finding[] {
  return (settings.safeParse(asFields(document.value)).error?.issues ?? []).map((issue) => {
    const { path, message } = describeIssue(issue, document.value);
    return fileDropped(message, "Mend or remove this setting.", document.at(path));
  });
}

/** A skill's hooks run once it is invoked; a subagent's run only inside it. */
function readFrontmatter(file: SourceFile): ParsedFile {
  const document = parseFrontmatterKey(file, "hooks");
  if (!document || asFields(document.value).hooks === null) return { handlers: [], faults: [] };
  const parsed = readHookMap(document, ["hooks"], dialect);
  const isAgent =
    /(?:^|\/)(agents|commands)\//.exec(file.path.replace(/.*\.claude\//, ""))?.[1] === "agents" &&
    !file.path.endsWith("SKILL.md");
  const name = posix.basename(file.path.replace(/\/SKILL\.md$/, ""), ".md");
  for (const { hook } of parsed.handlers) {
    hook.confinedTo = `the ${name} ${isAgent ? "subagent" : "skill"}`;
    if (isAgent && hook.on === "Stop") hook.on = "SubagentStop";
    if (!isAgent && hook.extras?.handler?.once === true) hook.once = true;
  }
  return parsed;
}

const envIn = (settings: unknown): Record<string, string> =>
  Object.fromEntries(
    Object.entries(asFields(asFields(settings).env)).map(([name, value]) => [name, String(value)]),
  );

/** The project's settings reach the hooks of its other files too. */
function sharedEnvFor(path: string, project: Project): Record<string, string> | undefined {
  const [shared] = facts.files.project ?? [];
  const isBeside = shared && path !== shared && path.startsWith(`${posix.dirname(shared)}/`);
  return isBeside ? envIn(tryParseJson(project(shared)?.trim() ?? "")) : undefined;
}

function readJson(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  const { hooks, disableAllHooks } = asFields(document.value);
  if (isPluginManifest(file.path) && asText(Array.isArray(hooks) ? hooks[0] : hooks)) {
    throw new InputError(
      "This manifest keeps its hooks in another file",
      "Name that file instead.",
      document.at(["hooks"]),
    );
  }
  const isWrapped = isPluginManifest(file.path) && isFields(asFields(hooks).hooks);
  const { handlers, faults } = readHookMap(
    document,
    isWrapped ? ["hooks", "hooks"] : ["hooks"],
    dialect,
  );
  return {
    handlers,
    faults: [
      ...faults,
      ...(/(^|\/)(managed-)?settings\.[^/]*$/.test(file.path) ? settingFaults(document) : []),
    ],
    env: envIn(document.value),
    switchedOff: disableAllHooks === true ? document.at(["disableAllHooks"], "key") : undefined,
  };
}

export const claudeCode: Adapter<"claude-code"> = {
  facts,
  protocol,
  paths: /(^|\/)\.claude(-plugin)?\/|\.md$/,
  read(file: SourceFile, project: Project) {
    const parsed = withPlugin(
      file.path.endsWith(".md") ? readFrontmatter(file) : readJson(file),
      file.path,
      project,
      facts,
      [MANIFEST],
    );
    return {
      ...withPluginParts(parsed, project, MANIFEST),
      sharedEnv: sharedEnvFor(file.path, project),
    };
  },
  readMatcher: (text, fact) => (text ? dialect.readMatcher(text, fact) : {}),
  formatMatcher: (selection) => searchingMatcher(selection, facts, true),
  entryFor,
  systemFields,
  // No shell is sure on Windows, and Cursor and Copilot CLI run the entry too. So it is one simple
  // command, and without Node it is `onFailure` that blocks.
  bridgeCommands: ({ start, fallback }) => [start(fallback)],
  edit: editHookMap,
  lacksTerminalFor: (script) => terminalUses(script).length > 0,
  // Each entry has the cap on context to itself. Tool events are too frequent to start Node for
  // each hook.
  maxEntries: ({ contextLimit, matcher }) => (contextLimit && matcher !== "tool" ? 10 : 1),
  normalize: (value, repairs) => repairHookMap(value, dialect, repairs),
  plugin: {
    hooks: "hooks/hooks.json",
    manifests: [MANIFEST],
    files: ({ name, version, description, author }) => ({
      [MANIFEST]: { name, version, description, author: author && { name: author } },
      ".claude-plugin/marketplace.json": {
        name,
        description,
        owner: { name: author ?? name },
        plugins: [{ name, source: "./", description }],
      },
    }),
    install: ({ name }, folder) => [
      `claude plugin marketplace add ${folder}`,
      `claude plugin install ${name}@${name}`,
    ],
  },
};
