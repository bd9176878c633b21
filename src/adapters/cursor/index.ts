import * as z from "zod/mini";
import type { Document } from "../../formats/document.ts";
import { parseJson } from "../../formats/json.ts";
import { asFields, asText, isFields, omit } from "../../formats/values.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert } from "../../ir/finding.ts";
import type { HostHook } from "../../ir/hook.ts";
import type { SourceFile } from "../../ir/source.ts";
import type { Adapter, FoundHandler, ParsedFile } from "../adapter.ts";
import { eventFact } from "../facts.ts";
import { powerShellReply } from "../shared/fallback.ts";
import { fileDropped } from "../shared/faults.ts";
import { matches } from "../shared/filters.ts";
import { editLists, flatLists } from "../shared/hook-lists.ts";
import { type Dialect, mapEntry, readHookMap, unknownEvent } from "../shared/hook-map.ts";
import { patternMatcher, searchingMatcher } from "../shared/matchers.ts";
import { copyCommand, withPlugin } from "../shared/plugins.ts";
import { repairHookMap, withVersion } from "../shared/repairs.ts";
import { commentFaults, withoutCommentMarks } from "./comments.ts";
import { facts } from "./facts.ts";
import { protocol } from "./protocol.ts";

const MANIFEST = ".cursor-plugin/plugin.json";

const common = {
  timeout: z.optional(z.number().check(z.positive())),
  failClosed: z.optional(z.boolean()),
  loop_limit: z.nullish(z.number().check(z.positive())),
};
const handlers = {
  command: z.object({ ...common, command: z.string() }),
  prompt: z.object({ ...common, prompt: z.string() }),
};

/**
 * The filter that an event for some tools stands for. On the shell's events, the matcher is tested
 * against the command.
 */
