import type { HostId } from "./adapters/index.ts";
import type * as ir from "./ir/hook.ts";

export type { EventFact, Facts, ToolFact } from "./adapters/facts.ts";
export { type HostId, hostIds, hosts } from "./adapters/index.ts";
export { type EventName, eventNames } from "./ir/event.ts";
export { type Code, codes, type Finding, type Grade, type Severity } from "./ir/finding.ts";
export type { Action, RunOptions, Scope } from "./ir/hook.ts";
export {
  type Folder,
  InputError,
  type Position,
  type Project,
  type SourceFile,
} from "./ir/source.ts";
export type { FilterKind, ToolKind } from "./ir/tool.ts";
export { type LintOptions, lint } from "./lint/lint.ts";
export { type ConvertOptions, convert, convertToText } from "./translate/convert.ts";
export { type ConvertPluginOptions, convertPlugin } from "./translate/convert-plugin.ts";
export { type EmitOptions, emit } from "./translate/emit.ts";
export { type GatherOptions, gather, gatherMore } from "./translate/gather.ts";
export { type GenerateOptions, generate } from "./translate/generate.ts";
export { type NormalizeOptions, normalize } from "./translate/normalize.ts";
export { type Parsed, type ParseOptions, parse } from "./translate/parse.ts";
export { type RemoveOptions, remove } from "./translate/remove.ts";
export type { HookRow, Report } from "./translate/report.ts";
export type { FileEdit } from "./translate/write/pending-files.ts";
export { openProject, type WriteOptions, writeReport } from "./workspace/write-report.ts";

export type Hook = ir.Hook<HostId>;
export type HookInput = ir.HookInput<HostId>;
export type Filter = Hook["filter"];
