// Converts the hooks of an existing plugin folder into a plugin for each target.

import { posix } from "node:path";
import type { Adapter } from "../adapters/adapter.ts";
import type { HostId } from "../adapters/index.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions, Settings } from "./options.ts";
import { settingsOf, targetsOf } from "./options.ts";
import { place } from "./place/place.ts";
import type { PluginContent } from "./read/plugin.ts";
import { otherPluginIn, pluginHost, readPluginFolder } from "./read/plugin.ts";
import { ProjectReader } from "./read/project.ts";
import { asEmptyTarget } from "./read/targets.ts";
import type { Report, Results } from "./report.ts";
import { reportOf } from "./report.ts";
import { writePlugin } from "./write/plugin.ts";

export interface ConvertPluginOptions extends PlanOptions {
  /** The plugin's folder, and the folder that gets a plugin for each target. */
  folder: string;
  out: string;
  from?: HostId;
  to: HostId[] | "all";
}

/** Plans a plugin for each target, in the folder that `folderFor` gives. */
export function emitPlugins(
  content: PluginContent,
  targets: Adapter[],
  folderFor: (target: Adapter) => string,
  project: ProjectReader,
  settings: Settings,
): Required<Omit<Results, "files">> {
  const { info, hooks } = content;
  const installations = targets.map((target) =>
    asEmptyTarget({
      owner: info.name,
      destination: "plugin",
      target,
      hooks,
      purpose: "install",
      bridge: true,
    }),
  );
  const placed = place(installations, settings);
  const plugins = placed.map((each) =>
    writePlugin(each, content, folderFor(each.target), project.read),
  );
  return {
    hooks,
    placed,
    findings: [content, ...plugins].flatMap(({ findings }) => findings),
    folders: plugins.map(({ folder }) => folder),
    steps: plugins.flatMap(({ steps }) => steps),
  };
}

export function convertPlugin(options: ConvertPluginOptions): Report {
  checkOptions("convertPlugin", options, ["folder", "out", "to"]);
  const { from, to, out } = options;
  const folder = posix.join(options.folder, ".").replace(/(?<=.)\/$/, "");
  const settings = settingsOf(options);
  const project = new ProjectReader(options, [], settings.eventKeys);
  const source = pluginHost(folder, from, project.read);
  const targets = targetsOf(to, [source.host.facts.id]);
  const content = readPluginFolder(source, { folder, out }, targets, project);
  // Another plugin may have been converted into the same place.
  const folderFor = (target: Adapter): string => {
    const usual = posix.join(out, target.facts.id);
    const apart = `${usual}-${content.info.name}`;
    return otherPluginIn(usual, target, content.info.name, project.read) ||
      project.disk.exists(apart)
      ? apart
      : usual;
  };
  return reportOf(emitPlugins(content, targets, folderFor, project, settings), settings);
}
