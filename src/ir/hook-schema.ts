import * as z from "zod/mini";
import { type Code, codes } from "./finding.ts";
import type { Hook } from "./hook.ts";

const [text, flag, fields] = [z.optional(z.string()), z.optional(z.boolean()), z.optional(z.record(z.string(), z.unknown()))];
const words = z.optional(z.array(z.string()));

export const pluginParts = {
  options: z.optional(z.record(z.string(), z.nullable(z.string()))),
  servers: z.optional(z.record(z.string(), z.string())),
};

const action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("command"), command: z.string(), args: words }),
  z.object({ type: z.literal("http"), url: z.string(), headers: z.optional(z.record(z.string(), z.string())), allowedEnvVars: words }),
  z.object({ type: z.literal("mcp_tool"), server: z.string(), tool: z.string(), input: fields }),
  z.object({ type: z.enum(["prompt", "agent"]), prompt: z.string() }),
  z.object({ type: z.literal("module"), path: z.string(), export: z.string(), options: fields }),
]);

const caveat = z.object({
  effect: z.enum(["inert", "unportable", "approximate"]),
  code: z.enum(Object.keys(codes) as Code[]),
  message: z.string(),
  help: z.string(),
  harmless: flag,
  source: z.optional(z.object({ file: z.string(), line: z.number(), column: z.number() })),
});

/** A hook as stored in `.hookport/`, with the file that it was written in. */
export const storedHook: z.ZodMiniType<Hook & { origin: string }> = z.object({
  name: z.string(),
  origin: z.string(),
  protocol: z.string(),
  on: z.string(),
  key: text,
  matcher: z.optional(
    z.union([z.object({ text: z.string(), names: z.array(z.string()) }), z.object({ text: z.string(), pattern: z.string(), flags: text })]),
  ),
  condition: z.optional(z.object({ tool: z.string(), rule: z.string() })),
  action,
  timeout: z.optional(z.number()),
  background: flag,
  mayDetach: flag,
  failClosed: flag,
  cwd: text,
  env: z.optional(z.record(z.string(), z.string())),
  inheritedEnv: z.optional(z.record(z.string(), z.string())),
  sequential: flag,
  rounds: z.nullish(z.number()),
  jsonOutput: flag,
  once: flag,
  statusMessage: text,
  disabled: flag,
  confinedTo: text,
  plugin: z.optional(z.object({ name: z.string(), root: z.string(), ...pluginParts })),
  caveats: z.optional(z.array(caveat)),
  extras: z.optional(z.object({ handler: fields, group: fields, spelling: z.optional(z.record(z.string(), z.string())) })),
});
