// Hooks on their way into plugins: from an existing plugin's folder, or from a manifest.

import { posix } from "node:path";
import type { Adapter, PluginInfo } from "../../adapters/adapter.ts";
import type { HostId } from "../../adapters/index.ts";
import { adapterOf, adapters } from "../../adapters/index.ts";
import { typedPath } from "../../formats/paths.ts";
import { asFields, asList, asText, isFields, tryParseJson } from "../../formats/values.ts";
import { listed, slug } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { Fields } from "../../ir/json.ts";
import type { Project, SourceFile } from "../../ir/source.ts";
import { FOLDER_INDEX, InputError } from "../../ir/source.ts";
import { DATA_PATH } from "../store/folders.ts";
import { isVersion1Data } from "../store/version-1.ts";
import type { ManifestFile } from "./manifest-file.ts";
import type { ProjectReader } from "./project.ts";
import { ScriptCollector } from "./scripts/collector.ts";
import type { Relocated } from "./scripts/relocate.ts";
import { intoPlugin } from "./scripts/relocate.ts";
import { readSource } from "./source.ts";
import type { HookSet } from "./sources.ts";

/** All that goes into a plugin, whichever host it is for. */
export interface PluginContent extends Relocated {
  info: PluginInfo;
  findings: Finding[];
}

export const pluginName = (name: string): string => slug(name) || "hooks";

const described = (info: PluginInfo): PluginInfo => ({
  ...info,
  name: pluginName(info.name),
  description: info.description ?? `The ${info.name} hooks`,
});

const otherParts = [
  "commands",
  "agents",
  "skills",
  "rules",
  "output-styles",
  ".mcp.json",
  "mcp.json",
  "mcp_config.json",
  ".lsp.json",
];

export function pluginHost(
  folder: string,
  from: HostId | undefined,
  read: Project,
): { host: Adapter; manifest?: SourceFile } {
  const manifestOf = ({ plugin }: Adapter): SourceFile | undefined =>
    plugin.manifests
      .map((name) => posix.join(folder, name))
      .map((path) => ({ path, text: read(path) ?? "" }))
      .find(({ text }) => text);
  const host = from ? adapterOf(from) : adapters.find(manifestOf);
  if (!host)
    throw new InputError(
      `${folder} is a folder, and has no plugin manifest`,
      "Name the hooks file in it, or give the plugin's host with --from.",
    );
  return { host, manifest: manifestOf(host) };
}

function hookFiles(
  { plugin }: Adapter,
  folder: string,
  manifest: SourceFile | undefined,
  about: Fields,
  read: Project,
): SourceFile[] {
  const { hooks } = about;
  const named = [hooks].flat().flatMap((each) => asText(each) ?? []);
  const isReplaced = plugin.loadsUsualFile?.(about) === false;
  const paths = new Set(
    [...(isReplaced ? [] : [plugin.hooks]), ...named].map((path) => posix.join(folder, path)),
  );
  return [
    ...[...paths].map((path) => ({ path, text: read(path) ?? "" })).filter(({ text }) => text),
    ...(manifest && isFields(hooks) ? [manifest] : []),
  ];
}

function partsLeftOut(parts: string[], about: Fields): Finding[] {
  const left = [...parts, ...["mcpServers", "lspServers"].filter((key) => key in about)];
  const message = `Only the plugin's hooks are converted, not its ${listed(left)}`;
  return left.length > 0 ? [warning("part-not-carried", message, "Port those by hand.")] : [];
}

/** `out` gets the converted plugins, and so is no part of this one. */
export function readPluginFolder(
  { host, manifest }: ReturnType<typeof pluginHost>,
  { folder, out }: { folder: string; out: string },
  targets: Adapter[],
  project: ProjectReader,
): PluginContent {
  const about = asFields(tryParseJson(manifest?.text.trim() ?? ""));
  const name = asText(about.name) ?? posix.basename(folder);
  const sources = hookFiles(host, folder, manifest, about, project.read).map((file) =>
    readSource(host, file, project),
  );
  const hooks = sources
    .flatMap((source) => source.hooks)
    .map((hook) => ({
      ...hook,
      run: { ...hook.run, plugin: hook.run.plugin ?? { name, root: folder } },
    }));
  if (hooks.length === 0)
    throw new InputError(
      `The plugin in ${folder} has no hooks`,
      `They would be in ${host.plugin.hooks}.`,
    );

  const parts = otherParts.filter((part) => project.disk.exists(posix.join(folder, part)));
  const isLeftOut = (path: string): boolean =>
    parts.some((part) => `${path}/`.startsWith(`${part}/`)) ||
    host.plugin.manifests.includes(path) ||
    posix.join(folder, path).startsWith(`${posix.join(out, ".")}/`);
  const collector = new ScriptCollector(folder, project, {
    wanted: [],
    ships: true,
    isPlugin: true,
    isLeftOut,
  });
  collector.addAll(".");
  const author = asText(asFields(about.author).name ?? about.author);
  const info = described({
    name,
    version: asText(about.version),
    description: asText(about.description),
    author,
  });
  const findings = [...sources.flatMap((source) => source.findings), ...partsLeftOut(parts, about)];
  return { ...intoPlugin(hooks, info.name, targets, collector), info, findings };
}

export function packManifest(
  { manifest, at }: ManifestFile,
  { owner, hooks }: HookSet,
  out: string,
  targets: Adapter[],
  project: ProjectReader,
): PluginContent {
  const { files: typed = [], ...about } = manifest.plugin ?? {};
  const files = typed.map(typedPath);
  const collector = new ScriptCollector(".", project, {
    wanted: files,
    ships: true,
    isLeftOut: (path) => path.startsWith(`${out}/`),
  });
  const findings = files.flatMap((path, index) => {
    const source = at(["plugin", "files", index]);
    if (!project.disk.exists(path))
      throw new InputError(`There is no ${path}`, "Give its path from the project root.", source);
    return collector.addAll(path).map((finding) => ({ ...finding, source }));
  });
  const info = described({ name: owner, ...about });
  return { ...intoPlugin(hooks, info.name, targets, collector), info, findings };
}

/** The name of the plugin that hookport has written into a folder, if that is not this one. */
export function otherPluginIn(
  folder: string,
  { plugin }: Adapter,
  name: string,
  read: Project,
): string | undefined {
  const jsonAt = (path: string): unknown => tryParseJson(read(posix.join(folder, path)) ?? "");
  const written = asList(jsonAt(FOLDER_INDEX)).map(String);
  const [manifest] = Object.keys(plugin.files({ name })).filter((path) => written.includes(path));
  // A host without manifests has only bridged entries, whose data names their owner.
  const data = written.find((path) => DATA_PATH.test(path) || isVersion1Data(path));
  const holder = asText(
    manifest ? asFields(jsonAt(manifest)).name : data && asFields(jsonAt(data)).owner,
  );
  return holder === pluginName(name) ? undefined : holder;
}
