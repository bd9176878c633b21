// The support matrix and the explanations, from the facts tables and the rules. The docs pages are
// this same text.
import type { Facts } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { eventNames } from "../../ir/event.ts";
import { codes } from "../../ir/finding.ts";
import type { Effect } from "../../ir/verdict.ts";
import type { Example, Rule } from "../../lint/rule.ts";
import { rules } from "../../lint/rules/index.ts";

const letters: Record<Effect, string> = {
  block: "B",
  ask: "Q",
  allow: "G",
  rewrite: "W",
  context: "C",
  replace: "R",
  halt: "H",
};

export const LEGEND =
  "What a converted hook can do there: B block, Q ask the user, G grant, W rewrite the call, C add context, R replace the result, H end the turn, + only run. ? marks a guessed event name, map one that you must give with --map, and - an event that the host lacks. * means that all other effects are not documented.";

function cell({ events, unverified }: Facts, event: string): string {
  const offered = events.filter(({ role }) => role !== "source");
  const fact =
    offered.find((each) => each.event === event) ??
    (event === "tool-failure"
      ? offered.find(({ outcomes }) => outcomes?.includes("nonzero"))
      : undefined);
  if (!fact) return "-";
  return fact.naming === "unknown"
    ? "map"
    : (fact.can.map((effect) => letters[effect]).join("") || "+") +
        (fact.naming ? "?" : "") +
        (unverified ? "*" : "");
}

export const hostTable = (): string[][] => [
  ["host", "checked against", "project file", "handlers"],
  ...adapters.map(({ facts: { id, evidence, files, handlers } }) => [
    id,
    `${evidence.checked} (${evidence.version})`,
    files.project?.[0] ?? "",
    handlers.join(", "),
  ]),
];

export const eventTable = (): string[][] => [
  ["event", ...adapters.map(({ facts }) => facts.id)],
  ...eventNames.map((event) => [event, ...adapters.map(({ facts }) => cell(facts, event))]),
];

export const markdownTable = ([header = [], ...rows]: string[][]): string =>
  [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

function formatExample(title: string, example: Example): string {
  const files = Object.entries(example).map(
    ([path, content]) =>
      `// ${path}\n${typeof content === "string" ? content.trimEnd() : JSON.stringify(content)}`,
  );
  return `${title}:\n\n\`\`\`jsonc\n${files.join("\n")}\n\`\`\``;
}

export const formatRule = ({ code, summary, explanation, os, bad, good }: Rule): string =>
  [
    `## ${code}`,
    `${summary}. ${explanation}${os ? ` It applies with \`--os ${os}\`.` : ""}`,
    formatExample("Reported", bad),
    formatExample("Fine", good),
  ].join("\n\n");

export function allExplanations(): string {
  const findings = markdownTable([
    ["Code", "Meaning"],
    ...Object.entries(codes).map(([code, meaning]) => [`\`${code}\``, meaning]),
  ]);
  return `# Lint rules\n\n${rules.map(formatRule).join("\n\n")}\n\n# Findings of a conversion\n\n${findings}\n`;
}
