import { posix } from "node:path";
import { leavesProject } from "../../formats/paths.ts";
import { asFields, asText, tryParseJson } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { HostHook, Plugin } from "../../ir/hook.ts";
import { OWN_PLUGIN } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { Project } from "../../ir/source.ts";
import type { ParsedFile } from "../adapter.ts";
import { type Facts, startFolder } from "../facts.ts";

export const isPluginManifest = (path: string): boolean => posix.basename(path) === "plugin.json";

const isOwnFile = (path: string, { files, folders = {} }: Facts): boolean =>
  Object.values(files).some((paths) =>
    paths.some((file) => `/${path}`.endsWith(`/${file.replace("~/", "")}`)),
  ) || Object.keys(folders).some((folder) => `/${path}`.includes(`/${folder}/`));

/** Other hosts cannot ask the user for a plugin's options. */
export function optionFindings(options: Record<string, string | null>): Finding[] {
  const unset = Object.keys(options).filter((name) => options[name] === null);
  if (unset.length === 0) return [];
  const message = `The plugin has ${unset.length > 1 ? "options" : "an option"} with no default, which hookport cannot ask for`;
  return [
    {
      severity: "warning",
      code: "option-unset",
      message,
      help: `Set ${unset.join(", ")} in the environment that the agent starts in.`,
    },
  ];
}

/**
 * The plugin that a file would belong to: the nearest folder above it with one of these manifests,
 * or else a guess.
 */
function pluginAround(
  path: string,
  project: Project,
  manifests: string[],
): Plugin & { manifest?: Fields } {
  const folder = posix.dirname(path);
  const parent = posix.dirname(folder);
  const found = [folder, parent, posix.dirname(parent)]
    .flatMap((root) => manifests.map((name) => ({ root, text: project(posix.join(root, name)) })))
    .find(({ text }) => text !== undefined);
  const manifest = found && asFields(tryParseJson(found.text?.trim() ?? ""));
  const root = found?.root ?? (/(^|\/)(hooks|\.[\w-]+-plugin)$/.test(folder) ? parent : folder);
  return {
    name: asText(manifest?.name) ?? (posix.basename(root).replace(/^\.+$/, "") || "plugin"),
    root,
    manifest,
  };
}

function rootFindings(root: string, isGuessed: boolean): Finding[] {
  if (!isGuessed && !leavesProject(root)) return [];
  const message = isGuessed
    ? `No plugin manifest is near this file, so the plugin's root is taken to be "${root}"`
    : `The plugin is outside the project, at ${root}, so a clone will not have its scripts`;
  return [
    warning(
      "plugin-root",
      message,
      "Put the plugin's folder inside the project, and convert its hooks file from there.",
    ),
  ];
}

/**
 * Marks the hooks of a plugin's file with their plugin. In any other file, only those that use a
 * plugin's variables.
 */
export function withPlugin(
  parsed: ParsedFile,
  path: string,
  project: Project,
  facts: Facts,
  manifests: string[],
  standard = "hooks/hooks.json",
): ParsedFile {
  if (isOwnFile(path, facts)) return parsed;
  const { name, root, manifest } = pluginAround(path, project, manifests);
  const isNamed = [manifest?.hooks]
    .flat()
    .some((each) => typeof each === "string" && posix.join(root, each) === path);
  const isStandard =
    isNamed || [standard, ...manifests].some((each) => `/${path}`.endsWith(`/${each}`));
  // A bare hooks.json could be anything.
  const isPlugins = isStandard && (manifest !== undefined || standard.includes("/"));
  const variables = Object.entries(facts.process.variables).flatMap(([variable, meaning]) =>
    /^plugin/.test(String(meaning)) ? variable : [],
  );
  const usesVariable = ({ action }: HostHook): boolean =>
    variables.some((variable) => JSON.stringify(action).includes(variable));
  const findings = rootFindings(root, !manifest && !isStandard);
  for (const { hook } of parsed.handlers.filter((found) => isPlugins || usesVariable(found.hook))) {
    hook.plugin = { name, root };
    if (startFolder(facts, hook.on, "plugin") === OWN_PLUGIN)
      hook.cwd = posix.join(root, hook.cwd ?? ".");
    if (findings.length > 0) hook.findings = [...(hook.findings ?? []), ...findings];
  }
  return parsed;
}

/**
 * Copies a folder's content into the user's home, in any shell. A second run updates the first copy.
 */
export const copyCommand = (folder: string, destination: string): string =>
  `node -e "fs.cpSync(process.argv[1], os.homedir()+'${destination.slice(1)}', {recursive:true})" ${folder}`;
