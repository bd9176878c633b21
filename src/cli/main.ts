import type { Argv } from "yargs";
import yargs from "yargs";
import { version } from "#assets";
import { suggest } from "../formats/words.ts";
import { InputError } from "../ir/source.ts";
import { convertCommand } from "./commands/convert.ts";
import { explainCommand } from "./commands/explain.ts";
import { generateCommand } from "./commands/generate.ts";
import { hostsCommand } from "./commands/hosts.ts";
import { initCommand } from "./commands/init.ts";
import { lintCommand } from "./commands/lint.ts";
import { normalizeCommand } from "./commands/normalize.ts";
import { removeCommand } from "./commands/remove.ts";
import { testCommand } from "./commands/test.ts";
import { terminal } from "./report/style.ts";
import { asInputError, fail } from "./session.ts";

const commands = [
  convertCommand,
  normalizeCommand,
  initCommand,
  generateCommand,
  removeCommand,
  lintCommand,
  testCommand,
  hostsCommand,
  explainCommand,
];

/** yargs names options without their dashes. */
function usageError(message: string): InputError {
  const plain = message
    .replace(/\s*\n\s*/g, " ")
    .replace(
      /^Invalid values: Argument: (\S+), Given: (.*), Choices: /,
      "--$1 cannot be $2. It takes ",
    )
    .replace(
      /^Not enough arguments following: (.*)/,
      (_, name) => `${name.length > 1 ? "--" : "-"}${name} needs a value`,
    )
    .replace(/^Unknown arguments?: ([^,]*).*/, "There is no option --$1");
  return new InputError(plain, "Add --help to see the options.");
}

function withCommands(parser: Argv): Argv {
  return parser
    .usage(
      "$0 COMMAND\n\nMoves hooks between coding agents so that they still work, and says what did not carry over.",
    )
    .command(commands)
    .completion("completion", "Print a completion script for bash or zsh")
    .command("$0", false, {}, ({ _: [name] }) => {
      const meant =
        name &&
        suggest(
          String(name),
          commands.map(({ command }) => command),
        );
      throw new InputError(
        name === undefined ? "Name a command" : `There is no command "${name}"`,
        meant ? `Did you mean ${meant}?` : "hookport --help lists them.",
      );
    });
}

process.on("uncaughtException", (error) => {
  fail(asInputError(error));
  process.exit();
});

try {
  const words = process.argv.slice(2);
  const parser = yargs(words)
    .scriptName("hookport")
    .parserConfiguration({ "parse-positional-numbers": false, "dot-notation": false })
    .strictOptions()
    .detectLocale(false)
    .version(version)
    .alias("h", "help")
    .wrap(Math.min(terminal("stdout").width, 120))
    .fail((message, error) => {
      throw message ? usageError(message) : error;
    });
  // yargs lays out a command's whole help whenever it runs one, which takes longer than most
  // conversions.
  const named = commands.find(({ command }) => command === words[0]);
  if (named) named.handler(named.builder(parser).parseSync());
  else withCommands(parser).parseSync();
} catch (error) {
  fail(asInputError(error));
}
