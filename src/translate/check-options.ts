// The library may be called from plain JavaScript, so its arguments are checked.

import * as z from "zod/mini";
import { distinct } from "../formats/collections.ts";
import { isFields } from "../formats/values.ts";
import { suggest } from "../formats/words.ts";
import { InputError } from "../ir/source.ts";

const text = z.string();
const flag = z.boolean();
const file = z.object({ path: text, text });
const isFunction = (value: unknown): boolean => typeof value === "function";

/** Every option of any function, with the form that an error asks for. */
const forms = {
  sources: [z.array(file), "a list of {path, text}"],
  manifest: [file, "{path, text}"],
  hooks: [z.array(z.unknown()), "a list of hooks"],
  to: [z.union([z.array(text), z.literal("all")]), 'a list of hosts, such as ["codex"]'],
  targets: [z.array(text), "a list of hosts"],
  keep: [z.array(text), "a list of hosts"],
  from: [text, "a host"],
  scope: [z.enum(["project", "local", "user"]), '"project", "local" or "user"'],
  owner: [text.check(z.minLength(1)), "a name"],
  name: [text.check(z.minLength(1)), "a name"],
  header: [text, "a string"],
  directory: [text, "a path"],
  folder: [text, "a path"],
  out: [text, "a path"],
  plugin: [text, "a path"],
  project: [
    z.union([z.custom(isFunction), z.record(text, z.optional(text))]),
    "texts by path, or a function that reads one",
  ],
  list: [z.custom(isFunction), "a function that lists a folder"],
  disk: [z.object({ exists: z.custom(isFunction) }), "an object with exists()"],
  accept: [z.array(text), "a list of codes"],
  map: [z.record(text, text), "keys by event"],
  bridge: [flag, "true or false"],
  strict: [flag, "true or false"],
  force: [flag, "true or false"],
  os: [z.literal("windows"), '"windows"'],
  fix: [flag, "true or false"],
} satisfies Record<string, [z.ZodMiniType, string]>;

type Option = keyof typeof forms;

/** The functions whose `to` has another form. */
const otherTargets: Record<string, [z.ZodMiniType, string]> = {
  convertToText: [text, "one host"],
  generate: forms.targets,
};

const HELP = "The reference is docs/library.md in the hookport package.";

export function checkOptions(caller: string, options: unknown, needed: Option[]): void {
  if (!isFields(options)) throw new InputError(`${caller}() takes an object of options`, HELP);
  for (const key of distinct([...Object.keys(options), ...needed])) {
    if (!Object.hasOwn(forms, key)) {
      const meant = suggest(key, Object.keys(forms));
      throw new InputError(
        `${caller}() has no option "${key}"`,
        meant ? `Did you mean "${meant}"?` : HELP,
      );
    }
    const [schema, form] = (key === "to" && otherTargets[caller]) || forms[key as Option];
    if (options[key] === undefined && !needed.includes(key as Option)) continue;
    if (!schema.safeParse(options[key]).success)
      throw new InputError(`${caller}() needs "${key}" to be ${form}`, HELP);
  }
}
