import { posix } from "node:path";
import type * as z from "zod/mini";
import { adapters, hostIds } from "../../adapters/index.ts";
import type { Document } from "../../formats/document.ts";
import { limits, refuseConflict, tooMany } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { describeIssue } from "../../formats/schema-issues.ts";
import { asFields, asList, tryParseJson, valueAt } from "../../formats/values.ts";
import { suggest } from "../../formats/words.ts";
import { parseYaml } from "../../formats/yaml.ts";
import type { JsonPath } from "../../ir/json.ts";
import { type Manifest, manifestSchema, toolNames } from "../../ir/manifest.ts";
import { InputError, type SourceFile } from "../../ir/source.ts";

export const manifestNames = ["hookport.yaml", "hookport.yml", "hookport.json"];

export interface ManifestFile {
  file: SourceFile;
  manifest: Manifest;
  at: Document["at"];
}

/**
 * By its name, or else by its shape: no host's file has `targets` at the top beside a list of
 * hooks.
 */
export function isManifest(file: SourceFile): boolean {
  const { path, text } = file;
  // A host that loads a whole folder takes any name there, hookport.json too.
  if (
    adapters.some(({ facts }) =>
      Object.keys(facts.folders ?? {}).some((folder) => path.includes(`${folder}/`)),
    )
  )
    return false;
  if (manifestNames.includes(posix.basename(path))) return true;
  const isYaml = /\.ya?ml$/.test(path) || (!posix.extname(path) && !/^\s*[{/]/.test(text));
  if (isYaml) return /^\W?targets\W?\s*:/m.test(text);
  const { targets, hooks } = asFields(
    text.includes('"targets"') ? tryParseJson(text.trim()) : undefined,
  );
  return targets !== undefined && Array.isArray(hooks);
}

/** The keys that may stand at a path. */
function keysAt(schema: z.core.$ZodType, path: JsonPath): string[] {
  const def = schema._zod.def as {
    innerType?: z.core.$ZodType;
    element?: z.core.$ZodType;
    valueType?: z.core.$ZodType;
    shape?: Record<string, z.core.$ZodType>;
  };
  if (def.innerType) return keysAt(def.innerType, path);
  const inner = def.element ?? def.valueType ?? def.shape?.[path[0] ?? ""];
  return path.length > 0 && inner
    ? keysAt(inner, path.slice(1))
    : def.shape
      ? Object.keys(def.shape)
      : path.length === 0 && def.valueType
        ? [...hostIds]
        : [];
}

/** What people who know the hosts' own files are likely to write. */
const synonyms: Record<string, string> = {
  command: "run",
  event: "on",
  async: "background",
  hosts: "targets",
};

function errorFor(
  issue: z.core.$ZodIssue,
  schema: z.core.$ZodType,
  { value, at }: Document,
): InputError {
  const path = issue.path as JsonPath;
  const didYouMean = (given: string, known: readonly string[]): string => {
    const meant =
      suggest(given, known) ??
      known.find(
        (name) =>
          name === synonyms[given] ||
          name === `${given}s` ||
          (given.length > 2 && name.startsWith(given)),
      );
    return meant ? `Did you mean "${meant}"?` : `Use one of ${known.join(", ")}.`;
  };
  if (issue.code === "unrecognized_keys" || issue.code === "invalid_key") {
    const [parent, key = ""] =
      issue.code === "invalid_key"
        ? [path.slice(0, -1), String(path.at(-1))]
        : [path, issue.keys[0]];
    return new InputError(
      `There is no key "${key}" here`,
      didYouMean(key, keysAt(schema, parent)),
      at([...parent, key], "key"),
    );
  }
  const given = valueAt(value, path);
  const choices =
    path.at(-2) === "tools"
      ? [...toolNames, "mcp:SERVER/TOOL"]
      : issue.code === "invalid_value" && issue.values.length > 1
        ? issue.values.map(String)
        : undefined;
  if (choices && typeof given === "string")
    return new InputError(`"${given}" is not known here`, didYouMean(given, choices), at(path));
  const help =
    path[0] === "version" && Number(given) > 1
      ? "A newer hookport wrote this. Upgrade hookport."
      : issue.code === "invalid_type" && issue.expected === "array" && typeof given === "string"
        ? `Write [${given}].`
        : "The reference is docs/manifest.md in the hookport package.";
  return new InputError(describeIssue(issue, value).message, help, at(path));
}

export function readManifest(file: SourceFile): ManifestFile {
  if (file.text.length > limits.bytes)
    throw new InputError(`${file.path} is larger than 16 MB`, "Check that this is the right file.");
  refuseConflict(file);
  const document = file.path.endsWith(".json") ? parseJson(file) : parseYaml(file);
  const { value, at, quirks } = document;
  const twice = quirks.find(({ kind }) => kind === "duplicate key");
  if (twice)
    throw new InputError(
      `The key "${twice.path?.at(-1)}" stands twice`,
      "Merge the two.",
      twice.source,
    );
  if (value === null)
    throw new InputError("The file is empty", "hookport init writes one from your hooks.", at([]));
  if (asList(asFields(value).hooks).length > limits.hooks) throw tooMany(file);
  const schema = manifestSchema(hostIds);
  const { data: manifest, error } = schema.safeParse(value);
  if (manifest) return { file, manifest, at };
  // A misspelt key is also a missing one, and the spelling is the cause.
  throw errorFor(
    error.issues.find(({ code }) => code === "unrecognized_keys") ??
      (error.issues[0] as z.core.$ZodIssue),
    schema,
    document,
  );
}
