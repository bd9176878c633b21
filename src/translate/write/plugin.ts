// Writes one self-contained plugin for each host.

import { posix } from "node:path";
import type { Adapter, PluginInfo } from "../../adapters/adapter.ts";
import { variableFor } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { shellWord } from "../../formats/shell/quoting.ts";
import { asFields, asList, asText, tryParseJson } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import { OWN_PLUGIN, type SourceHook, withPluginRoot } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import { FOLDER_INDEX, type Folder, type Project } from "../../ir/source.ts";
import type { Batch } from "../batches.ts";
import { draftOf, type Plan } from "../plan.ts";
import type { ScriptCollector } from "../read/scripts/collector.ts";
import { PACKAGE } from "../read/scripts/module-type.ts";
import { DATA_PATH, formatJson } from "../store/ledger.ts";

export const pluginName = (name: string): string => slug(name) || "hooks";

/** The name of the plugin that hookport has written into a folder, if that is not this one. */
export function otherPluginIn(folder: string, { plugin }: Adapter, name: string, read: Project): string | undefined {
  const jsonAt = (path: string): unknown => tryParseJson(read(posix.join(folder, path)) ?? "");
  const written = asList(jsonAt(FOLDER_INDEX)).map(String);
  const [manifest] = Object.keys(plugin.files({ name })).filter((path) => written.includes(path));
  // A host without manifests has only bridged entries, whose data names their owner.
  const data = written.find((path) => DATA_PATH.test(path));
  const holder = asText(manifest ? asFields(jsonAt(manifest)).name : data && asFields(jsonAt(data)).owner);
  return holder === pluginName(name) ? undefined : holder;
}

/** A file that the host needs, on top of the plugin's own package.json where it is that. */
function hostFile(path: string, fields: Fields, copies: Folder["files"], read: Project): { text: string } {
  const own = path === PACKAGE ? copies[path] : undefined;
  const text = own && ("text" in own ? own.text : read(own.copyOf));
  return { text: formatJson({ ...asFields(tryParseJson(text?.trim() ?? "")), ...fields }) };
}

export function addPlugins(
  plan: Plan,
  batch: Batch,
  targets: Adapter[],
  given: PluginInfo,
  collector: ScriptCollector,
  folderFor: (target: Adapter) => string,
): void {
  const info = { ...given, name: pluginName(given.name), description: given.description ?? `The ${given.name} hooks` };
  const inPlugin = (each: SourceHook): SourceHook => {
    const variable = variableFor(adapterOf(each.hook.protocol).facts, "pluginRoot") ?? "PLUGIN_ROOT";
    const carried = collector.carry(each, `"\${${variable}}"`);
    return { ...carried, hook: withPluginRoot(carried.hook, OWN_PLUGIN, info.name) };
  };
  const rows = batch.hooks.map((hook) => plan.addRow(hook));
  for (const target of targets) {
    const { id: host, label, process } = target.facts;
    const draft = draftOf({});
    const hooks = batch.hooksFor(target).map((each) => each && inPlugin(each));
    const { planned } = plan.install(target, { owner: info.name, destination: "plugin", hooks, sources: plan.draft.read }, rows, draft);
    const copies = collector.copies();
    const texts = [
      ...draft.edits().flatMap(({ path, text }) => (text === undefined || path.endsWith("owners.json") ? [] : [[path, { text }]])),
      ...Object.entries(target.plugin.files(info)).map(([path, value]) => [path, hostFile(path, value, copies, plan.draft.original)]),
    ];
    const path = folderFor(target);
    plan.folders.push({ path, files: planned.length > 0 ? { ...copies, ...Object.fromEntries(texts) } : {} });
    if (planned.length === 0) continue;
    const word = shellWord(/^[./]/.test(path) ? path : `./${path}`);
    const title = `Install on ${label}${target.plugin.afterInstall ? `, then ${target.plugin.afterInstall}` : ""}`;
    plan.steps.push({ host, title, commands: target.plugin.install(info, word) });
    if (target.plugin.update)
      plan.steps.push({ host, title: `Or, if it is installed, update it on ${label}`, commands: target.plugin.update(info, word) });
    if (!variableFor(target.facts, "pluginRoot") && !process.folder?.plugin && !target.modules) {
      const message = `${label} does not document where plugins go, or tell them where they are. This one works only in the folder that its install command names`;
      plan.findings.push({ code: "unverified", severity: "warning", host, message, help: "Check that the host loads it from there." });
    }
  }
}
