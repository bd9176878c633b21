// A hook as `.hookport/` holds it.

import * as z from "zod/mini";
import { allCodes } from "./finding.ts";
import { actionSchema, extrasShape, filterSchema, matcherSchema, runSchema } from "./schema.ts";

export function storedHookSchema() {
  const text = z.string();
  const caveat = z.object({
    effect: z.enum(["inert", "unportable", "approximate"]),
    code: z.enum(allCodes),
    message: text,
    help: text,
    harmless: z.optional(z.boolean()),
  });
  return z.object({
    name: text,
    origin: text,
    protocol: text,
    on: text,
    key: z.optional(text),
    matcher: z.optional(matcherSchema()),
    condition: z.optional(z.object({ tool: text, rule: text })),
    filter: z.optional(filterSchema(text)),
    action: actionSchema(),
    ...runSchema().shape,
    caveats: z.optional(z.array(caveat)),
    extras: z.optional(z.object(extrasShape())),
  });
}

export type StoredHook = z.output<ReturnType<typeof storedHookSchema>>;
