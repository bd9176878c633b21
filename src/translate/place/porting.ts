// What a script must handle when it runs on another host without the bridge.
import type { EventFact, ToolFact } from "../../adapters/facts.ts";
import { listed } from "../../formats/words.ts";
import { envOf } from "../../ir/hook.ts";
import type { Translation } from "./route.ts";

type Item = string | false | undefined;

function ofProcess({ hook: { run }, target }: Translation): Item[] {
  const spelled = (folder = "."): string => (folder === "." ? "the project" : folder);
  const ours = spelled(run.cwd);
  const theirs = spelled(target.process.folder?.project);
  const needed = Object.keys({
    ...run.plugin?.options,
    ...(!target.fields.includes("env") && envOf(run)),
  });
  return [
    ours !== theirs && `it runs in ${theirs}, not in ${ours}`,
    needed.length > 0 && `${listed(needed)} must be set`,
    run.windows !== undefined &&
      !target.fields.includes("windows") &&
      "its command for Windows is not used",
    run.failClosed &&
      !target.fields.includes("failClosed") &&
      "a failure no longer blocks by a setting",
  ];
}

function ofTools({ source }: Translation, tools: ToolFact[]): Item {
  const isFamiliar = (tool: ToolFact): boolean =>
    source.tools.some(
      ({ name, fields }) =>
        name === tool.name &&
        Object.values(tool.fields).every((field) => Object.values(fields).includes(field)),
    );
  const shapes = tools
    .filter((tool) => !isFamiliar(tool))
    .map(({ name, fields }) => `${name} {${Object.values(fields).join(", ")}}`);
  return shapes.length > 0 && `calls arrive as ${listed(shapes, "or")}`;
}

function ofShell({ hook, source, target }: Translation): Item[] {
  const unset = Object.entries(source.process.variables)
    .filter(([name, meaning]) =>
      /^plugin/.test(String(meaning))
        ? hook.run.plugin
        : meaning === "root" && !(name in target.process.variables),
    )
    .map(([name]) => `$${name}`);
  return [
    unset.length > 0 && `${listed(unset)} ${unset.length > 1 ? "are" : "is"} not set`,
    String(source.process.shell) !== String(target.process.shell) &&
      `the shell is ${target.process.shell[0]}`,
    source.process.pipes && !target.process.pipes && "/dev/stdin cannot be opened",
  ];
}

function ofEvent({ source, from, target }: Translation, to: EventFact): Item[] {
  const lost = from.can.filter((effect) => !to.can.includes(effect));
  return [
    lost.length > 0 && `an answer cannot ${listed(lost, "or")}`,
    String(from.outcomes) !== String(to.outcomes) &&
      `it runs on the outcomes ${listed(to.outcomes ?? [])}`,
    from.event === "stop" &&
      source.stopRounds &&
      !target.stopRounds &&
      "nothing caps the rounds of a stop gate",
    `its payload and its answer must be in the form of ${target.label}`,
  ];
}

export function mustHandle(translation: Translation, to: EventFact, tools: ToolFact[]): string {
  return [
    ...ofProcess(translation),
    ofTools(translation, tools),
    ...ofShell(translation),
    ...ofEvent(translation, to),
  ]
    .filter(Boolean)
    .join("; ");
}
