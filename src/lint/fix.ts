import type { Adapter } from "../adapters/adapter.ts";
import { parseJson } from "../formats/json.ts";
import { syncJson } from "../formats/json-sync.ts";
import { asFields, valueAt } from "../formats/values.ts";
import type { Project, SourceFile } from "../ir/source.ts";
import { unlessBadInput } from "../ir/source.ts";
import { normalizeFile } from "../translate/read/repair.ts";
import type { Fix } from "./rule.ts";

/**
 * The file with its shape repaired, if that can be done without a guess. AFK's older forms are
 * valid, and stay.
 */
export function reshaped(adapter: Adapter, file: SourceFile, project: Project): string {
  const repaired = unlessBadInput(() => {
    const { faults, handlers } = adapter.read(file, project);
    const isBroken =
      faults.length > 0 ||
      handlers.some(({ hook }) => hook.findings?.some(({ code }) => code === "unknown-event"));
    return isBroken ? normalizeFile(adapter, file, project).text : undefined;
  });
  return repaired ?? file.text;
}

export function withFixes(file: SourceFile, fixes: Fix[]): string {
  if (fixes.length === 0 || !/\.jsonc?$/.test(file.path)) return file.text;
  const { value, quirks } = parseJson(file);
  if (quirks.some(({ kind }) => kind === "duplicate key")) return file.text;
  const next = structuredClone(value);
  for (const fix of fixes) {
    const holder = asFields(valueAt(next, fix.path.slice(0, -1)));
    const name = String(fix.path.at(-1));
    if ("value" in fix) holder[name] = fix.value;
    else {
      // Each key is set again, so that the renamed one keeps its place.
      for (const [key, field] of Object.entries(holder)) {
        delete holder[key];
        holder[key === name ? fix.key : key] = field;
      }
    }
  }
  return syncJson(file, value, next);
}
