import { posix } from "node:path";
import * as z from "zod/mini";
import { asText, compact, omit } from "../../formats/values.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert, unportable } from "../../ir/finding.ts";
import type { Action, HostHook, Matcher } from "../../ir/hook.ts";
import type { Fields } from "../../ir/json.ts";
import type { Adapter } from "../adapter.ts";
import type { EventFact } from "../facts.ts";
import { type Dialect, mapEntry } from "../shared/hook-map.ts";
import { wholeMatcher } from "../shared/matchers.ts";
import { facts, isPascal, pascalNames } from "./facts.ts";

const text = z.optional(z.string());
const seconds = z.optional(z.number().check(z.positive()));
const texts = z.optional(z.record(z.string(), z.string()));
const common = { timeoutSec: seconds, timeout: seconds };

const handlers = {
  command: z
    .object({
      ...common,
      bash: text,
      command: text,
      powershell: text,
      exec: text,
      args: z.optional(z.array(z.string())),
      cwd: text,
      env: texts,
    })
    .check(
      z.refine(
        ({ bash, command, powershell, exec }) =>
          (bash ?? command ?? powershell ?? exec) !== undefined,
        'a handler with "bash" or "command"',
      ),
    ),
  http: z.object({
    ...common,
    url: z.string(),
    headers: texts,
    allowedEnvVars: z.optional(z.array(z.string())),
  }),
  prompt: z.object({ prompt: z.string() }),
};

const submitsPrompt: Finding = unportable(
  "handler-missing",
  "This handler submits its text as the user's prompt, which no other host's hooks can",
  "Print the text as context from a command instead.",
);

/**
 * In the PascalCase dialect a list takes either name of a tool, and a regex sees only the
 * Claude-style one.
 */
function inNativeNames(matcher: Matcher): Matcher {
  const natives = Object.keys(pascalNames);
  const { text } = matcher;
  if ("names" in matcher) {
    const nativeFor = (name: string): string[] =>
      natives.filter((native) => pascalNames[native] === name);
    return {
      text,
      names: matcher.names.flatMap((name) => (nativeFor(name).length > 0 ? nativeFor(name) : name)),
    };
  }
  const selected = natives.filter((native) =>
    new RegExp(matcher.pattern).test(pascalNames[native] ?? ""),
  );
  return {
    text,
    pattern: [
      ...selected.map((name) => `^${name}$`),
      `^(?!(?:${natives.join("|")})$)${matcher.pattern}`,
    ].join("|"),
  };
}

function readMatcher(text: string, fact?: EventFact): ReturnType<Dialect["readMatcher"]> {
  const pascal = fact !== undefined && isPascal(fact);
  if (text === "*" && pascal) return {};
  if (text === "" || text === "*")
    return {
      finding: inert(
        "dead-matcher",
        `Copilot CLI skips a hook whose matcher is "${text}"`,
        "Leave the matcher out.",
      ),
    };
  const matcher =
    pascal && fact.matcher === "tool" ? inNativeNames(wholeMatcher(text)) : wholeMatcher(text);
  // A permission request calls every change to a file an edit.
  const isForEdits =
    fact?.event === "permission" && "names" in matcher && matcher.names.includes("edit");
  return { matcher: isForEdits ? { text, names: [...matcher.names, "create"] } : matcher };
}

/** A handler's action, and the fields that hold it. */
function readAction(raw: Fields): { action: Action; fields: string[]; finding?: Finding } {
  const {
    type = "command",
    exec,
    args = [],
  } = raw as z.infer<typeof handlers.command> & { type?: string };
  if (type !== "command") {
    const fields = type === "http" ? ["url", "headers", "allowedEnvVars"] : ["prompt"];
    const action = compact(
      Object.fromEntries(["type", ...fields].map((field) => [field, raw[field]])),
    ) as Action;
    return { action, fields, finding: type === "prompt" ? submitsPrompt : undefined };
  }
  if (exec !== undefined)
    return { action: { type, command: exec, args }, fields: ["exec", "args"] };
  const line = ["bash", "command", "powershell"].find((field) => field in raw) ?? "bash";
  return { action: { type, command: asText(raw[line]) ?? "" }, fields: [line] };
}

/** On Windows, `powershell` goes before `command`, which serves every system. */
export const systemFields: NonNullable<Adapter["systemFields"]> = (action, extras) => {
  const { handler = {}, spelling = {} } = extras;
  if (action.type !== "command" || action.args) return undefined;
  if (spelling.bash === "powershell")
    return {
      shell: "powershell",
      extras: { ...extras, spelling: omit(spelling, ["bash"]) as typeof spelling },
    };
  const key = ["powershell", "command"].find((name) => asText(handler[name]));
  if (!key) return spelling.bash === "command" ? { windows: action.command, extras } : undefined;
  return {
    windows: asText(handler[key]),
    extras: {
      handler: omit(handler, [key]),
      spelling: key === "powershell" ? extras.spelling : { ...spelling, powershell: key },
    },
  };
};

export const dialect: Dialect = {
  facts,
  handlers,
  typeIsOptional: true,
  hasNoWildcard: true,
  shape: () => "either",
  voidsFile: () => false,
  readMatcher,
  readHandler(raw) {
    const handler = raw as z.infer<typeof handlers.command>;
    const { cwd, env } = handler;
    const { action, fields, finding } = readAction(raw);
    const [line = ""] = fields;
    const limit = "timeoutSec" in raw ? "timeoutSec" : "timeout";
    const spelling = {
      ...((line === "command" || line === "powershell") && { bash: line }),
      ...("timeout" in raw && { timeoutSec: limit }),
    };
    const extras = {
      handler: omit(raw, ["type", ...fields, limit, "cwd", "env"]),
      spelling: Object.keys(spelling).length > 0 ? spelling : undefined,
    };
    return {
      action,
      timeout: handler[limit],
      cwd: cwd === undefined || posix.normalize(`${cwd}/`) === "./" ? undefined : cwd,
      env,
      findings: finding && [finding],
      extras,
      ...systemFields(action, extras),
    };
  },
};

function actionFields({ action, shell, windows, extras }: HostHook): Fields {
  if (action.type !== "command") return action;
  const { type, command, args } = action;
  if (args) return { type, exec: command, args };
  if (shell === "powershell") return { type, powershell: command };
  const servesAll = extras?.spelling?.bash === "command" && windows === command;
  return { type, bash: command, powershell: servesAll ? undefined : windows };
}

export function entryFor(hook: HostHook): Entry {
  const { timeout, cwd, env } = hook;
  return mapEntry(hook, {
    ...actionFields(hook),
    cwd: cwd === "." ? undefined : cwd,
    env,
    timeoutSec: timeout && Math.ceil(timeout),
  });
}
