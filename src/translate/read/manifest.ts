// From hooks as people write them to hooks in their protocol's own terms.

import { posix } from "node:path";
import deepmerge from "deepmerge";
import type { Adapter, ParsedMatcher } from "../../adapters/adapter.ts";
import { type EventFact, type Facts, kindsOf } from "../../adapters/facts.ts";
import { adapterOf, adapters } from "../../adapters/index.ts";
import { kindsFor, mcpName } from "../../adapters/shared/calls.ts";
import { escapeRegex } from "../../adapters/shared/matchers.ts";
import { compact, omit } from "../../formats/values.ts";
import { listed, suggest } from "../../formats/words.ts";
import { eventNames } from "../../ir/event.ts";
import { type Action, type Hook, parseCondition, type SourceHook } from "../../ir/hook.ts";
import type { JsonPath } from "../../ir/json.ts";
import type { ManifestHook } from "../../ir/manifest.ts";
import { InputError, type Project } from "../../ir/source.ts";
import type { ManifestFile } from "./manifest-file.ts";
import { withDetaching } from "./scripts/code.ts";

export const DEFAULT_PROTOCOL = "claude-code";
const actionKeys = ["run", "http", "mcp", "prompt", "agent", "module"] as const;
const filterKeys = ["tools", "when", "matcher"] as const;

/** Fails at one of the hook's keys. */
type Fail = (key: string, message: string, help: string) => never;

const kindsNamed = (name: string): string[] => (name === "search" ? ["grep", "glob"] : [name]);

/** The matcher, in the protocol's syntax, for these shared tool names. */
export function toolMatcher(tools: string[], adapter: Adapter, fact: EventFact, fail: Fail): string {
  const { facts } = adapter;
  const names = tools.flatMap((name) => {
    if (name.startsWith("mcp:")) return [];
    const found = facts.tools.filter(
      (tool) =>
        !tool.rare &&
        kindsOf(tool)
          .flatMap(kindsFor)
          .some((kind) => kindsNamed(name).includes(kind)),
    );
    return found.length > 0
      ? found.map((tool) => tool.name)
      : fail("tools", `${facts.label} has no ${name} tool, so its protocol cannot show such a call`, "Use another protocol.");
  });
  const mcp = tools.flatMap((name) => {
    const [server, tool = "*"] = name.startsWith("mcp:") ? name.slice(4).split("/") : [];
    if (!server) return [];
    if (facts.mcp.gateway || !facts.mcp.separator)
      fail("tools", `Matchers in the ${facts.id} protocol cannot tell MCP servers apart`, 'Use "matcher", or another protocol.');
    return escapeRegex(mcpName(facts, { server: server.replaceAll("*", "ANY0"), tool: tool.replaceAll("*", "ANY0") })).replaceAll(
      "ANY0",
      ".*",
    );
  });
  const distinct = [...new Set(names)];
  return mcp.length > 0
    ? `^(${[...distinct, ...mcp].join("|")})$`
    : (adapter.formatMatcher({ names: distinct, mcp: [] }, fact).text ?? distinct.join("|"));
}

function filterOf({ tools, when, matcher }: ManifestHook, adapter: Adapter, fact: EventFact, fail: Fail): ParsedMatcher {
  const causes = Object.entries(fact.causes ?? {});
  const unknown = when?.find((cause) => !causes.some(([, shared]) => shared === cause));
  if (fact.causes && unknown)
    fail("when", `${fact.key} has no cause "${unknown}"`, `Use ${listed([...new Set(causes.map(([, shared]) => shared))], "or")}.`);
  if (fact.causes && when) {
    const names = causes.flatMap(([name, shared]) => (when.includes(shared) ? name : []));
    return { matcher: { text: names.join("|"), names } };
  }
  const text = fact.matcher === "tool" && tools ? toolMatcher(tools, adapter, fact, fail) : matcher;
  return fact.matcher ? adapter.readMatcher(text === "*" ? "" : (text ?? ""), fact) : {};
}

