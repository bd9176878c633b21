// What a plugin's hooks get from the rest of the plugin: its options, and the names of its MCP
// servers.
import { posix } from "node:path";
import { asFields, compact, omit, tryParseJson } from "../../formats/values.ts";
import { inert } from "../../ir/finding.ts";
import type { HostHook, Plugin } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { Project } from "../../ir/source.ts";
import type { ParsedFile } from "../adapter.ts";
import { optionFindings } from "../shared/plugins.ts";

const PLACEHOLDER = /\$\{user_config\.([^}]+)\}/g;
const variableOf = (key: string): string =>
  `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, "_").toUpperCase()}`;
const spelled = (name: string): string => name.replace(/[^\w-]/g, "_");

const refusedInShell = inert(
  "handler-missing",
  "Claude Code does not run a shell command that holds ${user_config.…}",
  'Read $CLAUDE_PLUGIN_OPTION_… instead, or pass the option in "args".',
);

function partsOf(
  { name, root }: Plugin,
  project: Project,
  manifestPath: string,
): Pick<Plugin, "options" | "servers"> {
  const jsonAt = (path: string): Fields =>
    asFields(tryParseJson(project(posix.join(root, path))?.trim() ?? ""));
  const { userConfig, mcpServers } = jsonAt(manifestPath);
  const options = Object.entries(asFields(userConfig)).map(([key, option]) => [
    variableOf(key),
    asFields(option).default?.toString() ?? null,
  ]);
  // Servers are listed inline or in files, with or without a wrapper.
  const lists = [".mcp.json", mcpServers]
    .flat()
    .map((each) => (typeof each === "string" ? each.endsWith(".json") && jsonAt(each) : each));
  const servers = lists.flatMap((list) => Object.keys(asFields(asFields(list).mcpServers ?? list)));
  return {
    options: Object.fromEntries(options),
    servers: Object.fromEntries(
      servers.map((server) => [server, `plugin_${spelled(name)}_${spelled(server)}`]),
    ),
  };
}

/** An option in `args` becomes its variable, which the bridge fills in as it does the others. */
function addParts(
  hook: HostHook,
  plugin: Plugin,
  parts: Pick<Plugin, "options" | "servers">,
): void {
  const { action } = hook;
  const options = { ...parts.options };
  const asVariable = (word: string): string =>
    word.replace(PLACEHOLDER, (_, key) => {
      options[variableOf(key)] ??= null;
      return `\${${variableOf(key)}}`;
    });
  if (action.type === "command" && action.args)
    hook.action = {
      ...action,
      command: asVariable(action.command),
      args: action.args.map(asVariable),
    };
  const isRefused =
    action.type === "command" && !action.args && action.command.search(PLACEHOLDER) >= 0;
  const findings = [
    ...(hook.findings ?? []),
    ...(isRefused ? [refusedInShell] : action.type === "command" ? optionFindings(options) : []),
  ];
  hook.findings = findings[0] && findings;
  hook.plugin = compact({
    ...plugin,
    options: omit(options, []) && options,
    servers: omit(parts.servers ?? {}, []) && parts.servers,
  });
}

export function withPluginParts(
  parsed: ParsedFile,
  project: Project,
  manifestPath: string,
): ParsedFile {
  let parts: Pick<Plugin, "options" | "servers"> | undefined;
  for (const { hook } of parsed.handlers) {
    if (!hook.plugin) continue;
    parts ??= partsOf(hook.plugin, project, manifestPath);
    addParts(hook, hook.plugin, parts);
  }
  return parsed;
}
