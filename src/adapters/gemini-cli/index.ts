import { dirname, posix } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../../formats/json.ts";
import { isInside } from "../../formats/paths.ts";
import { asFields, asList, asText, omit, tryParseJson } from "../../formats/values.ts";
import type { Project, SourceFile } from "../../ir/source.ts";
import type { Adapter, ParsedFile } from "../adapter.ts";
import { orInPowerShell, replyCommand } from "../shared/fallback.ts";
import { editHookMap } from "../shared/hook-lists.ts";
import { type Dialect, mapEntry, readHookMap } from "../shared/hook-map.ts";
import { patternMatcher, searchingMatcher } from "../shared/matchers.ts";
import { optionFindings, withPlugin } from "../shared/plugins.ts";
import { repairHookMap } from "../shared/repairs.ts";
import { facts } from "./facts.ts";
import { protocol } from "./protocol.ts";

const MANIFEST = "gemini-extension.json";

const command = z.object({
  command: z.string(),
  name: z.optional(z.string()),
  timeout: z.optional(z.number().check(z.positive())),
  env: z.optional(z.record(z.string(), z.string())),
});

const dialect: Dialect = {
  facts,
  handlers: { command },
  voidsFile: () => false,
  settings: ["enabled", "disabled", "notifications"],
  readMatcher: (text, fact) => ({
    matcher: fact?.matcher === "cause" ? { text, names: [text] } : patternMatcher(text),
  }),
  readHandler(raw, _, { group }) {
    const { command: line, name, timeout, env } = raw as z.infer<typeof command>;
    return {
      name,
      action: { type: "command", command: line.replace(/\$\{(\/|pathSeparator)\}/g, "/") },
      timeout: timeout && timeout / 1000,
      env,
      sequential: group.sequential === true || undefined,
      extras: { handler: omit(raw, ["type", "command", "timeout", "env"]) },
    };
  },
};

function read(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  const parsed = readHookMap(document, ["hooks"], dialect);
  const { enabled, disabled } = asFields(asFields(document.value).hooksConfig);
  for (const { hook, entry } of parsed.handlers) {
    if (asList(disabled).includes(entry.handler.name ?? entry.handler.command))
      hook.disabled = true;
  }
  return {
    ...parsed,
    switchedOff: enabled === false ? document.at(["hooksConfig", "enabled"], "key") : undefined,
  };
}

/** An extension's settings reach its hooks as variables, and have no defaults. */
function withSettings(parsed: ParsedFile, project: Project): ParsedFile {
  for (const { hook } of parsed.handlers) {
    const manifest =
      hook.plugin && tryParseJson(project(posix.join(hook.plugin.root, MANIFEST))?.trim() ?? "");
    const names = asList(asFields(manifest).settings).flatMap(
      (setting) => asText(asFields(setting).envVar) ?? [],
    );
    if (names.length > 0)
      hook.findings = [
        ...(hook.findings ?? []),
        ...optionFindings(Object.fromEntries(names.map((name) => [name, null]))),
      ];
  }
  return parsed;
}

export const geminiCli: Adapter<"gemini-cli"> = {
  facts,
  protocol,
  paths: /(^|\/)\.gemini\/(?!config\/)/,
  read: (file, project) =>
    withSettings(withPlugin(read(file), file.path, project, facts, [MANIFEST]), project),
  readMatcher: (text, fact) => (text ? dialect.readMatcher(text, fact) : {}),
  formatMatcher(selection, fact) {
    if (fact.matcher === "tool") return searchingMatcher(selection, facts);
    if (fact.event === "before-compact")
      return { text: "manual", exact: selection?.names.includes("manual") ?? true };
    // A cause must be the whole matcher, so only one can be named.
    return selection?.names.length === 1
      ? { text: selection.names[0], exact: true }
      : { exact: !selection };
  },
  entryFor(hook, carries) {
    const { action, timeout, env, sequential, name, extras } = hook;
    const entry = mapEntry(hook, {
      name: carries === undefined ? undefined : name,
      ...action,
      timeout: timeout && Math.round(timeout * 1000),
      env,
    });
    return sequential ? { ...entry, group: { ...extras?.group, sequential } } : entry;
  },
  // One line serves bash and PowerShell 5.1. To bash, the backticks are an empty substitution and
  // "#>" starts a comment. To PowerShell, all from "<#" to "#>" is one.
  bridgeCommands: ({ start, guards, fallback }) => [
    guards
      ? `${start()} \`# <#\` || ${replyCommand(fallback)}; exit #> ${orInPowerShell(fallback)}`
      : `${start(fallback)}; exit 0`,
  ],
  edit: editHookMap,
  isTrusted: ({ source }, { root, read }) =>
    source.file.startsWith("~/") ||
    Object.entries(asFields(tryParseJson(read("~/.gemini/trustedFolders.json")))).some(
      ([folder, level]) =>
        level !== "DO_NOT_TRUST" &&
        isInside(level === "TRUST_PARENT" ? dirname(folder) : folder, root),
    ),
  normalize: (value, repairs) => repairHookMap(value, dialect, repairs),
  plugin: {
    hooks: "hooks/hooks.json",
    manifests: [MANIFEST],
    files: ({ name, version = "0.0.0", description }) => ({
      [MANIFEST]: { name, version, description },
    }),
    install: (_, folder) => [`gemini extensions install ${folder}`],
    // Its own update does nothing while the version stays the same.
    update: ({ name }, folder) => [
      `gemini extensions uninstall ${name}`,
      `gemini extensions install ${folder}`,
    ],
  },
};
