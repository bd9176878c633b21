import { posix } from "node:path";
import { asFields, asText, tryParseJson } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import { OWN_PLUGIN } from "../../ir/hook.ts";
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

/** Marks the hooks of a plugin's file with the plugin's folder: the nearest one above it that has one of these manifests. */
export function withPlugin(
  parsed: ParsedFile,
  path: string,
  project: Project,
  facts: Facts,
  manifests: string[],
  standard = "hooks/hooks.json",
): ParsedFile {
  if (isOwnFile(path, facts)) return parsed;
  const [folder, parent] = [posix.dirname(path), posix.dirname(posix.dirname(path))];
  const found = [folder, parent, posix.dirname(parent)]
    .flatMap((root) =>
      manifests.map((name) => ({ root, manifest: project(posix.join(root, name)) })),
    )
    .find(({ manifest }) => manifest !== undefined);
  const isLoose = !found && !standard.includes("/");
  const manifest = asFields(tryParseJson(found?.manifest?.trim() ?? ""));
  const isNamed = [manifest.hooks]
    .flat()
    .some((each) => typeof each === "string" && posix.join(found?.root ?? "", each) === path);
  const isStandard =
    isNamed || [standard, ...manifests].some((name) => `/${path}`.endsWith(`/${name}`));
  const root = found?.root ?? (/(^|\/)(hooks|\.[\w-]+-plugin)$/.test(folder) ? parent : folder);
  const name = asText(manifest.name) ?? (posix.basename(root).replace(/^\.+$/, "") || "plugin");
  const variables = Object.entries(facts.process.variables).flatMap(([variable, meaning]) =>
    /^plugin/.test(String(meaning)) ? [variable] : [],
  );

  const doubt =
    !found && !isStandard
      ? `No plugin manifest is near this file, so the plugin's root is taken to be "${root}"`
      : undefined;
  const outside = root.startsWith("..")
    ? `The plugin is outside the project, at ${root}, so a clone will not have its scripts`
    : undefined;
  const message = doubt ?? outside;
  const help = "Put the plugin's folder inside the project, and convert its hooks file from there.";
  const findings: Finding[] = message
    ? [{ severity: "warning", code: "plugin-root", message, help }]
    : [];
  for (const { hook } of parsed.handlers) {
    const action = JSON.stringify(hook.action);
    if ((!isStandard || isLoose) && !variables.some((variable) => action.includes(variable)))
      continue;
    hook.plugin = { name, root };
    if (startFolder(facts, hook.on, "plugin") === OWN_PLUGIN)
      hook.cwd = posix.join(root, hook.cwd ?? ".");
    if (message) hook.findings = [...(hook.findings ?? []), ...findings];
  }
  return parsed;
}

/** Copies a folder's content, so that a second run updates the first copy instead of landing inside it. */
export const copyCommand = (folder: string, destination: string): string =>
  `mkdir -p ${destination} && cp -R ${folder}/. ${destination}`;
