// Writes the JSON Schemas of hookport.yaml and of the IR.
import { writeFileSync } from "node:fs";
import * as z from "zod/mini";
import { hostIds } from "../src/adapters/index.ts";
import { manifestSchema } from "../src/ir/manifest.ts";
import { hookSchema } from "../src/ir/schema.ts";

function write(file: string, title: string, schema: z.ZodMiniType): void {
  const json = z.toJSONSchema(schema, { target: "draft-7", reused: "ref", io: "input" });
  writeFileSync(`dist/${file}`, `${JSON.stringify({ title, ...json }, null, 2)}\n`);
}

write("hookport.schema.json", "hookport.yaml", manifestSchema(hostIds));
write("hook.schema.json", "A hook in hookport's IR", hookSchema(z.enum(hostIds)));
