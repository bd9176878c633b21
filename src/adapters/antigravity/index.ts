import { posix } from "node:path";
import * as z from "zod/mini";
import type { Document } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { asFields, isFields, omit } from "../../formats/values.ts";
import { inert } from "../../ir/finding.ts";
import type { Fields, JsonPath } from "../../ir/json.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Adapter, ParsedFile, Repairs } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { fileDropped, syntaxFaults, unreadable } from "../shared/faults.ts";
import { editLists, groupOf } from "../shared/hook-lists.ts";
import { type Dialect, mapEntry, readEvents } from "../shared/hook-map.ts";
import { escapeRegex, needsBacktracking, wholeMatcher } from "../shared/matchers.ts";
import { withPlugin } from "../shared/plugins.ts";
import { repairEvents, strayEvents } from "../shared/repairs.ts";
import { facts } from "./facts.ts";
import { protocol } from "./protocol.ts";

const manifests = [".antigravity-plugin/plugin.json", "plugin.json"];
const timeout = z.optional(z.int().check(z.minimum(0)));
const handlers = {
  command: z.object({ command: z.string(), timeout }),
  prompt: z.object({ timeout }),
};

const dialect: Dialect = {
  facts,
  handlers,
  typeIsOptional: true,
  shape: (fact) => (fact ? (fact.matcher ? "groups" : "flat") : "either"),
  forgivesGroups: true,
  settings: ["enabled"],
  voidsFile: () => true,
  readMatcher: (text) => ({
    matcher: needsBacktracking(text) ? { text, names: [] } : wholeMatcher(text),
  }),
  readHandler: (raw) => ({
    action:
      raw.type === "prompt"
        ? { type: "prompt", prompt: String(raw.prompt ?? "") }
        : { type: "command", command: String(raw.command) },
    timeout: (raw.timeout as number | undefined) || undefined,
    findings:
      raw.type === "prompt"
        ? [inert("handler-missing", "Antigravity does not run prompt handlers", "Use a command.")]
        : [],
    extras: { handler: omit(raw, ["type", "command", "prompt", "timeout"]) },
  }),
};

const SHAPE = 'The shape is {"name": {"Event": […]}}.';

/** Each top-level key names a hook, and holds that hook's events. */
function readNamed(document: Document, name: string, events: unknown): ParsedFile {
  if (!isFields(events)) {
    const message = `Antigravity reads "${name}" as a hook's name, so it must hold an object of events`;
    const source = document.at([name], "key");
    return {
      handlers: [],
      faults: [
        Array.isArray(events)
          ? unreadable(message, SHAPE, source, true)
          : fileDropped(message, "Remove it.", source),
      ],
    };
  }
  const parsed = readEvents(document, events, [name], dialect);
  for (const { hook, entry } of parsed.handlers) {
    entry.under = name;
    if (name !== "hooks") hook.name = name;
    if (events.enabled === false) hook.disabled = true;
  }
  return parsed;
}

function read(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  const faults = syntaxFaults(document, facts, []);
  if (!isFields(document.value))
    faults.push(unreadable("The file must hold an object", SHAPE, document.at([], "key"), true));
  const named = Object.entries(asFields(document.value)).map(([name, events]) =>
    readNamed(document, name, events),
  );
  return {
    handlers: named.flatMap((each) => each.handlers),
    faults: [...faults, ...named.flatMap((each) => each.faults)],
  };
}

function normalize(value: unknown, repairs: Repairs): unknown {
  if (!isFields(value)) return value;
  const stray = strayEvents(value, dialect).filter((key) => Array.isArray(value[key]));
  const eventsOf = (name: string): [JsonPath, unknown][] =>
    Object.entries(asFields(value[name])).map(([key, list]) => [[name, key], list]);
  const named = Object.keys(omit(value, stray) ?? {}).map((name) => [
    name,
    isFields(value[name]) ? repairEvents(eventsOf(name), dialect, repairs) : value[name],
  ]);
  if (stray.length === 0) return Object.fromEntries(named);
  if ("hooks" in value)
    repairs.refuse(
      stray,
      "This event stands under no hook's name",
      "Move it under the name that it belongs to.",
    );
  for (const key of stray) repairs.note([key], `Moved "${key}" under the name "hooks"`);
  const hooks: Fields = repairEvents(
    stray.map((key) => [[key], value[key]]),
    dialect,
    repairs,
  );
  return { ...Object.fromEntries(named), hooks };
}

export const antigravity: Adapter<"antigravity"> = {
  facts,
  protocol,
  isLenient: true,
  paths: /(^|\/)([._]agents?|\.gemini\/config|\.antigravity-plugin)\/(?!.*\.md$)/,
  read(file, project) {
    const parsed = withPlugin(read(file), file.path, project, facts, manifests, "hooks.json");
    // Hooks run in their file's folder.
    const folder =
      posix.basename(file.path) === "hooks.json"
        ? posix.dirname(file.path)
        : facts.process.folder?.project;
    for (const { hook } of parsed.handlers) hook.cwd ??= folder;
    return parsed;
  },
  readMatcher: (text, fact) => (text ? dialect.readMatcher(text, fact) : {}),
  formatMatcher(selection) {
    if (!selection) return { text: "*", exact: true };
    const { names, mcp } = selection;
    const text = [
      ...names.map(escapeRegex),
      ...(mcp.length > 0 ? [facts.mcp.gateway, "mcp[_:].*"] : []),
    ].join("|");
    return { text, exact: mcp.length === 0 || mcp.includes("*") };
  },
  entryFor: (hook) => ({
    ...mapEntry(hook, { ...hook.action, timeout: hook.timeout && Math.ceil(hook.timeout) }),
    under: hook.name,
  }),
  // On Windows cmd runs the entry, and garbles quotes. Any failure refuses a call, so there a guard
  // refuses even in a checkout that does not have it. cmd knows no "~", which is needed only where a
  // link has moved the user's folder.
  bridgeCommands({ bridge, words, file, guards, fallback }) {
    const fromUserFolder = posix.relative(facts.process.folder?.user ?? "", bridge);
    const start = (bridge.startsWith("~/") ? [fromUserFolder, bridge] : [bridge])
      .map((path) => `node -r ${path} -e hookport ${words.join(" ")}`)
      .join(" || ");
    if (!guards) return [`${start} || exit 0`];
    const unlessGone = file ? ` || ! grep -qs ${words[2]} ${file}` : "";
    const refusal = fallback.stdout.replace(/[ {}]/g, "\\$&").replaceAll('"', "\\\\42");
    return [`${start}${unlessGone} || printf ${refusal}`];
  },
  edit: (file, change) =>
    editLists(file, change, {
      place: (entry) => [
        [entry.under ?? "hooks", entry.on],
        eventFact(facts, entry.on)?.matcher ? groupOf(entry) : entry.handler,
      ],
      itemOf: ({ path }) => path.slice(0, 3),
    }),
  normalize,
  plugin: {
    hooks: "hooks.json",
    manifests,
    // An older schema rejects every other key.
    files: ({ name, description }) => ({ "plugin.json": { name, description } }),
    install: (_, folder) => [`agy plugin install ${folder}`],
  },
};
