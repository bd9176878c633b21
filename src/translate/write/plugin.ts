// Writes one self-contained plugin for each host.

import type { Adapter, PluginInfo } from "../../adapters/adapter.ts";
import { variableFor } from "../../adapters/facts.ts";
import { typedWord } from "../../bridge/platform.ts";
import { asFields, formatJson, tryParseJson } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import { warning } from "../../ir/finding.ts";
import type { Fields } from "../../ir/json.ts";
import type { Folder, Project } from "../../ir/source.ts";
import type { PlacedInstallation } from "../place/placement.ts";
import { isWritten } from "../place/placement.ts";
import type { PluginContent } from "../read/plugin.ts";
import { ProjectReader } from "../read/project.ts";
import { PACKAGE } from "../read/scripts/module-type.ts";
import { PendingFiles } from "./pending-files.ts";
import { writeEntries } from "./write.ts";

/** Something that the user has to run next. */
export interface Step {
  host?: string;
  title: string;
  commands: string[];
}

/** A file that the host needs, on top of the plugin's own package.json where it is that. */
function hostFile(
  path: string,
  fields: Fields,
  copies: Folder["files"],
  read: Project,
): { text: string } {
  const own = path === PACKAGE ? copies[path] : undefined;
  const text = own && ("text" in own ? own.text : read(own.copyOf));
  return { text: formatJson({ ...asFields(tryParseJson(text?.trim() ?? "")), ...fields }) };
}

function stepsFor(
  { facts: { id: host, label }, plugin }: Adapter,
  info: PluginInfo,
  path: string,
): Step[] {
  const folder = typedWord(/^([./]|[A-Za-z]:\/)/.test(path) ? path : `./${path}`);
  const title = `Install on ${label}${plugin.afterInstall ? `, then ${plugin.afterInstall}` : ""}`;
  const update = plugin.update && {
    host,
    title: `Or, if it is installed, update it on ${label}`,
    commands: plugin.update(info, folder),
  };
  return [{ host, title, commands: plugin.install(info, folder) }, ...(update ? [update] : [])];
}

function unknownPlace({ facts, modules }: Adapter): Finding[] {
  if (modules || variableFor(facts, "pluginRoot") || facts.process.folder?.plugin) return [];
  const message = `${facts.label} does not document where plugins go, or tell them where they are. This one works only in the folder that its install command names`;
  return [
    {
      ...warning("unverified", message, "Check that the host loads it from there."),
      host: facts.id,
    },
  ];
}

/** A plugin with no entries is an empty folder, which removes an earlier one. */
export function writePlugin(
  installation: PlacedInstallation,
  { info, copies }: PluginContent,
  path: string,
  read: Project,
): { folder: Folder; steps: Step[]; findings: Finding[] } {
  const { target } = installation;
  if (!installation.placed.some(isWritten))
    return { folder: { path, files: {} }, steps: [], findings: [] };
  const pending = new PendingFiles(new ProjectReader());
  const findings = writeEntries(installation, pending);
  const entries = pending.edits(read);
  const files = {
    ...copies,
    ...Object.fromEntries(entries.map((edit) => [edit.path, { text: edit.text ?? "" }])),
    ...Object.fromEntries(
      Object.entries(target.plugin.files(info)).map(([name, fields]) => [
        name,
        hostFile(name, fields, copies, read),
      ]),
    ),
  };
  return {
    folder: { path, files },
    steps: stepsFor(target, info, path),
    findings: [...findings, ...unknownPlace(target)],
  };
}
