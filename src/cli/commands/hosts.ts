import { adapters } from "../../adapters/index.ts";
import { type Command, defineCommand } from "../command.ts";
import { textOption } from "../options.ts";
import { eventTable, hostTable, LEGEND, markdownTable } from "../report/reference.ts";
import { columns, terminal, wrap, write } from "../report/style.ts";

function format(kind?: string): string {
  const tables = [hostTable(), eventTable()];
  const screen = terminal("stdout");
  if (kind === "markdown") return [...tables.map(markdownTable), LEGEND].join("\n\n");
  if (kind !== "json")
    return [
      ...tables.map((rows) => columns(rows, screen.colors.bold).join("\n")),
      wrap(LEGEND, screen, 0, 0),
    ].join("\n\n");
  const hosts = adapters.map(
    ({ facts: { id, label, evidence, files, events, tools, handlers } }) => ({
      id,
      label,
      evidence,
      files,
      events,
      tools,
      handlers,
    }),
  );
  return JSON.stringify({ hosts }, null, 2);
}

export const hostsCommand: Command = defineCommand({
  usage: "hosts",
  summary: "Show what each host supports",
  details: "Lists the hosts, how each was checked, and what a hook can do on each of their events.",
  flags: {
    format: { ...textOption("format", "How to print it"), choices: ["text", "json", "markdown"] },
  },
  examples: {
    hosts: "The support matrix",
    "hosts --format json": "With each host's own event and tool names",
  },
  run(_, args) {
    write("stdout", `${format(args.format)}\n`);
    return 0;
  },
});
