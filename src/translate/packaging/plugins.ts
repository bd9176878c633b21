// Writes one self-contained plugin for each host.
import { posix } from "node:path";
import type { Adapter, PluginInfo } from "../../adapters/adapter.ts";
import { variableFor } from "../../adapters/facts.ts";
import { adapterOf } from "../../adapters/index.ts";
import { slug } from "../../adapters/shared/names.ts";
import { OWN_PLUGIN, type SourceHook, withPluginRoot } from "../../ir/hook.ts";
import { shellWord } from "../../ir/shell.ts";
import type { Batch } from "../batches.ts";
import { draftOf, type Plan } from "../plan.ts";
import { formatJson } from "../writing/store.ts";
import type { Carrier } from "./carry.ts";

export function addPlugins(plan: Plan, batch: Batch, targets: Adapter[], given: PluginInfo, carrier: Carrier, out: string): void {
  const info = { ...given, name: slug(given.name) || "hooks", description: given.description ?? `The ${given.name} hooks` };
  const inPlugin = (each: SourceHook): SourceHook => {
    const variable = variableFor(adapterOf(each.hook.protocol).facts, "pluginRoot") ?? "PLUGIN_ROOT";
    const carried = carrier.carry(each, `"\${${variable}}"`);
    return { ...carried, hook: withPluginRoot(carried.hook, OWN_PLUGIN, info.name) };
  };
  const rows = batch.hooks.map((hook) => plan.addRow(hook));
  for (const target of targets) {
    const { id: host, label, trust, process } = target.facts;
    const draft = draftOf({});
    const hooks = batch.hooksFor(target).map((each) => each && inPlugin(each));
    const { planned } = plan.install(target, { owner: info.name, site: "plugin", hooks, sources: plan.draft.read }, rows, draft);
    const texts = [
      ...draft.edits().flatMap(({ path, text }) => (text === undefined || path.endsWith("owners.json") ? [] : [[path, { text }]])),
      ...Object.entries(target.plugin.files(info)).map(([path, value]) => [path, { text: formatJson(value) }]),
    ];
    const path = posix.join(out, host);
    plan.folders.push({ path, files: planned.length > 0 ? { ...carrier.copies(), ...Object.fromEntries(texts) } : {} });
    if (planned.length === 0) continue;
    const commands = target.plugin.install(info, shellWord(/^[./]/.test(path) ? path : `./${path}`));
    plan.steps.push({ host, title: `Install on ${label}${trust?.byPosition ? ", then trust its hooks under /hooks" : ""}`, commands });
    if (!variableFor(target.facts, "pluginRoot") && !process.folder?.plugin && !target.modules) {
      const message = `${label} does not document where plugins go, or tell them where they are. This one works only in the folder that its install command names`;
      plan.findings.push({ code: "unverified", severity: "warning", host, message, help: "Check that the host loads it from there." });
    }
  }
}
