// Rewrites a legacy or sloppy file in its host's current form.

import type { Adapter, Repairs } from "../../adapters/adapter.ts";
import { isPluginManifest } from "../../adapters/shared/plugins.ts";
import { looseSyntax, parseJson } from "../../formats/json.ts";
import { splice } from "../../formats/json-edit.ts";
import { commentsIn, syncJson } from "../../formats/json-sync.ts";
import { locator } from "../../formats/locator.ts";
import type { Finding } from "../../ir/finding.ts";
import { InputError, type Position, type Project, type SourceFile } from "../../ir/source.ts";

export interface Normalized {
  text: string;
  /** One for each repair. */
  findings: Finding[];
}

/** Takes out a byte order mark and trailing commas, where the host would drop the file for them. */
function strictSyntax(adapter: Adapter, file: SourceFile, project: Project, note: (message: string, source: Position) => void): string {
  let { text } = file;
  for (const { quirk: kind, source } of adapter.read(file, project).faults.toReversed()) {
    if (kind !== "byte order mark" && kind !== "trailing comma") continue;
    text =
      kind === "byte order mark"
        ? text.slice(1)
        : splice(
            text,
            [...looseSyntax(text)].flatMap(([found, at]) => (found === kind ? [[at, at + 1, ""] as [number, number, string]] : [])),
          );
    note(`Removed ${kind === "trailing comma" ? "trailing commas" : "the byte order mark"}`, source);
  }
  return text;
}

/** Throws where the author's intent is not certain, or where the host would still not run the file's hooks. */
export function normalizeFile(adapter: Adapter, file: SourceFile, project: Project, keys: Record<string, string> = {}): Normalized {
  const { id: host, label } = adapter.facts;
  const findings: Finding[] = [];
  const note = (message: string, source: Position): void =>
    void findings.push({ code: "repaired", severity: "info", host, message, help: "Nothing to do.", source });
  let { text } = file;
  if (adapter.normalize && !/\.(md|toml|ya?ml)$/.test(file.path) && !isPluginManifest(file.path)) {
    const document = parseJson(file);
    const repairs: Repairs = {
      keys,
      note: (path, message) => note(message, document.at(path, "key")),
      refuse(path, message, help) {
        throw new InputError(message, help, document.at(path, "key"));
      },
    };
    const twice = document.quirks.find(({ kind }) => kind === "duplicate key");
    const value = adapter.normalize(document.value, repairs, file.path);
    if (twice && findings.length > 0) throw new InputError(`The key "${twice.path?.at(-1)}" stands twice`, "Merge the two.", twice.source);
    if (findings.length > 0) text = syncJson(file, document.value, value);
    const [comments, kept] = [commentsIn(file.text), commentsIn(text)];
    if (kept.length < comments.length) {
      const lost = comments.find((at) => !text.includes(/.*/.exec(file.text.slice(at))?.[0] ?? "")) ?? 0;
      throw new InputError("This comment stands in a part that has to be rewritten", "Move it out, or remove it.", locator(file)(lost));
    }
    text = strictSyntax(adapter, { ...file, text }, project, note);
  }

  const { faults, handlers } = adapter.read({ ...file, text }, project);
  const left = faults.find(({ unreadable, voidsFile }) => unreadable || voidsFile);
  if (left) {
    // Repairs move lines, so the place is taken from the file as it is, where it has the same fault.
    const { source } = adapter.read(file, project).faults.find(({ message }) => message === left.message) ?? left;
    throw new InputError(
      `${left.message}${left.unreadable ? "" : `, so ${label} runs no hook in this file`}`,
      `hookport cannot tell what was meant. ${left.help}`,
      source,
    );
  }
  for (const { hook, source } of handlers) {
    for (const { code, message, help } of hook.caveats?.filter(({ effect }) => effect === "inert") ?? []) {
      findings.push({ code, severity: "warning", host, hook: hook.name, message, help, source: text === file.text ? source : undefined });
    }
  }
  return { text, findings };
}

export function isRepairable(adapter: Adapter, file: SourceFile, project: Project): boolean {
  try {
    return normalizeFile(adapter, file, project).text !== file.text;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
