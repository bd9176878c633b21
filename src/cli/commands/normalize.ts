import { InputError } from "../../ir/source.ts";
import { normalize } from "../../translate/normalize.ts";
import { type Arguments, type Command, defineCommand } from "../command.ts";
import { hostOf, options, reporting } from "../options.ts";
import type { Session } from "../session.ts";

const flags = {
  from: options.from,
  write: { type: "boolean", describe: "Rewrite the files instead of printing one" },
  check: options.check,
  "dry-run": options["dry-run"],
  accept: options.accept,
  map: options.map,
  ...reporting,
} as const;

function run(
  session: Session,
  { files, from, write, check, "dry-run": dryRun, format }: Arguments<typeof flags>,
): number {
  const prints = !write && !check && !dryRun && format !== "json";
  if (files.length === 0)
    throw new InputError("Name a FILE", "For example: hookport normalize .afk/hooks.json");
  if (prints && files.length > 1)
    throw new InputError("Only one file can be printed", "Add --write or --check.");
  if (write && files.includes("-"))
    throw new InputError("Standard input cannot be rewritten", "Leave out --write.");
  const report = normalize({
    ...session.planOptions,
    sources: files.map((file) => session.source(file)),
    from: hostOf(from),
  });
  const text = report.files[0]?.text ?? "";
  if (prints) return session.concludeWithText({ ...report, text });
  if (write || check || dryRun) return session.conclude(report);
  session.print({ ...report, text }, "stdout");
  return 0;
}

export const normalizeCommand: Command = defineCommand({
  usage: "normalize FILE…",
  summary: "Put a legacy or sloppy file into its host's current form",
  details:
    "Prints the file with its repairs made, and reports each. All else in it stays as it is. - is stdin.",
  flags,
  examples: {
    "normalize .afk/hooks.json": "Print it as a list of definitions",
    "normalize .claude/settings.json --write": "Repair it in place",
    "normalize .cursor/hooks.json --check": "Exit 1 if it needs repair",
  },
  run,
});
