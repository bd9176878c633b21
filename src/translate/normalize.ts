import { adapterOf } from "../adapters/index.ts";
import { checkOptions } from "./check-options.ts";
import type { PlanOptions } from "./options.ts";
import { settingsOf } from "./options.ts";
import { checkFilled, detectHost } from "./read/detect.ts";
import { ProjectReader } from "./read/project.ts";
import { normalizeFile } from "./read/repair.ts";
import type { SourceOptions } from "./read/sources.ts";
import type { Report } from "./report.ts";
import { reportOf } from "./report.ts";
import { PendingFiles } from "./write/pending-files.ts";

export type NormalizeOptions = Pick<SourceOptions, "sources" | "from"> & PlanOptions;

/**
 * Each source comes back in `files`, in its host's current form. Throws where the intent is
 * ambiguous.
 */
export function normalize(options: NormalizeOptions): Report {
  checkOptions("normalize", options, ["sources"]);
  const settings = settingsOf(options);
  const project = new ProjectReader(options, options.sources);
  const files = new PendingFiles(project);
  const findings = options.sources.flatMap((file) => {
    checkFilled(file);
    const host = options.from ? adapterOf(options.from) : detectHost(file, [], project);
    const normalized = normalizeFile(host, file, project.read, settings.eventKeys);
    files.put(file.path, normalized.text);
    return normalized.findings;
  });
  return reportOf({ findings, files: files.edits() }, settings);
}
