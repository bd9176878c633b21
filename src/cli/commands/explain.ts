import { suggest } from "../../formats/words.ts";
import { codes, ruleCodes } from "../../ir/finding.ts";
import { InputError } from "../../ir/source.ts";
import { rules } from "../../lint/rules/index.ts";
import { type Command, defineCommand } from "../command.ts";
import { allExplanations, formatRule } from "../report/reference.ts";
import { write } from "../report/style.ts";

function explain(code: string): string {
  const rule = rules.find((each) => each.code === code);
  if (rule) return `${formatRule(rule)}\n`;
  if (Object.hasOwn(codes, code)) return `## ${code}\n\n${codes[code as keyof typeof codes]}\n`;
  const meant = suggest(code, [...Object.keys(codes), ...ruleCodes]);
  throw new InputError(
    `There is no finding "${code}"`,
    meant ? `Did you mean ${meant}?` : "hookport explain lists them all.",
  );
}

export const explainCommand: Command = defineCommand({
  usage: "explain [CODE]",
  summary: "Explain a finding or a lint rule",
  details: "Without a code, it explains them all.",
  flags: {},
  examples: { "explain dead-matcher": "One rule, with a bad and a good example" },
  run(_, { files }) {
    write("stdout", files.length > 0 ? files.map(explain).join("\n") : allExplanations());
    return 0;
  },
});
