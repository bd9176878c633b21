import yargs from "yargs/yargs";
import { InputError } from "../ir/source.ts";
import { convertCommand } from "./convert.ts";
import { fail } from "./session.ts";

/** The package's version. The build fills it in. */
declare const VERSION: string;

// A reader such as `head` may leave before the report ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  yargs(process.argv.slice(2))
    .scriptName("hookport")
    .usage("$0 COMMAND\n\nMoves hooks between coding agents so that they still work, and says what did not carry over.")
    .parserConfiguration({ "parse-positional-numbers": false, "dot-notation": false })
    .command(convertCommand)
    .command("$0", false, {}, ({ _: [name] }) => {
      throw new InputError(name === undefined ? "Name a command" : `There is no command "${name}"`, "hookport --help lists them.");
    })
    .strictOptions()
    .detectLocale(false)
    .version(VERSION)
    .alias("h", "help")
    .wrap(Math.min(process.stdout.columns || 120, 120))
    .fail((message, error) => {
      throw message ? new InputError(message.replace(/\s*\n\s*/g, " "), "Add --help to see the options.") : error;
    })
    .parseSync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  fail(error);
}
