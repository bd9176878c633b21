// Most hosts do not name their hooks, so a hook is called after what it does.

import { redact } from "../../formats/secrets.ts";
import type { Invocation } from "../../formats/shell/programs.ts";
import { invocations } from "../../formats/shell/programs.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import { slug } from "../../formats/words.ts";
import type { Action } from "../../ir/hook.ts";

const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1|cmd|go)$/;
/** A command that is only a script, with or without an interpreter. */
const ONLY_SCRIPT = /^(?:\w+ )?["'\w$./{}~-]*\/([\w-]+)\.(?:sh|py|[cm]?[jt]s)["']?$/;
/** Names of scripts, folders and subcommands that tell nothing. */
const VAGUE =
  /^(main|index|cli|app|src|bin|cmd|dist|lib|scripts?|hooks?|run(ner|-.*)?|exec|wrapper|dispatch(er)?|)$/;
/** What any inline hook uses to take its payload apart, and to answer. */
const PLUMBING =
  /^(jq|[ef]?grep|rg|sed|awk|cut|tr|head|tail|sort|wc|cat|tee|echo|printf|read|test|\[+|cd|pwd|date|mkdir|dirname|basename|exit|return|true|false|:|set|export|local|case|esac|for|which|type|sleep)$/;
/** Programs that say little without their subcommand. */
const TOOLBOX =
  /^(git|gh|go|cargo|npm|pnpm|yarn|make|just|task|mix|dotnet|docker|ruff|biome|terraform)$/;

/** A word without its folders, ending and version. */
export const stemOf = (word: string): string =>
  slug(
    word
      .replace(/.*[/\\]/, "")
      .replace(/(?<=.)(@.*|\.[a-z]+\d?)$/i, "")
      .replace(/\.hook$/, ""),
  );

const isPlainWord = (word: string): boolean => /^[a-z][\w:-]*$/i.test(word);

/** Git is mostly asked things on the way to a hook's real work. */
const isPlumbing = ({ program, words: [first = ""] }: Invocation): boolean =>
  PLUMBING.test(program) ||
  !/^[\w.@~/\\:-]+$|\/[\w.-]+$/.test(program) ||
  (program === "git" && /^(-|rev-|status|diff|branch|ls-|log|show|symbolic)/.test(first));

/**
 * The script or program that does a command's work. Patterns in `[[ ]]` would pass for commands.
 */
export function workerOf(command: string): Invocation | undefined {
  const all = invocations(command.replace(/\[\[ .*? \]\]/g, ":")).filter(
    (each) => !isPlumbing(each),
  );
  return all.find(({ program }) => SCRIPT.test(program)) ?? all[0];
}

function workerName({ program, words }: Invocation): string {
  const stem = stemOf(program);
  const operands = words.filter((word) => isPlainWord(word) || SCRIPT.test(word)).map(stemOf);
  const [operand] = operands.filter((word) => !VAGUE.test(word));
  if (TOOLBOX.test(stem)) return slug(`${stem} ${operand ?? ""}`);
  if (!VAGUE.test(stem)) return stem;
  const folder = program
    .split(/[/\\]/)
    .slice(0, -1)
    .findLast((part) => isPlainWord(part) && !VAGUE.test(part));
  return slug(folder ?? operand ?? stem);
}

const firstWords = (text: string): string =>
  slug(
    text
      .replace(/\$\([^)]*\)|\$\{?\w+|%\w|\\\w|\[[^\]]*\]/g, " ")
      .split(/[^\w.'-]+/)
      .filter(
        (word) => /[a-z]/i.test(word) && !/^(an?|the|is|are|to|of|in|on|for|with)$/i.test(word),
      )
      .slice(0, 4)
      .join(" ")
      .replace(/ (and|or|must|before|after|when|that)$/, ""),
  );

/** For a command that is all plumbing: what it looks for, writes to, or says. */
function inlineName(command: string): string {
  const all = invocations(command);
  const operandsOf = (program: RegExp): string[] =>
    all
      .filter((each) => program.test(each.program))
      .flatMap(({ words }) => words.find((word) => !word.startsWith("-")) ?? []);
  const [pattern] = operandsOf(/grep$/).map(firstWords).filter(Boolean);
  const refuses = /\bexit[ (]2|"(deny|block)\\?"/.test(command);
  if (pattern && refuses) return slug(`block ${pattern}`);
  const log = stemOf(/(?:>>|\btee -a) *["']?([^\s"';|&]+)/.exec(command)?.[1] ?? "");
  if (log) return log.includes("log") ? log : slug(`log ${log}`);
  const said = operandsOf(/^(echo|printf)$/).map((text) => text.replace(/"\w+": */g, ""));
  const [shown] = operandsOf(/^cat$/).map(stemOf).filter(Boolean);
  return (shown && slug(`show ${shown}`)) || said.map(firstWords).find(Boolean) || "";
}

function commandName(given: string): string {
  const script = ONLY_SCRIPT.exec(given)?.[1];
  if (script && !VAGUE.test(script)) return slug(script);
  const command = redact(given.slice(0, 2000));
  const worker = workerOf(command);
  const comment = /^\s*# *(.+)/.exec(command.replace(/^#!.*/, ""))?.[1];
  if (worker && (SCRIPT.test(worker.program) || !comment)) return workerName(worker);
  return firstWords(comment ?? "") || inlineName(command);
}

export function nameFor(action: Action): string {
  if (action.type === "mcp_tool") return slug(action.tool) || action.type;
  if (action.type !== "command") return action.type;
  return commandName(commandLine(action)) || "command";
}
