// A hand-written plugin's callbacks, as hooks.

import { posix } from "node:path";
import type { Node } from "@babel/types";
import { slug, suggest } from "../../../formats/words.ts";
import { guardsTools } from "../../../ir/event.ts";
import type { Finding } from "../../../ir/finding.ts";
import { inert, unportable } from "../../../ir/finding.ts";
import type { HostHook, Matcher } from "../../../ir/hook.ts";
import type { Fields } from "../../../ir/json.ts";
import type { Project, SourceFile } from "../../../ir/source.ts";
import { startOf } from "../../../ir/source.ts";
import type { FoundHandler } from "../../adapter.ts";
import { eventFact } from "../../facts.ts";
import { escapeRegex } from "../../shared/matchers.ts";
import { facts } from "../facts.ts";
import { version1Name } from "../lines.ts";
import { compileProblem } from "./compile.ts";
import { filterOf } from "./filters.ts";
import { Graph } from "./graph.ts";
import { needsOf, reachOf } from "./needs.ts";
import { type Callback, type Factory, Shapes } from "./shapes.ts";
import { literalText } from "./syntax.ts";

type Found = Pick<HostHook, "on" | "matcher"> & { node: Node; finding?: Finding };

const unresolved = (what: string): Finding =>
  unportable(
    "module-unresolved",
    `hookport cannot tell ${what} without running the plugin`,
    "Write the callbacks out in the returned object, and compare event.type with plain strings.",
  );

const staysThere = (what: string): Finding =>
  unportable("event-missing", `No other host has ${what}`, "Keep this part for OpenCode alone.");

function neverCalled(key: string): Finding {
  const meant = suggest(
    key,
    facts.events.flatMap((fact) => (fact.role === "source" ? fact.key : [])),
  );
  const isEvent = /^(session|file|message|permission|todo)\./.test(key) && key !== "permission.ask";
  const help = isEvent
    ? `Handle it in the "event" callback, where event.type is "${key}".`
    : meant
      ? `Did you mean "${meant}"?`
      : 'To guard calls, use "tool.execute.before".';
  return inert("unknown-event", `OpenCode never calls "${key}"`, help);
}

const whyUnknown = (key: string): Finding =>
  key.startsWith("ctx.") ? staysThere(`a hook like ${key}`) : neverCalled(key);

function toolMatcher(graph: Graph, callback: Node, isVersion2: boolean): Matcher | undefined {
  const { values, open, ignoresCase } = filterOf(graph, callback, ["tool"]);
  if (open || values.length === 0) return undefined;
  const names = values.map(({ text }) => (isVersion2 ? version1Name(text) : text));
  const text = names.join("|");
  // Only an MCP tool's name can have capitals.
  return ignoresCase && names.some((name) => name.includes("_") && name !== "apply_patch")
    ? { text, pattern: `^(${names.map(escapeRegex).join("|")})$`, flags: "i" }
    : { text, names };
}

const impliedMatchers: Record<string, Matcher> = {
  "event:file.edited": { text: "", names: ["write", "edit"] },
  "event:permission.asked": { text: "", names: ["permission_prompt"] },
};

/** One for each type of event that the callback handles. */
function handledEvents(
  graph: Graph,
  { key, node }: Callback,
  callback: Node,
  factory: Node,
): Found[] {
  const { values, open } = filterOf(
    graph,
    callback,
    key === "event" ? ["event", "type"] : ["type"],
  );
  // Where the test is in a helper, each known type that the code names may be handled.
  const named = (open ? [...reachOf(graph, callback, factory).own] : []).flatMap((each) => {
    const text = literalText(each);
    return text && eventFact(facts, `${key}:${text}`) ? [{ text, node: each }] : [];
  });
  const found = [
    ...new Map([...named, ...values].map(({ text, node: place }) => [`${key}:${text}`, place])),
  ].map(([on, place]): Found => {
    return {
      on,
      node: place,
      matcher: impliedMatchers[on],
      finding: eventFact(facts, on)
        ? undefined
        : { ...staysThere(`an event like ${on.replace(/.*:/, "")}`), severity: "warning" },
    };
  });
  return open
    ? [
        ...found,
        {
          on: `${key}:*`,
          node,
          finding: { ...unresolved("which other events this handles"), severity: "warning" },
        },
      ]
    : found;
}