function actionOf({ run, args, http, mcp, prompt, agent = "" }: ManifestHook): Action {
  if (run !== undefined) return compact({ type: "command", command: run, args });
  if (http) return { type: "http", ...http };
  if (mcp) return { type: "mcp_tool", ...mcp };
  return prompt === undefined ? { type: "agent", prompt: agent } : { type: "prompt", prompt };
}

/** The protocol's event for a shared name, or for one of its own. */
export const eventNamed = ({ events }: Facts, name: string): EventFact | undefined =>
  events.find(({ event, role }) => event === name && !role) ?? events.find(({ key, role }) => key === name && role !== "target");

function factOf(name: string, facts: Facts, fail: Fail): EventFact {
  const meant = suggest(name, [...eventNames, ...facts.events.map(({ key }) => key)]);
  const help = meant === name ? "Use a protocol that has it." : meant ? `Did you mean "${meant}"?` : `Use one of ${eventNames.join(", ")}.`;
  return eventNamed(facts, name) ?? fail("on", `The ${facts.id} protocol has no event "${name}"`, help);
}

function check(written: ManifestHook, facts: Facts, events: EventFact[], fail: Fail): void {
  const { id, fields, handlers } = facts;
  const filters = filterKeys.filter((key) => written[key] !== undefined);
  if (filters.includes("matcher") && filters.length > 1) fail("matcher", `"matcher" and "${filters[0]}" both select calls`, "Keep one.");
  const idle = {
    tools: (fact) => fact.matcher === "tool",
    if: (fact) => fact.matcher === "tool",
    when: (fact) => fact.causes,
    matcher: (fact) => fact.matcher,
  } satisfies Record<string, (fact: EventFact) => unknown>;
  for (const [key, applies] of Object.entries(idle)) {
    if (written[key as keyof typeof idle] !== undefined && !events.some(applies))
      fail(
        key,
        `"${key}" selects nothing on ${listed(
          events.map((fact) => fact.event ?? fact.key),
          "or",
        )}`,
        "Remove it.",
      );
  }
  if (written.if && !fields.includes("condition")) fail("if", `The ${id} protocol has no "if"`, "Make the test in the script.");
  const tool = written.if && parseCondition(written.if)?.tool;
  if (tool && !/^[\w-]+$/.test(tool)) fail("if", `"${written.if}" is not a permission rule`, "Write it as Bash(git push *).");
  if (
    tool &&
    tool !== written.if &&
    facts.tools.some(({ name, kind }) => name === tool && ["fetch", "web-search", "agent"].includes(kind))
  ) {
    fail("if", `A rule in brackets never matches a ${tool} call`, "Make the test in the script.");
  }
  if (written.failClosed && !fields.includes("failClosed"))
    fail("failClosed", `The ${id} protocol has no way to block on a failure`, "Have the script catch its own errors.");
  if (written.args && written.run === undefined) fail("args", '"args" needs "run"', "Name the program there.");
  const { type } = actionOf(written);
  if (!handlers.includes(type)) fail("protocol", `The ${id} protocol has no ${type} handlers`, "Use another protocol.");
}

function callbacksOf({ name, module = "", options }: ManifestHook, project: Project, fail: Fail): Hook[] {
  const path = posix.normalize(module);
  const text = project(path) ?? fail("module", `There is no file ${path}`, "Give its path from the project root.");
  const handlers = adapters.find(({ modules }) => modules)?.read({ path, text }, project).handlers ?? [];
  return handlers.map(({ hook }) => ({
    ...hook,
    name,
    action: hook.action.type === "module" ? { ...hook.action, options: options ?? hook.action.options } : hook.action,
  }));
}

const folderOf = ({ cwd = "." }: ManifestHook, facts: Facts): string | undefined =>
  cwd === null ? facts.process.folder?.project : posix.normalize(`${cwd}/`).slice(0, -1);

