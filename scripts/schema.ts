// Prints the JSON Schema of hookport.yaml.
import * as z from "zod/mini";
import { hostIds } from "../src/adapters/index.ts";
import { manifestSchema } from "../src/ir/manifest.ts";

console.log(
  JSON.stringify({ title: "hookport.yaml", ...z.toJSONSchema(manifestSchema(hostIds), { target: "draft-7", reused: "ref" }) }, null, 2),
);
