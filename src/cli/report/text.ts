import type { Finding, Grade } from "../../ir/finding.ts";
import type { Project } from "../../ir/source.ts";
import type { HookRow, Report } from "../../translate/report.ts";
import { clip, framer, printable, type Terminal, where, wrap } from "./style.ts";

const gradeColors = { native: "green", bridged: "green", approximate: "yellow", dropped: "red" } as const;
const SHOWN = 5;

function table(rows: HookRow[], { colors, width }: Terminal): string[] {
  const hosts = [...new Set(rows.flatMap(({ targets }) => Object.keys(targets)))];
  const room = Math.max(14, Math.min(32, Math.floor((width - 20 - hosts.length * 13) / 2)));
  const cells = rows.map(({ name, event, filter = "", targets }) => [
    ...[name, event, filter].map((text) => clip(printable(text), room)),
    ...hosts.map((host) => targets[host as keyof typeof targets]?.grade ?? ""),
  ]);
  const header = ["hook", "event", "filter", ...hosts];
  const widths = header.map((title, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length));
  const line = (row: string[], paint: (text: string, column: number) => string): string =>
    row
      .map((text, column) => paint(text, column) + " ".repeat((widths[column] ?? 0) - text.length))
      .join("  ")
      .trimEnd();
  const paint = (text: string, column: number): string => (column > 2 && text ? colors[gradeColors[text as Grade]](text) : text);
  return [line(header, colors.bold), ...cells.map((row) => line(row, paint))];
}

/** Findings that say the same thing, of several hooks or hosts. */
function grouped(findings: Finding[]): [Finding, ...Finding[]][] {
  const groups = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const key = finding.code + finding.message;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()];
}

function problem(group: [Finding, ...Finding[]], terminal: Terminal, frame: ReturnType<typeof framer>): string[] {
  const { colors } = terminal;
  const [{ severity, code, message, help, source }] = group;
  const label = `${severity}[${code}]`;
  const places = [
    ...new Set(group.flatMap((each) => (each.source ? `${where(each.source)}${each.hook ? ` ${printable(each.hook)}` : ""}` : []))),
  ];
  return [
    `${colors.bold(colors[severity === "error" ? "red" : "yellow"](label))} ${wrap(message, terminal, label.length + 1, 2)}`,
    ...places.slice(0, 1).map((place) => `  ${colors.cyan(place)}`),
    ...(source ? frame(source) : []),
    ...places.slice(1, SHOWN).map((place) => `  also ${colors.cyan(place)}`),
    ...(places.length > SHOWN ? [`  and ${places.length - SHOWN} more`] : []),
    `  ${colors.bold("help:")} ${wrap(help, terminal, 8, 8)}`,
  ];
}

function notes(findings: Finding[], hooks: number, terminal: Terminal): string[] {
  const lines = grouped(findings).map((group) => {
    const [{ message, code, accepted }] = group;
    const names = [...new Set(group.flatMap(({ hook }) => hook ?? []))];
    const whose = names.length === 0 || hooks === 1 ? "" : ` (${names.length > 2 ? `${names.length} hooks` : names.join(", ")})`;
    return `  - ${wrap(`${message}${whose}${accepted ? ` [accepted: ${code}]` : ""}`, terminal, 4, 4)}`;
  });
  return lines.length > 0 ? [terminal.colors.bold("Notes"), ...lines.map(terminal.colors.dim)] : [];
}

function fileLines({ files, withheld }: Report, isWritten: boolean, { colors }: Terminal): string[] {
  if (withheld)
    return [colors.red(`Nothing was written: ${withheld === "strict" ? "--strict allows no loss" : "it would undo a hand edit"}.`)];
  const changed = files.filter(({ change }) => change !== "unchanged");
  if (changed.length === 0) return [files.length > 0 ? "Everything is up to date." : "There is nothing to write."];
  const verb = (change: string): string => (isWritten ? change : `would ${change.slice(0, -1)}`);
  const isStored = ({ path }: { path: string }): boolean => path.includes(".hookport/");
  const stored = changed.filter(isStored);
  const folder = stored[0]?.path.replace(/(?<=\.hookport\/(local\/)?)(?!local\/).*/, "");
  const counts = ["created", "updated", "deleted"].flatMap((change) => {
    const count = stored.filter((file) => file.change === change).length;
    return count > 0 ? `${verb(change)} ${count}` : [];
  });
  return [
    ...changed.filter((file) => !isStored(file)).map(({ path, change }) => `${verb(change)} ${colors.bold(printable(path))}`),
    ...(folder
      ? [`${counts.join(", ")} in ${colors.bold(folder)}${folder === ".hookport/" && isWritten ? " (commit this folder too)" : ""}`]
      : []),
  ];
}

/** `files` says what became of the report's files; without it they are not listed. */
export function formatText(report: Report, read: Project, terminal: Terminal, files?: "written" | "planned"): string {
  const frame = framer(read, terminal);
  const isMinor = ({ severity, accepted }: Finding): boolean => severity === "info" || accepted === true;
  const steps = report.withheld ? [] : report.findings.filter(({ code }) => code === "trust-needed");
  const minor = report.findings.filter((finding) => isMinor(finding) && finding.code !== "trust-needed");
  const sections = [
    report.hooks.length > 0 ? table(report.hooks, terminal) : [],
    ...grouped(report.findings.filter((finding) => !isMinor(finding))).map((group) => problem(group, terminal, frame)),
    notes(minor, report.hooks.length, terminal),
    files || report.withheld ? fileLines(report, files === "written", terminal) : [],
    ...steps.map(({ message, help }) => [
      `${terminal.colors.bold(terminal.colors.yellow("Next:"))} ${wrap(`${message}. ${help}`, terminal, 6, 2)}`,
    ]),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}
