import { adapterOf } from "../adapters/index.ts";

import type { PlanOptions, SourceOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import { normalizeFile } from "./read/repair.ts";
import { checkFilled, detectHost } from "./read/sources.ts";
import type { Report } from "./report.ts";

export type NormalizeOptions = Pick<SourceOptions, "sources" | "from"> & PlanOptions;

/** Each source comes back in `files`, in its host's current form. Throws where the intent is ambiguous. */
export function normalize(options: NormalizeOptions): Report {
  const plan = new Plan(options, draftOf(options, options.sources));
  const { draft } = plan;
  for (const file of options.sources) {
    checkFilled(file);
    const host = options.from ? adapterOf(options.from) : detectHost(file, [], draft.original);
    const { text, findings } = normalizeFile(host, file, draft.original, plan.keys);
    draft.put("host", file.path, text);
    for (const finding of findings) plan.findings.push(finding);
  }
  return plan.report();
}
