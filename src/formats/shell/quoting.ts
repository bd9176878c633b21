/** Text as one word of a POSIX shell command. */
export const shellWord = (text: string): string => (/^[\w./:@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A list of commands as one, so that a pipe before it or a redirection after it applies to all of them. */
export const grouped = (list: string): string => (/[#\n]|[;&]\s*$/.test(list) ? `{ ${list}\n}` : `{ ${list}; }`);

/** For each character of a command: `.` for code, `'` or `"` inside such quotes, and `#` in a comment or a here-document. */
export function quotingOf(command: string): string {
  const open: string[] = [];
  let [result, ending] = ["", ""];
  while (result.length < command.length) {
    const [at, inside] = [result.length, open.at(-1) === '"' ? '"' : "."];
    const [mark, rest] = [command.charAt(at), command.slice(at, at + 80)];
    const until = (text: string, from: number): number =>
      (command.includes(text, from) ? command.indexOf(text, from) : command.length) - at;
    if (mark === "\\") result += inside === '"' ? "''" : "'.";
    else if (rest.startsWith("$(")) result += open.push("(") && `${inside}.`;
    else if (mark === '"') result += (inside === '"' ? open.pop() : open.push('"')) && '"';
    else if (inside === '"') result += '"';
    else if (mark === "'") result += "'".repeat(until("'", at + 1) + 1);
    else if (mark === "#" && !/\S/.test(command.charAt(at - 1))) result += "#".repeat(until("\n", at));
    else if (mark === "\n" && ending) [result, ending] = [result + "#".repeat(until(`\n${ending}`, at) + ending.length + 1), ""];
    else {
      if (mark === "(") open.push("(");
      if (mark === ")") open.pop();
      if (command.charAt(at - 1) !== "<") ending = /^<<-? *["']?(\w+)/.exec(rest)?.[1] ?? ending;
      result += ".";
    }
  }
  return result.slice(0, command.length);
}

/** The command with the parts that are in any of these `kinds` of quoting blanked. Positions stay. */
export function blanked(command: string, kinds: string): string {
  const quoting = quotingOf(command);
  return command.replace(/[^\n]/g, (character, at: number) => (kinds.includes(quoting.charAt(at)) ? " " : character));
}

/** The commands of a script that are redirected to or from the terminal, with no `||` or `if` to catch a failure. */
export function terminalUses(script: string): string[] {
  const lines = script.includes("/dev/tty") ? blanked(script, "#'").split(/[\n;]/) : [];
  return lines.filter((line) => /[<>]\s*"?\/dev\/tty\b/.test(line) && !/\|\||^\s*if\b/.test(line));
}

/** A program with its arguments, as one line for a shell. The hosts' placeholders stay variables. */
export function commandLine({ command, args }: { command: string; args?: string[] }): string {
  const word = (text: string): string =>
    text
      .split(/(\$\{[A-Z_]+_(?:DIR|ROOT|DATA|OPTION_\w+)\})/)
      .map((part, index) => (index % 2 ? `"${part}"` : part && shellWord(part)))
      .join("") || "''";
  return args ? [command, ...args].map(word).join(" ") : command;
}