function hooksIn(
  graph: Graph,
  shapes: Shapes,
  factory: Factory,
  given: Callback,
): (Found & { findings: Finding[] })[] {
  const { key, node } = given;
  if (key === undefined)
    return [{ on: "unknown", node, findings: [unresolved("which callbacks this is")] }];
  const callback = shapes.resolve(given.value);
  const fact = eventFact(facts, key);
  const isNested =
    key === "tool" &&
    callback.type === "ObjectExpression" &&
    graph
      .moduleOf(callback)
      .file.text.slice(callback.start ?? 0)
      .match(/^\{\s*execute\s*:\s*\{/);
  const isKnown = fact?.role === "source" && !isNested;
  const finding = isKnown ? undefined : whyUnknown(isNested ? "tool: { execute }" : key);
  const found = /^(ctx\.)?event$/.test(key)
    ? handledEvents(graph, given, callback, factory.node)
    : [
        {
          on: key,
          node,
          finding,
          matcher:
            isKnown && fact.matcher === "tool"
              ? toolMatcher(graph, callback, key.startsWith("ctx."))
              : undefined,
        },
      ];
  const needs = needsOf(
    graph,
    given.value,
    factory.node,
    guardsTools(fact?.event) || fact?.event === "prompt",
  );
  const dead =
    factory.dead &&
    inert(
      "file-not-loaded",
      `OpenCode does not load this plugin: ${factory.dead}`,
      "Export only factories, or a default {id, server}.",
    );
  return found.map((each) => ({ ...each, findings: [dead || each.finding || needs].flat() }));
}

function handlersOf(
  file: SourceFile,
  name: string,
  project: Project,
  options?: Fields,
): FoundHandler[] {
  const graph = new Graph(project);
  const shapes = new Shapes(graph);
  const factories = shapes.factories(graph.add(file));
  const uncompiled = [...graph.modules.values()].flatMap((module) => compileProblem(module) ?? []);
  return factories.flatMap((factory) => {
    const action = { type: "module", path: file.path, export: factory.export, options } as const;
    const byEvent = new Map<string, FoundHandler>();
    for (const { on, matcher, node, findings } of factory.callbacks.flatMap((callback) =>
      hooksIn(graph, shapes, factory, callback),
    )) {
      // The runner calls all that a plugin registers for an event at once, so they are one hook.
      const twin = on === "unknown" ? undefined : byEvent.get(on)?.hook;
      const all = [...(twin?.findings ?? uncompiled), ...findings];
      const hook: HostHook = {
        name,
        protocol: facts.id,
        on,
        matcher: twin ? impliedMatchers[on] : matcher,
        action,
        findings: all[0] && all,
      };
      byEvent.set(on === "unknown" ? String(node.start) : on, {
        hook,
        entry: { on, handler: { ...action } },
        source: graph.position(node),
        path: [],
      });
    }
    return [...byEvent.values()];
  });
}

/** Stands for a module whose callbacks are not known. `finding` says why. */
export function unreadModule(
  name: string,
  path: string,
  finding: Finding,
): Pick<FoundHandler, "hook" | "entry"> {
  const action = { type: "module", path, export: "default" } as const;
  const hook = { name, protocol: facts.id, on: "unknown", action, findings: [finding] };
  return { hook, entry: { on: hook.on, handler: action } };
}

export function readPlugin(file: SourceFile, project: Project, options?: Fields): FoundHandler[] {
  const name =
    slug(posix.basename(file.path.replace(/\/index\.\w+$/, "")).replace(/\.\w+$/, "")) || "plugin";
  try {
    return handlersOf(file, name, project, options);
  } catch (error) {
    // The parser and the reader recurse, and JavaScript has no limit on nesting.
    if (!(error instanceof RangeError)) throw error;
    const finding = {
      ...unresolved("what code that is nested so deeply does"),
      help: "Split its longest expression.",
    };
    return [{ ...unreadModule(name, file.path, finding), source: startOf(file.path), path: [] }];
  }
}