/** One hook for each of its events. */
function lowerHook(written: ManifestHook, project: Project, fail: Fail): Hook[] {
  const [kind, other] = actionKeys.filter((key) => written[key] !== undefined);
  if (!kind || other)
    fail(
      other ?? "name",
      other ? `"${kind}" and "${other}" cannot both be given` : "This hook has nothing to run",
      `Give one of ${listed(actionKeys, "or")}.`,
    );
  if (kind === "module") return callbacksOf(written, project, fail);
  const adapter = adapterOf(written.protocol ?? DEFAULT_PROTOCOL);
  const { facts } = adapter;
  const events = [written.on ?? fail("name", '"on" is missing', "Name an event, such as before-tool.")]
    .flat()
    .map((name) => factOf(name, facts, fail));
  check(written, facts, events, fail);
  const { name, timeout, env, statusMessage, rounds, plugin, extra, extraGroup, spelling } = written;
  return events.map((fact): Hook => {
    const { matcher, condition, caveat } = filterOf(written, adapter, fact, fail);
    const isSkipped = fact.skips?.includes(actionOf(written).type);
    if (isSkipped) fail(kind, `${facts.label} does not run such handlers on ${fact.key}`, 'Use "run".');
    return {
      name,
      protocol: facts.id,
      on: fact.key,
      matcher,
      condition: written.if && fact.matcher === "tool" ? parseCondition(written.if) : condition,
      action: actionOf(written),
      timeout,
      background: written.background || undefined,
      failClosed: written.failClosed || undefined,
      cwd: kind === "run" ? folderOf(written, facts) : undefined,
      env,
      inheritedEnv: written.settingsEnv ? {} : undefined,
      sequential: written.sequential || undefined,
      rounds,
      jsonOutput: written.jsonOutput || undefined,
      statusMessage,
      plugin,
      caveats: caveat && [caveat],
      extras: (extra ?? extraGroup ?? spelling) && compact({ handler: extra, group: extraGroup, spelling }),
    };
  });
}

/** Lists are replaced, not joined. A layer's action or filter replaces the one below it, whatever its kind. */
function layer(below: ManifestHook, above: Partial<ManifestHook>): ManifestHook {
  const replaced = [[...actionKeys, "args"], filterKeys].flatMap((keys) =>
    keys.some((key) => key !== "args" && key in above && !(key === "http" && below.http)) ? keys : [],
  );
  return deepmerge<ManifestHook>(omit(below, replaced) ?? {}, above, { arrayMerge: (_, list) => list });
}

/** The manifest's hooks for one target, or as written. The lists line up: a hook that the target does not get leaves a gap. */
export function hooksOf(
  { manifest, file, at }: ManifestFile,
  owner: string,
  project: Project,
  target?: string,
): (SourceHook | undefined)[] {
  const names = new Set<string>();
  return (manifest.hooks ?? []).flatMap((given, index) => {
    const override = target ? given.overrides?.[target] : undefined;
    const failIn =
      (place: JsonPath): Fail =>
      (key, message, help) => {
        throw new InputError(message, help, at([...place, key]));
      };
    const fail = failIn(["hooks", index]);
    if (names.has(given.name)) fail("name", `Another hook is called "${given.name}"`, "Give each its own name.");
    names.add(given.name);
    const base = manifest.defaults ? layer({ name: "", ...manifest.defaults }, given) : given;
    const written = override ? layer(base, override) : base;
    const asWritten = lowerHook(base, project, fail);
    const hooks = override ? lowerHook(written, project, failIn(["hooks", index, "overrides", target ?? ""])) : asWritten;
    if (hooks.length !== asWritten.length)
      fail("overrides", "An override cannot change a module for something else", 'Write two hooks with "only".');
    const isWanted = !target || (written.enabled !== false && (given.only?.includes(target) ?? true));
    return hooks.map((hook) =>
      isWanted
        ? { hook: withDetaching(hook, project), source: at(["hooks", index]), origin: `${file.path}#${owner}`, accept: written.accept }
        : undefined,
    );
  });
}
