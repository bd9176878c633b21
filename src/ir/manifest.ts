// hookport.yaml: the IR as a person writes it. The JSON Schema for editors comes from these same
// definitions.

import * as z from "zod/mini";
import { eventNames } from "./event.ts";
import { allCodes } from "./finding.ts";
import { about, pluginSchema, runSchema } from "./schema.ts";
import { MCP_GLOB } from "./tool.ts";

const filled = z.string().check(z.minLength(1));
const texts = z.record(z.string(), z.string());
const fields = z.record(z.string(), z.unknown());

export const toolNames = [
  "shell",
  "read",
  "write",
  "edit",
  "search",
  "fetch",
  "web-search",
  "agent",
] as const;

/** The keys of a hook that are its run options, in the order in which they are written. */
export const runKeys = [
  "windows",
  "shell",
  "timeout",
  "background",
  "failClosed",
  "cwd",
  "env",
  "statusMessage",
  "sequential",
  "rounds",
  "jsonOutput",
  "plugin",
] as const;

/** The keys that belong to `run`, and go when it is replaced. */
export const commandKeys = ["args", "windows", "shell"] as const;

/** Built on demand, since most runs read no manifest. */
export function manifestSchema(hostIds: readonly string[]) {
  const run = runSchema().shape;
  const host = z.enum(hostIds as [string]);
  const codeList = z.array(z.enum(allCodes));

  const settings = {
    protocol: about(
      host,
      "The host whose payloads and replies the script speaks. The default is claude-code.",
    ),
    timeout: run.timeout,
    background: run.background,
    failClosed: run.failClosed,
    cwd: about(
      z.nullable(filled),
      "The folder that the script runs in, from the project root. With null, wherever the protocol's own host starts hooks.",
    ),
    env: run.env,
    settingsEnv: about(
      z.boolean(),
      'With true, the script gets the "env" of its protocol\'s project settings, on every host.',
    ),
    enabled: about(z.boolean(), "With false, the hook is written nowhere."),
    accept: about(codeList, "Findings and lint rules that do not count for this hook."),
  };
  const details = {
    ...settings,
    tools: about(
      z
        .array(
          z.union([
            z.enum(toolNames),
            z.string().check(z.regex(new RegExp(MCP_GLOB.source.replace("^", "^mcp:")))),
          ]),
        )
        .check(z.minLength(1)),
      "The tools that it is for, or mcp:SERVER/TOOL with * as a wildcard.",
    ),
    when: about(
      z.array(filled).check(z.minLength(1)),
      "The causes that it is for, such as startup or manual.",
    ),
    matcher: about(
      z.string(),
      "In place of tools or when: a matcher in the protocol's own syntax.",
    ),
    if: about(filled, "A Claude Code permission rule that a call must meet."),
    run: about(filled, "A shell command."),
    args: about(z.array(z.string()), "With these, run is a program and no shell is involved."),
    windows: about(filled, "A PowerShell command that runs on Windows in place of run."),
    shell: run.shell,
    http: about(
      z.strictObject({
        url: filled,
        headers: z.optional(texts),
        allowedEnvVars: z.optional(z.array(z.string())),
      }),
      "Posts the payload.",
    ),
    mcp: about(
      z.strictObject({ server: filled, tool: filled, input: z.optional(fields) }),
      "Calls an MCP tool.",
    ),
    prompt: about(filled, "Asks a model. $ARGUMENTS is the payload."),
    agent: about(filled, "Asks a subagent."),
    module: about(filled, "An OpenCode plugin. Each of its callbacks becomes a hook."),
    options: about(fields, "The module's options."),
    statusMessage: run.statusMessage,
    sequential: run.sequential,
    rounds: about(
      z.nullable(z.int().check(z.positive())),
      "How often a stop hook may send the agent back; null for no cap.",
    ),
    jsonOutput: run.jsonOutput,
    plugin: about(
      pluginSchema(filled),
      "The plugin whose root, options and MCP servers the hook refers to.",
    ),
    extra: about(fields, "Other fields for the entry on the protocol's own host."),
    extraGroup: about(fields, "Other fields for the entry's matcher group on that host."),
    spelling: about(
      texts,
      "Where a field of that entry has several names, the one to write, as in {bash: command}.",
    ),
  };
  const event = z.union([z.enum(eventNames), filled]);
  const layer = {
    on: about(
      z.union([event, z.array(event).check(z.minLength(1))]),
      "Shared event names, or the protocol's own.",
    ),
    ...details,
    without: about(
      z.array(z.enum(Object.keys(details) as [keyof typeof details])),
      "Keys that it does not take from the defaults or, in an override, from the hook.",
    ),
  };
  const hook = z.strictObject({
    name: filled.check(z.describe("Names the hook in reports.")),
    ...layer,
    only: about(z.array(host), "The hosts that get this hook."),
    overrides: about(z.partialRecord(host, z.strictObject(layer)), "What is different on a host."),
  });
  const text = z.optional(z.string());
  const test = z.strictObject({
    name: text,
    ...{ shell: text, write: text, edit: text, read: text, mcp: text, prompt: text },
    event: z.optional(z.enum(["session-start", "stop"])),
    content: about(z.string(), "The new text of a write or an edit."),
    input: about(fields, "The arguments of an MCP call."),
    only: z.optional(z.array(host)),
    expect: z.enum(["block", "allow"]),
  });

  return z.strictObject({
    $schema: text,
    version: z.literal(1),
    name: filled.check(z.describe("The owner of the generated entries, and the plugin's name.")),
    targets: z.array(host),
    defaults: about(z.strictObject(settings), "For every hook that does not say otherwise."),
    events: about(
      z.partialRecord(z.enum(eventNames), filled),
      "Your own keys for events that AFK does not name.",
    ),
    accept: about(codeList, "Findings and lint rules that do not count in this project."),
    plugin: about(
      z.strictObject({
        version: text,
        description: text,
        author: text,
        files: about(z.array(filled), "More files and folders that the scripts need."),
      }),
      "For generate --plugin.",
    ),
    hooks: z.nullable(z.array(hook)),
    tests: about(z.array(test), "The suite that hookport test runs."),
  });
}

export type Manifest = z.infer<ReturnType<typeof manifestSchema>>;
export type ManifestHook = NonNullable<Manifest["hooks"]>[number];
export type ManifestTest = NonNullable<Manifest["tests"]>[number];
