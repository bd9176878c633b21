import type { ArgumentsCamelCase, Argv, InferredOptionTypes, Options } from "yargs";
import { InputError } from "../ir/source.ts";
import { inSession, type Session } from "./session.ts";

type Flags = Record<string, Options>;
export type Arguments<Given extends Flags> = InferredOptionTypes<Given> & { files: string[] };

export interface Command {
  command: string;
  describe: string;
  builder(yargs: Argv): Argv;
  handler(args: ArgumentsCamelCase): void;
}

interface Definition<Given extends Flags> {
  /** Starts with the command's name. */
  usage: string;
  summary: string;
  details: string;
  flags: Given;
  examples: Record<string, string>;
  /** Returns the exit status. */
  run(session: Session, args: Arguments<Given>): number | Promise<number>;
}

export function defineCommand<Given extends Flags>({
  usage,
  summary,
  details,
  flags,
  examples,
  run,
}: Definition<Given>): Command {
  return {
    command: usage.replace(/ .*/, ""),
    describe: summary,
    builder: (yargs) =>
      yargs
        .usage(`$0 ${usage}\n\n${details}`)
        .options(flags as Flags)
        .example(Object.entries(examples).map(([line, meaning]) => [`$0 ${line}`, meaning])),
    // yargs reads a declared positional again as an option, which loses "-".
    handler: (args) =>
      void inSession(args as object, (session) => {
        const files = args._.slice(1).map(String);
        if (files.length > 0 && !/ \[?[A-Z]/.test(usage)) {
          throw new InputError(
            `${usage} takes no "${files[0]}"`,
            "Choose hosts with --to, and the project with -C DIR.",
          );
        }
        return run(session, { ...args, files } as Arguments<Given>);
      }),
  };
}
