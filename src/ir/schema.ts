// The IR, defined once. Its types, its validation and its JSON Schema all come from here.
// The schemas are built on demand, since most runs validate nothing.
import * as z from "zod/mini";
import { eventNames } from "./event.ts";
import { allCodes } from "./finding.ts";
import { DEFAULT_PROTOCOL } from "./hook.ts";
import { filterKinds } from "./tool.ts";

/** An optional field with its description. */
export const about = <Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
): z.ZodMiniOptional<Schema> => z.optional(schema).check(z.describe(description));

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

const text = z.string();
const words = z.array(text);
const texts = z.record(text, text);
const fields = z.record(text, z.unknown());
const positive = z.number().check(z.positive());

export const positionSchema = () =>
  z.strictObject({ file: text, line: z.number(), column: z.number() });

export const findingSchema = () =>
  z.strictObject({
    code: z.enum(allCodes),
    severity: described(z.enum(["error", "warning", "info"]), "Any but info is a loss."),
    host: z.optional(text),
    hooks: about(words, "The hooks that it is about. Empty where it is about a host as a whole."),
    message: text,
    help: text,
    source: about(positionSchema(), "Where its cause stands, or else the first of its hooks."),
    accepted: about(z.boolean(), "It affects neither the exit status nor strict."),
    effect: about(
      z.enum(["inert", "unportable", "unreadable"]),
      "What a reader found: the hook never runs, runs only on its own host, or cannot be understood.",
    ),
  });

export const actionSchema = () =>
  z.discriminatedUnion("type", [
    z.strictObject({
      type: z.literal("command"),
      command: text,
      args: about(words, "With these, no shell is involved."),
    }),
    z.strictObject({
      type: z.literal("http"),
      url: text,
      headers: z.optional(texts),
      allowedEnvVars: z.optional(words),
    }),
    z.strictObject({
      type: z.literal("mcp_tool"),
      server: text,
      tool: text,
      input: z.optional(fields),
    }),
    z.strictObject({ type: z.enum(["prompt", "agent"]), prompt: text }),
    z.strictObject({
      type: z.literal("module"),
      path: text,
      export: text,
      options: z.optional(fields),
    }),
  ]);

export const pluginSchema = (name: z.ZodMiniString<string> = text) =>
  z.strictObject({
    name,
    root: name,
    options: about(
      z.record(text, z.nullable(text)),
      "The variable of each option, with its default.",
    ),
    servers: about(texts, "Its MCP servers, each with the longer name that its own host gives it."),
  });

export const runSchema = () =>
  z.strictObject({
    timeout: about(positive, "Seconds. The default is the protocol's."),
    background: about(z.boolean(), "The agent does not wait, so the hook cannot block."),
    mayDetach: about(
      z.boolean(),
      "Its script seems to send itself to the background, and to answer from there.",
    ),
    knowsPowerShell: about(
      z.boolean(),
      "Its script names its host's PowerShell tool, or with false only the other shell tool.",
    ),
    failClosed: about(z.boolean(), "A crash or a timeout blocks."),
    cwd: about(
      text,
      "The folder that it runs in, from the project root or from ~. The default is the protocol's.",
    ),
    windows: about(text, "The command on Windows, for PowerShell, in place of the action's."),
    shell: about(
      z.enum(["bash", "powershell"]),
      "The kind of shell on every system. By default it is the one that the protocol's host uses there.",
    ),
    env: about(texts, "More variables for the script."),
    inheritedEnv: about(texts, "The variables that its own host gives every hook of its file."),
    sequential: about(z.boolean(), "It runs after the hooks before it, and sees their rewrites."),
    rounds: about(
      z.nullable(positive),
      "How often a stop hook may send the agent back; null for no cap.",
    ),
    jsonOutput: about(
      z.boolean(),
      "Its output is read, under a protocol that reads it only when asked to.",
    ),
    once: about(z.boolean(), "It runs once in a session."),
    statusMessage: about(text, "Shown while it runs."),
    disabled: about(z.boolean(), "It is switched off, and stays off."),
    confinedTo: about(text, "The skill or subagent in which alone it is active."),
    plugin: about(pluginSchema(), "The plugin whose root, options and MCP servers it refers to."),
  });