function impliedFilter(key: string, text = ""): Pick<HostHook, "matcher" | "condition"> {
  const given = text === "" || text === "*" ? undefined : patternMatcher(text);
  if (key.includes("MCP"))
    return {
      matcher: {
        text,
        pattern: `^MCP:${given ? `.*(?:${text.replace(/(?<![[\\])\^(MCP:)?|(?<![\w^])MCP:/g, "(?<=^MCP:)")})` : ""}`,
      },
    };
  const tool = { beforeReadFile: "Read", afterFileEdit: "Write" }[key];
  if (tool) return { matcher: { text, names: matches(given, [tool]) ? [tool] : [] } };
  if (!key.includes("Shell")) return {};
  const isValid = !given || "pattern" in given;
  return {
    matcher: { text, names: isValid ? ["Shell"] : [] },
    condition: given && isValid ? { tool: "Shell", rule: text } : undefined,
  };
}

const dialect: Dialect = {
  facts,
  handlers,
  typeIsOptional: true,
  shape: () => "flat",
  voidsFile: () => true,
  readMatcher: (text) => ({ matcher: patternMatcher(text) }),
  readHandler(raw, fact, { matcher }) {
    const { type, command, timeout, failClosed, loop_limit } = raw as z.infer<
      typeof handlers.command
    > & { type?: string };
    const field = type === "prompt" ? "prompt" : "command";
    const subject = fact?.subject;
    const filter = impliedFilter(fact?.key ?? "", matcher);
    const isBroken =
      filter.matcher &&
      "pattern" in filter.matcher &&
      "names" in patternMatcher(filter.matcher.pattern);
    return {
      ...(isBroken ? { matcher: { text: matcher ?? "", names: [] } } : filter),
      action:
        field === "prompt"
          ? { type: "prompt", prompt: asText(raw.prompt) ?? "" }
          : { type: "command", command },
      timeout,
      failClosed: failClosed || undefined,
      rounds: loop_limit,
      findings: [
        ...(subject && matcher && matcher !== "*" && !matches(patternMatcher(matcher), [subject])
          ? [inert("dead-matcher", `On ${fact?.key} a matcher must fit "${subject}"`, "Remove it.")]
          : []),
        ...(fact?.skips?.includes(field)
          ? [
              inert(
                "handler-missing",
                `On Cursor a prompt handler on ${fact.key} has no effect`,
                "Use a command.",
              ),
            ]
          : []),
      ],
      extras: { handler: omit(raw, ["type", field, "timeout", "failClosed", "loop_limit"]) },
    };
  },
};

const refuses: NonNullable<Adapter["refuses"]> = (action) =>
  action.type === "command" && action.command.includes("://")
    ? 'cursor-agent does not accept "://" in a command'
    : undefined;

/** What costs the whole file, outside its handlers. */
function fileFaults({ value, at }: Document): Finding[] {
  const { version, hooks } = asFields(value);
  const unknown = Object.entries(asFields(hooks)).filter(
    ([key, list]) => Array.isArray(list) && !eventFact(facts, key),
  );
  const faults: Finding[] = [];
  if (version === undefined && isFields(value))
    faults.push(fileDropped('Cursor needs a "version"', 'Add "version": 1.', at([], "key")));
  if (typeof (version ?? 1) !== "number")
    faults.push(
      fileDropped('"version" must be a number', "Write 1, without quotes.", at(["version"], "key")),
    );
  for (const [key] of unknown)
    faults.push(
      fileDropped(
        `Cursor has no event "${key}"`,
        unknownEvent(facts, key).help,
        at(["hooks", key], "key"),
      ),
    );
  return faults;
}

/** With `isCut`, an address has been reported already, as the start of a comment. */
function handlerFaults(
  { hook, path, entry: { matcher = "*" } }: FoundHandler,
  { at }: Document,
  isCut: boolean,
): Finding[] {
  const refusal = !isCut && refuses(hook.action);
  const faults = refusal
    ? [fileDropped(refusal, "Move the address into a script.", at([...path, "command"], "key"))]
    : [];
  if (matcher === "*" || "pattern" in patternMatcher(matcher)) return faults;
  const message = "This matcher is not a valid regular expression";
  return [
    ...faults,
    fileDropped(message, "Mend it. A wildcard is .* and not *.", at([...path, "matcher"], "key")),
  ];
}

function read(file: SourceFile): ParsedFile {
  const document = parseJson(file);
  const { handlers, faults } = readHookMap(document, ["hooks"], dialect);
  if (file.path.startsWith("~/.cursor/hooks.json"))
    for (const { hook } of handlers) hook.cwd = facts.process.folder?.user;
  const cuts = commentFaults(file);
  const ofHandlers = handlers.flatMap((found) => handlerFaults(found, document, cuts.length > 0));
  return { handlers, faults: [...faults, ...fileFaults(document), ...ofHandlers, ...cuts] };
}

export const cursor: Adapter<"cursor"> = {
  facts,
  protocol,
  paths: /(^|\/)\.cursor(-plugin)?\//,
  read: (file, project) => withPlugin(read(file), file.path, project, facts, [MANIFEST]),
  readMatcher: (text, fact) => ({
    matcher: text ? patternMatcher(text) : undefined,
    ...impliedFilter(fact?.key ?? "", text),
  }),
  // What a matcher is tested against on the MCP events is not documented.
  formatMatcher: (selection, fact) =>
    fact.serves === "mcp"
      ? { exact: !selection || selection.mcp.includes("*") }
      : searchingMatcher(selection, facts),
  entryFor(hook, carries) {
    const { action, timeout, failClosed, rounds } = hook;
    const isBridge = carries !== undefined;
    // With failClosed, no output would block, and "allow" may one day grant. The bridge applies
    // each hook's own cap on rounds.
    const limit = isBridge && /^(stop|subagentStop)$/.test(hook.on) ? null : rounds;
    return mapEntry(hook, {
      ...action,
      type: action.type === "command" ? undefined : action.type,
      timeout,
      failClosed: (!isBridge && failClosed) || undefined,
      loop_limit: limit,
    });
  },
  refuses,
  // Cursor adds the payload to the command's text, where only one command of a list would get it. So
  // an entry is one simple command, and can have no fallback. Without Node it would let calls pass,
  // and failClosed needs an "allow" for each. A second entry checks: to sh its first line is a
  // comment, which for PowerShell ends at the carriage return.
  bridgeCommands: ({ start, guards, fallback, message, words }) => [
    start(fallback),
    ...(guards
      ? [
          `#\r& { if (!(Get-Command node -ea Ignore)) { ${powerShellReply(fallback)} }; exit 0 }\nsh -c 'command -v node >/dev/null || { echo ${message} >&2; exit 2; }' ${words.join(" ")}`,
        ]
      : []),
  ],
  overlooks(path, { linkOn }) {
    const link = linkOn?.(path);
    return link
      ? {
          message: `Cursor refuses hooks whose path holds a link, as ${link} is`,
          help: "Put a real file in its place.",
        }
      : undefined;
  },
  edit: (file, change) => editLists(file, change, { ...flatLists, respell: withoutCommentMarks }),
  skipsFile: (entries) => entries.every(({ matcher }) => matcher === undefined),
  borrowedHooks: (handlers) =>
    handlers.map(({ hook: { name, action, timeout, on }, entry: { matcher: text = "" } }) => {
      const key =
        on === "UserPromptSubmit"
          ? "beforeSubmitPrompt"
          : on.replace(/^./, (first) => first.toLowerCase());
      const hasMatcher = text !== "" && text !== "*" && eventFact(facts, key)?.matcher;
      const matcher = hasMatcher
        ? patternMatcher(text.replaceAll("Bash", "Shell").replaceAll("Edit", "Write"))
        : undefined;
      return {
        name,
        protocol: facts.id,
        on: key,
        matcher,
        action: { ...action, args: undefined },
        timeout,
        rounds: null,
      };
    }),
  blank: () => '{\n  "version": 1\n}\n',
  normalize: (value, repairs) => withVersion(repairHookMap(value, dialect, repairs), repairs),
  plugin: {
    hooks: "hooks/hooks.json",
    manifests: [MANIFEST],
    files: ({ name, version, description }) => ({ [MANIFEST]: { name, version, description } }),
    install: ({ name }, folder) => [copyCommand(folder, `~/.cursor/plugins/local/${name}`)],
  },
};
