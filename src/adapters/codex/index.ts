import type { Document } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { parseToml } from "../../formats/toml.ts";
import { asFields, isFields, omit } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import type { JsonPath } from "../../ir/json.ts";
import { InputError, type SourceFile } from "../../ir/source.ts";
import type { Adapter, ParsedFile } from "../adapter.ts";
import { fileDropped } from "../shared/faults.ts";
import { editHookMap } from "../shared/hook-lists.ts";
import { readHookMap } from "../shared/hook-map.ts";
import { searchingMatcher } from "../shared/matchers.ts";
import { isPluginManifest, withPlugin } from "../shared/plugins.ts";
import { repairHookMap } from "../shared/repairs.ts";
import { facts } from "./facts.ts";
import { dialect, entryFor, systemFields } from "./handlers.ts";
import { protocol } from "./protocol.ts";
import { isTrusted } from "./trust.ts";

function readToml(file: SourceFile): ParsedFile {
  const document = parseToml(file);
  const features = asFields(asFields(document.value).features);
  const key = ["hooks", "codex_hooks"].find((name) => name in features);
  return {
    ...readHookMap(document, ["hooks"], dialect),
    switchedOff: key && !features[key] ? document.at(["features", key]) : undefined,
  };
}

function readManifest(document: Document): ParsedFile {
  const { hooks } = asFields(document.value);
  if (hooks !== undefined && !isFields(hooks)) {
    throw new InputError(
      "This manifest keeps its hooks in another file",
      "Name that file instead.",
      document.at(["hooks"]),
    );
  }
  return readHookMap(document, isFields(hooks?.hooks) ? ["hooks", "hooks"] : ["hooks"], dialect);
}

function readHooksFile(file: SourceFile, document: Document): ParsedFile {
  const { handlers, faults } = readHookMap(document, ["hooks"], dialect);
  const top = asFields(document.value);
  const voids = (path: JsonPath, message: string, help: string): Finding =>
    fileDropped(message, help, document.at(path, "key"));
  for (const key of Object.keys(omit(top, ["description", "hooks"]) ?? {})) {
    faults.push(
      voids(
        [key],
        `Codex does not accept the top-level key "${key}"`,
        'Remove it: only "description" and "hooks" may stand here.',
      ),
    );
  }
  if (typeof (top.description ?? "") !== "string")
    faults.push(voids(["description"], '"description" must be a string', "Mend or remove it."));
  // JSON.parse reads 5.0 as 5, but Codex does not.
  const lines = /"timeout"\s*:\s*\d+[.eE]/.test(file.text)
    ? file.text.replace(/^\uFEFF/, "").split("\n")
    : [];
  for (const { path } of lines.length > 0 ? handlers : []) {
    const { line, column } = document.at([...path, "timeout"]);
    if (!/^\d+[.eE]/.test(lines[line - 1]?.slice(column - 1) ?? "")) continue;
    faults.push(
      voids(
        [...path, "timeout"],
        '"timeout" must be a whole number',
        "Write it without a point or an exponent.",
      ),
    );
  }
  return { handlers, faults };
}

function read(file: SourceFile): ParsedFile {
  if (file.path.endsWith(".toml")) return readToml(file);
  return isPluginManifest(file.path)
    ? readManifest(parseJson(file))
    : readHooksFile(file, parseJson(file));
}

const manifests = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

export const codex: Adapter<"codex"> = {
  facts,
  protocol,
  paths: /(^|\/)\.codex(-plugin)?\/|\.toml$/,
  read: (file, project) => withPlugin(read(file), file.path, project, facts, manifests),
  readMatcher: (text, fact) => (text ? dialect.readMatcher(text, fact) : {}),
  formatMatcher: (selection) => searchingMatcher(selection, facts, true),
  entryFor,
  systemFields,
  edit: editHookMap,
  // Trust is stored by position, so a handler that moves loses it.
  trustedPart: ({ entry, path }) => [entry, path],
  isTrusted,
  normalize: (value, repairs) => repairHookMap(value, dialect, repairs),
  plugin: {
    hooks: "hooks/hooks.json",
    manifests: manifests.slice(0, 1),
    loadsUsualFile: ({ hooks }) => hooks === undefined,
    afterInstall: "trust its hooks under /hooks",
    files: ({ name, version, description }) => ({
      ".codex-plugin/plugin.json": { name, version, description },
      ".agents/plugins/marketplace.json": {
        name,
        plugins: [{ name, source: { source: "local", path: "./" } }],
      },
    }),
    install: ({ name }, folder) => [
      `codex plugin marketplace add ${folder}`,
      `codex plugin add ${name}@${name}`,
    ],
  },
};
