import { parseJson } from "../../formats/json.ts";
import { isInside } from "../../formats/paths.ts";
import { asFields, asList, tryParseJson } from "../../formats/values.ts";
import type { HostHook } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Adapter, ParsedFile } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { fileDropped } from "../shared/faults.ts";
import { editLists, flatLists } from "../shared/hook-lists.ts";
import { readHookMap } from "../shared/hook-map.ts";
import { escapeRegex, mcpPattern } from "../shared/matchers.ts";
import { withPlugin } from "../shared/plugins.ts";
import { repairHookMap, withVersion } from "../shared/repairs.ts";
import { facts } from "./facts.ts";
import { dialect, entryFor, systemFields } from "./handlers.ts";
import { protocol } from "./protocol.ts";

const manifests = [
  ".github/plugin/plugin.json",
  ".plugin/plugin.json",
  "plugin.json",
  ".claude-plugin/plugin.json",
];

const isSettings = (path: string): boolean =>
  /(^|\/)settings\.[^/]*$/.test(path) && !/(^|\/)hooks\/[^/]*$/.test(path);

function read(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  const { handlers, faults } = readHookMap(document, ["hooks"], dialect);
  const { version, disableAllHooks } = asFields(document.value);
  if (version === undefined && handlers.length > 0 && !isSettings(file.path)) {
    faults.push({
      message: 'The documentation asks for a "version", though the CLI loads the file without',
      help: 'Add "version": 1.',
      source: document.at([]),
      code: "invalid-entry",
      severity: "warning",
    });
  }
  if ((version ?? 1) !== 1)
    faults.push(fileDropped('"version" must be 1', "Set it to 1.", document.at(["version"])));
  // The switch is for its own file alone.
  if (disableAllHooks === true) for (const { hook } of handlers) hook.disabled = true;
  const switchedOff =
    disableAllHooks === true && Object.values(facts.files).some(([first]) => first === file.path);
  return {
    handlers,
    faults,
    switchedOff: switchedOff ? document.at(["disableAllHooks"], "key") : undefined,
  };
}

export const copilotCli: Adapter<"copilot-cli"> = {
  facts,
  protocol,
  isLenient: true,
  paths: /(^|\/)(\.github\/(hooks|copilot)|\.copilot)\//,
  read: (file, project) => withPlugin(read(file), file.path, project, facts, manifests),
  readMatcher: (text, fact) => (text ? dialect.readMatcher(text, fact) : {}),
  formatMatcher(selection, fact) {
    // A permission request has other names for the tools.
    if (!selection || fact.event === "permission") return { exact: !selection };
    const globs = selection.mcp.map((glob) => mcpPattern(glob === "*" ? "*_*" : glob, facts));
    return {
      text: [...selection.names.map(escapeRegex), ...globs].join("|"),
      exact: globs.length === 0,
    };
  },
  entryFor,
  systemFields,
  overlooks: (path, { pathInRepository }) =>
    pathInRepository
      ? {
          message: `Copilot CLI reads ${path} only at the root of a repository, not in ${pathInRepository}`,
          help: "Keep the hooks for Copilot CLI at that root, and run hookport there.",
        }
      : undefined,
  edit: (file, change) => editLists(file, change, flatLists),
  borrowedHooks(handlers) {
    const hooks = handlers.map(
      ({ hook: { name, action, timeout, on }, entry: { matcher: text } }): HostHook => {
        const fact = eventFact(facts, on);
        const { matcher, finding } =
          text !== undefined && fact?.matcher ? dialect.readMatcher(text, fact) : {};
        return {
          name,
          protocol: facts.id,
          on,
          matcher,
          action: action.type === "command" ? { ...action, args: undefined } : action,
          timeout,
          findings: finding && [finding],
        };
      },
    );
    // In that file, one entry that it does not accept costs them all.
    return hooks.some(
      ({ on, findings, action }) => eventFact(facts, on) && (findings || action.type !== "command"),
    )
      ? []
      : hooks;
  },
  isTrusted: ({ source }, { root, read }) =>
    source.file.startsWith("~/") ||
    asList(
      asFields(tryParseJson(read("~/.copilot/config.json").replace(/^\s*\/\/.*/gm, "")))
        .trustedFolders,
    ).some((folder) => isInside(String(folder), root)),
  blank: (path) => (isSettings(path) ? "{}\n" : '{\n  "version": 1\n}\n'),
  normalize(value, repairs, path) {
    const repaired = repairHookMap(value, dialect, repairs);
    return isSettings(path) ? repaired : withVersion(repaired, repairs);
  },
  plugin: {
    hooks: "hooks/hooks.json",
    manifests: manifests.slice(0, 2),
    files: ({ name, version, description, author }) => ({
      ".github/plugin/plugin.json": { name, version, description },
      ".github/plugin/marketplace.json": {
        name,
        owner: { name: author ?? name },
        plugins: [{ name, source: "./", description }],
      },
    }),
    // A direct install is stored under its folder's name, which every converted plugin shares.
    // `./name` would be taken for a GitHub repository.
    install: ({ name }, folder) => [
      `copilot plugin marketplace add ${folder}${folder.split("/").length === 2 ? "/." : ""}`,
      `copilot plugin install ${name}@${name}`,
    ],
    update: ({ name }) => [`copilot plugin update ${name}@${name}`],
  },
};