/** A matcher as one host writes it, with the names or the regular expression that it comes to. */
export const matcherSchema = () =>
  z.union([
    z.strictObject({ text, names: words }),
    z.strictObject({ text, pattern: text, flags: z.optional(text) }),
  ]);

type HostSchema<Id extends string> = z.ZodMiniType<Id, Id>;

export const filterSchema = <Id extends string>(host: HostSchema<Id>) =>
  z.strictObject({
    tools: about(
      z.array(z.enum(filterKinds)),
      "Kinds of tool. With neither these nor mcp, every call is selected.",
    ),
    mcp: about(
      z.array(z.string().check(z.minLength(1))),
      "MCP tools as SERVER/TOOL, with * as a wildcard.",
    ),
    causes: about(words, "Causes of the event, such as startup or manual."),
    agents: about(words, "Types of subagent. (general) is each host's all-purpose one."),
    residue: about(
      z.strictObject({
        host: described(host, "The host whose syntax this is."),
        matcher: about(
          text,
          "A matcher that the other fields only come near. It decides in their place.",
        ),
        rule: about(text, "A condition that a call must meet as well, such as Bash(git push *)."),
        names: about(words, "The names that the matcher lists. Filled in by hookport."),
        pattern: about(text, "Or the matcher in JavaScript's syntax. Filled in by hookport."),
        flags: z.optional(text),
        tool: about(text, "The tool that the rule is for. Filled in by hookport."),
        isNarrower: about(
          z.boolean(),
          "It selects fewer MCP tools than mcp does. Filled in by hookport.",
        ),
      }),
      "What only one host's syntax can say. The bridge tests it.",
    ),
  });

/** What an entry holds that means nothing to other hosts. */
export const extrasShape = () => ({
  handler: about(fields, "Other fields of the handler."),
  group: about(fields, "Other fields of its matcher group."),
  spelling: about(texts, "Where a field has several names, the one that was used."),
});

/** `host` is the schema of a host's id. */
export function hookSchema<Id extends string>(host: HostSchema<Id>) {
  const variant = {
    name: z.string().check(z.minLength(1)),
    event: described(
      z.union([z.enum(eventNames), z.strictObject({ host, key: text })]),
      "A shared event, or one that only the protocol's host has.",
    ),
    filter: z._default(filterSchema(host), {}),
    action: actionSchema(),
    protocol: described(
      z._default(host, DEFAULT_PROTOCOL as z.core.util.NoUndefined<Id>),
      "The host whose payloads and replies the script speaks.",
    ),
    run: z._default(runSchema(), {}),
    native: about(
      z.strictObject({
        host,
        on: described(text, "Its name for the event, which also chooses the form of the payload."),
        key: about(text, "The user's own key for an event whose name the host does not publish."),
        matcher: about(
          z.nullable(matcherSchema()),
          "How the filter was spelled; null where the rule stood alone.",
        ),
        ...extrasShape(),
      }),
      "How the hook was written on its own host, so that a round trip is exact.",
    ),
    findings: about(
      z.array(findingSchema()),
      "What its reader found, to be reported on each target that it concerns.",
    ),
    accept: about(words, "Codes that are accepted for this hook alone."),
    private: about(
      z.boolean(),
      "It was read for a local or user scope, and so cannot go into the project's files.",
    ),
    source: about(positionSchema(), "Where it was read."),
    origin: about(
      text,
      "The file in which a person wrote it. That is another than its source where hookport put it there.",
    ),
  };
  return z.strictObject({
    ...variant,
    only: about(z.array(host), "The hosts that get it."),
    overrides: about(
      z.partialRecord(host, z.strictObject(variant)),
      "The whole hook that a host gets in its place.",
    ),
    owner: about(text, "Whose entries it becomes. Emitting replaces all of that owner's."),
    scope: about(z.enum(["project", "local", "user"]), "Which of a host's files it belongs in."),
    foundOn: about(host, 'The host whose file it was read from, which "all" leaves out.'),
  });
}
