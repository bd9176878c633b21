// Converts the hooks of an existing plugin folder into a plugin for each target.

import { posix } from "node:path";
import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters, type HostId } from "../adapters/index.ts";
import { asFields, asText, isFields, tryParseJson } from "../formats/values.ts";
import { listed } from "../formats/words.ts";
import type { Fields } from "../ir/json.ts";
import { InputError, type Project, type SourceFile } from "../ir/source.ts";
import { batchOf } from "./batches.ts";
import type { PlanOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import { ScriptCollector } from "./read/scripts/collector.ts";
import { readSource } from "./read/sources.ts";
import type { Report } from "./report.ts";
import { addPlugins, otherPluginIn, pluginName } from "./write/plugin.ts";

export interface ConvertPluginOptions extends PlanOptions {
  /** The plugin's folder, and the folder that gets a plugin for each target. */
  folder: string;
  out: string;
  from?: HostId;
  to: HostId[] | "all";
}

const otherParts = ["commands", "agents", "skills", "rules", "output-styles", ".mcp.json", "mcp.json", "mcp_config.json", ".lsp.json"];

function hostOf(folder: string, from: HostId | undefined, read: Project): { host: Adapter; manifest?: SourceFile } {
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

function hookFiles({ plugin }: Adapter, folder: string, manifest: SourceFile | undefined, about: Fields, read: Project): SourceFile[] {
  const { hooks } = about;
  const named = [hooks].flat().flatMap((each) => asText(each) ?? []);
  const isReplaced = plugin.loadsUsualFile?.(about) === false;
  const paths = new Set([...(isReplaced ? [] : [plugin.hooks]), ...named].map((path) => posix.join(folder, path)));
  return [
    ...[...paths].map((path) => ({ path, text: read(path) ?? "" })).filter(({ text }) => text),
    ...(manifest && isFields(hooks) ? [manifest] : []),
  ];
}

export function convertPlugin(options: ConvertPluginOptions): Report {
  const { from, to, out } = options;
  const folder = posix.join(options.folder, ".").replace(/(?<=.)\/$/, "");
  const plan = new Plan(options, draftOf(options));
  const { original: read } = plan.draft;
  const { host, manifest } = hostOf(folder, from, read);
  const about = asFields(tryParseJson(manifest?.text.trim() ?? ""));
  const name = asText(about.name) ?? posix.basename(folder);

  const readings = hookFiles(host, folder, manifest, about, read).map((file) => readSource(host, file, read, options.map));
  const hooks = readings.flatMap((parsed) => parsed.hooks);
  if (hooks.length === 0) throw new InputError(`The plugin in ${folder} has no hooks`, `They would be in ${host.plugin.hooks}.`);
  plan.findings.push(...readings.flatMap(({ findings }) => findings));
  for (const each of hooks) each.hook = { ...each.hook, plugin: each.hook.plugin ?? { name, root: folder } };

  const parts = otherParts.filter((part) => plan.disk.exists(posix.join(folder, part)));
  const isLeftOut = (path: string): boolean =>
    parts.some((part) => `${path}/`.startsWith(`${part}/`)) ||
    host.plugin.manifests.includes(path) ||
    posix.join(folder, path).startsWith(`${posix.join(out, ".")}/`);
  const collector = new ScriptCollector(folder, plan.draft, plan.disk, { wanted: [], ships: true, isPlugin: true, isLeftOut });
  collector.addAll(".");
  const left = [...parts, ...["mcpServers", "lspServers"].filter((key) => key in about)];
  if (left.length > 0) {
    plan.findings.push({
      code: "part-not-carried",
      severity: "warning",
      message: `Only the plugin's hooks are converted, not its ${listed(left)}`,
      help: "Port those by hand.",
    });
  }
  const info = {
    name,
    version: asText(about.version),
    description: asText(about.description),
    author: asText(asFields(about.author).name ?? about.author),
  };
  const targets = to === "all" ? adapters.filter((adapter) => adapter !== host) : [...new Set(to)].map(adapterOf);
  const folderFor = (target: Adapter): string => {
    const usual = posix.join(out, target.facts.id);
    const apart = `${usual}-${pluginName(name)}`;
    return otherPluginIn(usual, target, name, read) || plan.disk.exists(apart) ? apart : usual;
  };
  addPlugins(plan, batchOf(name, "project", hooks), targets, info, collector, folderFor);
  return plan.report();
}
