import { posix } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../../formats/json.ts";
import { asFields, asList, asText, isFields } from "../../formats/values.ts";
import { slug } from "../../formats/words.ts";
import { inert, unportable } from "../../ir/finding.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import type { Position, Project, SourceFile } from "../../ir/source.ts";
import { storedHookSchema } from "../../ir/stored-hook.ts";
import type { Adapter, FoundHandler, ParsedFile } from "../adapter.ts";
import { fromStored } from "../shared/host-hook.ts";
import { wholeMatcher } from "../shared/matchers.ts";
import { copyCommand } from "../shared/plugins.ts";
import { facts } from "./facts.ts";
import {
  editGenerated,
  entryFor,
  inlineData,
  isGenerated,
  readGenerated,
  standalone,
} from "./module.ts";
import { protocol } from "./protocol.ts";
import { compile } from "./reading/compile.ts";
import { Graph } from "./reading/graph.ts";
import { readPlugin, unreadModule } from "./reading/plugin.ts";

const isAutoLoaded = (path: string): boolean =>
  /(^|\/)(\.opencode|\.config\/opencode)\/plugins?\/[^/]+\.[jt]s$/.test(path);

/** Stands for a plugin that a config lists and that cannot be read. */
function unreadPlugin(specifier: string, source: Position, path: JsonPath): FoundHandler {
  const finding = specifier.startsWith(".")
    ? inert(
        "module-import",
        `There is no plugin at ${specifier}`,
        "Mend the path, which starts from this file.",
      )
    : unportable(
        "module-unresolved",
        `The plugin ${specifier} is not a file of this project`,
        "Name its module as a FILE to convert it.",
      );
  return { ...unreadModule(slug(specifier) || "plugin", specifier, finding), source, path };
}

/** The plugins that a config lists. One that is also in a plugin folder loads once. */
function readConfig(file: SourceFile, project: Project): FoundHandler[] {
  const document = parseJson(file);
  const readItem = (item: unknown, path: JsonPath): FoundHandler[] => {
    const [given, options] = [item].flat();
    const specifier = asText(given)?.replace(/^file:(\/\/)?(?=\.)/, "") ?? "";
    const module = specifier.startsWith(".") && new Graph(project).find(file.path, specifier);
    if (!module) return [unreadPlugin(specifier, document.at(path), path)];
    return isAutoLoaded(module.path)
      ? []
      : readPlugin(module, project, isFields(options) ? options : undefined);
  };
  return ["plugin", "plugins"].flatMap((key) =>
    asList(asFields(document.value)[key]).flatMap((item, index) => readItem(item, [key, index])),
  );
}

/** A plugin in a plugin folder gets its options from the config that lists it too. */
function optionsFor({ path }: SourceFile, project: Project): Fields | undefined {
  const configs = facts.files[path.startsWith("~/") ? "user" : "project"]?.slice(1) ?? [];
  const lists = configs.flatMap((config) => {
    const text = project(config);
    const { plugin, plugins } = text?.trim()
      ? asFields(parseJson({ path: config, text }).value)
      : {};
    return [...asList(plugin), ...asList(plugins)]
      .map(asList)
      .filter(
        ([given]) =>
          posix.join(posix.dirname(config), String(given).replace(/^file:(\/\/)?/, "")) === path,
      );
  });
  return lists.map(([, options]) => options).find(isFields);
}

function readStandalone(file: SourceFile, data: unknown): FoundHandler[] {
  const entries =
    z.array(z.object({ data: z.object({ hooks: z.array(storedHookSchema()) }) })).safeParse(data)
      .data ?? [];
  const hooks = new Map(
    entries
      .flatMap((entry) => entry.data.hooks)
      .map(fromStored)
      .map((hook) => [JSON.stringify(hook), hook]),
  );
  return [...hooks.values()].map((hook) => ({
    hook,
    entry: { on: hook.on, handler: { ...hook.action } },
    source: { file: file.path, line: 5, column: 1 },
    path: [],
  }));
}

function read(file: SourceFile, project: Project): ParsedFile {
  if (/\.jsonc?$/.test(file.path)) return { handlers: readConfig(file, project), faults: [] };
  const inline = isGenerated(file) ? inlineData(file) : undefined;
  if (isGenerated(file) && !inline) return readGenerated(file);
  return {
    handlers: inline
      ? readStandalone(file, inline)
      : readPlugin(file, project, optionsFor(file, project)),
    faults: [],
    edited: true,
  };
}

/**
 * A module by its ending, since "type" in package.json would change how the plugin's own scripts
 * are read.
 */
const MAIN = "hookport.mjs";

export const opencode: Adapter<"opencode"> = {
  facts,
  protocol,
  paths: /(^|\/)(\.opencode\/|opencode\.jsonc?$)|\.[cm]?[jt]s$/,
  read,
  readMatcher: (text) => (text ? { matcher: wholeMatcher(text) } : {}),
  // The bridge runs in the host's process, so a call that no hook selects costs nothing.
  formatMatcher: (selection) => ({ exact: !selection }),
  entryFor,
  edit: (_, { handlers, remove, add, destination }) =>
    editGenerated(
      [
        ...handlers.flatMap((each) =>
          remove.includes(each) || !each.entry.handler.data ? [] : each.entry,
        ),
        ...add,
      ],
      destination,
    ),
  blank: () => "",
  modules: { standalone, compile },
  plugin: {
    hooks: MAIN,
    manifests: [],
    files: ({ name, version = "0.0.0", description, author }) => ({
      "package.json": { name, version, description, author, main: MAIN, exports: `./${MAIN}` },
    }),
    // The two release lines have different commands for packages, but both load this.
    install: ({ name }, folder) => [
      // OpenCode reads many of the folders beside this one, such as agents and skills.
      copyCommand(folder, `~/.config/opencode/hookport/${name}`),
      `node -e "d=os.homedir()+'/.config/opencode/plugins'; fs.mkdirSync(d, {recursive:true}); fs.writeFileSync(d+'/${name}.js', 'export { default } from '+JSON.stringify('../hookport/${name}/${MAIN}'))"`,
    ],
  },
};
