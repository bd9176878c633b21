export { type HostId, hostIds } from "./adapters/index.ts";
export { type Code, codes, type Finding, type Grade, type Severity } from "./ir/finding.ts";
export type { Scope } from "./ir/hook.ts";
export { InputError, type Position, type Project, type SourceFile } from "./ir/source.ts";
export { type ConvertOptions, convert } from "./translate/convert.ts";
export type { FileEdit } from "./translate/draft.ts";
export type { HookRow, Report } from "./translate/report.ts";
