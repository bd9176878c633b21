// Rewrites a legacy or sloppy file in its host's current form.

import type { Adapter, Repairs } from "../../adapters/adapter.ts";
import type { Facts } from "../../adapters/facts.ts";
import { dropsFile, isUnreadable } from "../../adapters/shared/faults.ts";
import { isPluginManifest } from "../../adapters/shared/plugins.ts";
import { looseSyntax, parseJson } from "../../formats/json.ts";
import type { Splice } from "../../formats/json-edit.ts";
import { splice } from "../../formats/json-edit.ts";
import { commentsIn, syncJson } from "../../formats/json-sync.ts";
import { locator } from "../../formats/locator.ts";
import type { Finding } from "../../ir/finding.ts";
import { note } from "../../ir/finding.ts";
import { InputError, type Position, type Project, type SourceFile } from "../../ir/source.ts";
import type { EventKeys } from "./project.ts";

export interface Normalized {
  text: string;
  /** One for each repair. */
  findings: Finding[];
}

const repaired = (host: string, message: string, source: Position): Finding => ({
  ...note("repaired", message, "Nothing to do."),
  host,
  source,
});

/** Takes out a byte order mark and trailing commas, where the host would drop the file for them. */
function withStrictSyntax({ id, rejectedSyntax }: Facts, file: SourceFile): Normalized {
  const { quirks } = parseJson(file);
  const [commas, mark] = (["trailing comma", "byte order mark"] as const).map((kind) =>
    rejectedSyntax.includes(kind) ? quirks.find((quirk) => quirk.kind === kind) : undefined,
  );
  const cuts = [...(commas ? looseSyntax(file.text) : [])].flatMap(([kind, at]): Splice[] =>
    kind === "comment" ? [] : [[at, at + 1, ""]],
  );
  return {
    text: splice(file.text, cuts).slice(mark ? 1 : 0),
    findings: [
      ...(commas ? [repaired(id, "Removed trailing commas", commas.source)] : []),
      ...(mark ? [repaired(id, "Removed the byte order mark", mark.source)] : []),
    ],
  };
}

function refuseLostComments(file: SourceFile, text: string): void {
  const comments = commentsIn(file.text);
  if (commentsIn(text).length >= comments.length) return;
  const lost =
    comments.find((at) => !text.includes(/.*/.exec(file.text.slice(at))?.[0] ?? "")) ?? 0;
  throw new InputError(
    "This comment stands in a part that has to be rewritten",
    "Move it out, or remove it.",
    locator(file)(lost),
  );
}

function repair({ facts, normalize }: Adapter, file: SourceFile, eventKeys: EventKeys): Normalized {
  const findings: Finding[] = [];
  if (!normalize || /\.(md|toml|ya?ml)$/.test(file.path) || isPluginManifest(file.path))
    return { text: file.text, findings };
  const document = parseJson(file);
  const repairs: Repairs = {
    eventKeys,
    note: (path, message) => findings.push(repaired(facts.id, message, document.at(path, "key"))),
    refuse(path, message, help) {
      throw new InputError(message, help, document.at(path, "key"));
    },
  };
  const value = normalize(document.value, repairs, file.path);
  const twice = document.quirks.find(({ kind }) => kind === "duplicate key");
  if (twice && findings.length > 0)
    throw new InputError(
      `The key "${twice.path?.at(-1)}" stands twice`,
      "Merge the two.",
      twice.source,
    );
  const text = findings.length > 0 ? syncJson(file, document.value, value) : file.text;
  refuseLostComments(file, text);
  const strict = withStrictSyntax(facts, { ...file, text });
  return { text: strict.text, findings: [...findings, ...strict.findings] };
}

/**
 * Throws where the author's intent is not certain, or where the host would still not run the file's
 * hooks.
 */
export function normalizeFile(
  adapter: Adapter,
  file: SourceFile,
  project: Project,
  eventKeys: EventKeys = {},
): Normalized {
  const { id: host, label } = adapter.facts;
  const { text, findings } = repair(adapter, file, eventKeys);
  const { faults, handlers } = adapter.read({ ...file, text }, project);
  const left = faults.find((fault) => isUnreadable(fault) || dropsFile(fault));
  if (left) {
    // Repairs move lines, so the place is taken from the file as it is, where it has the same
    // fault.
    const { source } =
      adapter.read(file, project).faults.find(({ message }) => message === left.message) ?? left;
    const message = isUnreadable(left)
      ? left.message
      : `${left.message}, so ${label} runs no hook in this file`;
    throw new InputError(message, `hookport cannot tell what was meant. ${left.help}`, source);
  }
  const dead = handlers.flatMap(({ hook, source }) =>
    (hook.findings ?? [])
      .filter(({ effect }) => effect === "inert")
      .map((finding) => ({
        ...finding,
        host,
        hooks: [hook.name],
        source: text === file.text ? source : undefined,
      })),
  );
  return { text, findings: [...findings, ...dead] };
}
