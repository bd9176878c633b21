// What hookport puts around a plain entry's command, for sh and for PowerShell at once.
//
// PowerShell ends a line at a carriage return and sh does not, so what follows "#\r" is a comment to
// sh alone. What stands between "<#" and "#>" is one to PowerShell alone. That gets the user's command
// as a string, and so need not be able to parse it in order to skip it. Both shells see one command
// that ends in "}", since a host may put a pipe before it or a here-document after it.

import type { Adapter } from "../../adapters/adapter.ts";
import { type Facts, markOf } from "../../adapters/facts.ts";
import { posixOnlyPart } from "../../formats/shell/posix-only.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Action } from "../../ir/hook.ts";

/** What must happen before a command. */
export interface Prefix {
  /**
   * It ends at once on these hosts, which load the file and have their own copy of the hook. The
   * file's own host wins, since it may have been started from inside one of them.
   */
  skippedOn: Adapter[];
  /** The variable of a folder to start in. */
  root?: string;
}

type Command = Action & { type: "command" };

const START = "#> @'\n";
const END = "\n#\rif ($?) { exit 0 }\r'@); if ($LASTEXITCODE -eq 2) { exit 2 }; exit 1\n}";

/** Words that sh and PowerShell would pass on differently. */
const isAmbiguous = (word: string): boolean =>
  /['"\u2018-\u201e]|^$|^@\w+$|^-[^-].*[.:]/.test(word);

/** Nothing, for a command that cannot stand in both shells' text. */
export function withPrefix(
  action: Command,
  facts: Facts,
  { skippedOn, root }: Prefix,
): string | undefined {
  const command = commandLine(action);
  const endsString = /(^|[\r\n])['\u2018-\u201b]@/.test(command);
  // In that string it would be empty. To sh it is a variable like any other.
  const readsInput = /\$input\b/.test(command) && !posixOnlyPart(command, "powershell");
  if (endsString || readsInput || action.args?.some(isAmbiguous)) return undefined;
  const own = markOf(facts);
  const theirs = skippedOn.map((other) => other.facts.alsoLoads?.variable);
  const isSkipped = theirs.length > 0;
  const inPowerShell = [
    isSkipped &&
      `if (!$env:${own} -and (${theirs.map((name) => `$env:${name}`).join(" + ")})) { exit 0 }`,
    root && `if ($env:${root}) { cd -LiteralPath $env:${root} }`,
    // A payload that came through a pipe is passed on. Naming $input would make PowerShell read stdin.
    "$in = -join (gv input).Value",
    `iex (('', '$in | ')[!!$in] + ${action.args ? "'& ' + " : ""}<#`,
  ];
  const inSh = [
    isSkipped &&
      `[ -z "$${own}" ] && [ -n "${theirs.map((name) => `$${name}`).join("")}" ] && exit 0\n`,
    `{ ${root ? `cd "$${root}"` : ":"}; `,
  ];
  return `#\r& { ${inPowerShell.filter(Boolean).join("; ")}\n${inSh.filter(Boolean).join("")}${START}${command}${END}`;
}

/** As releases before 0.1.1 wrote it, for sh alone. */
const EARLIER =
  /^\{ (?=\[ -z "\$\w+" \] && \[ -n|cd "\$\w+"; )(\[ -z "\$\w+" \] && \[ -n "[$\w]+" \] && exit 0; )?(?:cd "\$\w+"; )?(.*)(?:; |\n)\}$/s;

const hasPrefix = (command: string): boolean =>
  command.startsWith("#\r& {") && command.endsWith(END);

export const withoutPrefix = (command: string): string =>
  hasPrefix(command)
    ? command.slice(command.indexOf(START) + START.length, -END.length)
    : (EARLIER.exec(command)?.[2] ?? command);

/** Nobody else would write our prefix, or that an entry ends at once on other hosts. */
export const isPlainlyOurs = ({ handler: { command } }: Entry): boolean =>
  typeof command === "string" && (hasPrefix(command) || EARLIER.exec(command)?.[1] !== undefined);
