import { adapters, hostIds } from "../../adapters/index.ts";
import { distinct, groupBy } from "../../formats/collections.ts";
import { listed } from "../../formats/words.ts";
import type { Finding, Grade } from "../../ir/finding.ts";
import type { Project } from "../../ir/source.ts";
import type { FindingPlace, HookRow } from "../../translate/report.ts";
import { placesIn } from "../../translate/report.ts";
import type { EditReport } from "../../workspace/edits.ts";
import { clip, columns, framer, printable, type Terminal, where, wrap } from "./style.ts";

export type Shown = EditReport & { text?: string };

/** What to print beside the findings. */
export interface TextOptions {
  /** What became of the report's files. Without it they are not listed. */
  files?: "written" | "planned";
  omitsTable?: boolean;
  verbose?: boolean;
}

const gradeColors = {
  native: "green",
  bridged: "green",
  approximate: "yellow",
  dropped: "red",
} as const;
const SHOWN = 5;
/** Beyond this many notes, the least of them are only counted. */
const NOTES = 10;

/** On a narrow screen the filter goes first, and then the hosts are split over several tables. */
function table(rows: HookRow[], { colors, width }: Terminal): string[] {
  const hosts = hostIds.filter((id) => rows.some(({ targets }) => targets[id]));
  const paint = (text: string): string =>
    Object.hasOwn(gradeColors, text) ? colors[gradeColors[text as Grade]](text) : text;
  const GRADE = 13;
  const labels = rows.map(({ name, event, filter = "" }) =>
    [name, event, filter].map((text) => clip(printable(text), width < 100 ? 22 : 32)),
  );
  const widthOf = (count: number): number =>
    [0, 1, 2]
      .slice(0, count)
      .reduce(
        (sum, column) =>
          sum + 2 + labels.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 6),
        0,
      );
  const kept = widthOf(3) + hosts.length * GRADE <= width ? 3 : 2;
  const fitting = Math.min(
    Math.max(Math.floor((width - widthOf(kept)) / GRADE), 1),
    hostIds.length,
  );
  return Array.from({ length: Math.ceil(hosts.length / fitting) || 1 }, (_, part) => {
    const some = hosts.slice(part * fitting, (part + 1) * fitting);
    const cells = rows.map(({ targets }, index) =>
      (labels[index] ?? []).slice(0, kept).concat(some.map((host) => targets[host]?.grade ?? "-")),
    );
    return columns(
      [[...["hook", "event", "filter"].slice(0, kept), ...some], ...cells],
      colors.bold,
      (text, column) => (column < kept ? text : paint(text)),
    ).join("\n");
  }).map((text, part) => (part > 0 ? `\n${text}` : text));
}

/**
 * Findings that say the same thing, of several places or hosts. The first of each group names all
 * its hosts.
 */
function grouped(findings: Finding[]): [Finding, ...Finding[]][] {
  const labels = new Map(adapters.map(({ facts }) => [facts.id, facts.label]));
  const hostless = ({ message, host = "" }: Finding): string =>
    labels.has(host) ? message.replace(labels.get(host) ?? "", "\0") : message;
  const groups = groupBy(
    findings,
    (finding) => finding.code + finding.severity + hostless(finding),
  );
  return [...groups.values()].map(([first, ...rest]) => {
    const hosts = distinct([first, ...rest].map(({ host = "" }) => labels.get(host) ?? ""));
    if (hosts.length === 1 || hostless(first) === first.message) return [first, ...rest];
    const shared = hostless(first)
      .replace("\0", "the host")
      .replace(/^./, (letter) => letter.toLowerCase());
    return [{ ...first, message: `${listed(hosts)}: ${shared}` }, ...rest];
  });
}

function problem(
  { severity, code, message, help, source }: Finding,
  all: FindingPlace[],
  terminal: Terminal,
  frame: ReturnType<typeof framer>,
): string[] {
  const { colors } = terminal;
  const label = `${severity}[${code}]`;
  const places = [
    ...new Map(
      all
        .filter((each) => each.source ?? each.hook)
        .map((each) => [each.hook ?? each.source, each]),
    ).values(),
  ];
  const [first, ...others] = places
    .slice(0, SHOWN)
    .map((each) =>
      colors.cyan(
        [each.source && where(each.source), each.hook && printable(each.hook)]
          .filter(Boolean)
          .join(" "),
      ),
    );
  return [
    `${colors.bold(colors[severity === "error" ? "red" : "yellow"](label))} ${wrap(message, terminal, label.length + 1, 2)}`,
    ...(first ? [`  ${first}`] : []),
    ...(source ? frame(source) : []),
    ...others.map((place) => `  also ${place}`),
    ...(places.length > SHOWN ? [`  and ${places.length - SHOWN} more`] : []),
    `  ${colors.bold("help:")} ${wrap(help, terminal, 8, 8)}`,
  ];
}

function noteText(group: [Finding, ...Finding[]], namesHooks: boolean): string {
  const [{ message, code, accepted }] = group;
  const names = namesHooks ? distinct(group.flatMap(({ hooks = [] }) => hooks)) : [];
  const lines =
    code === "repaired" ? distinct(group.map(({ source }) => source?.line)).slice(0, 12) : [];
  return [
    message,
    names.length > 0 && `(${names.length > 2 ? `${names.length} hooks` : names.join(", ")})`,
    lines.length > 0 && `(line ${lines.join(", ")})`,
    accepted && `[accepted: ${code}]`,
  ]
    .filter(Boolean)
    .join(" ");
}

function notes(findings: Finding[], hooks: number, terminal: Terminal, verbose = false): string[] {
  const all = grouped(findings);
  const shown =
    verbose || all.length <= NOTES
      ? all
      : all.filter(
          ([{ code }]) =>
            !["host-differs", "halt-weakened", "output-kept", "allow-grants-nothing"].includes(
              code,
            ),
        );
  const lines = shown.map((group) => `  - ${wrap(noteText(group, hooks !== 1), terminal, 4, 4)}`);
  if (shown.length < all.length)
    lines.push(
      `  - ${all.length - shown.length} smaller differences between the hosts; --verbose lists them`,
    );
  return lines.length > 0 ? [terminal.colors.bold("Notes"), ...lines.map(terminal.colors.dim)] : [];
}

const whyWithheld = {
  strict: "--strict allows no loss",
  "hand-edit": "it would undo a hand edit",
  "linked-file": "it would follow a link",
};

function fileLines(
  { files, withheld, folders = [] }: Shown,
  isWritten: boolean,
  { colors }: Terminal,
): string[] {
  if (withheld) return [colors.red(`Nothing was written: ${whyWithheld[withheld]}.`)];
  const changed = files.filter(({ change }) => change !== "unchanged");
  if (changed.length === 0)
    return [files.length > 0 ? "Everything is up to date." : "There is nothing to change."];
  const verb = (change: string): string => (isWritten ? change : `would ${change.slice(0, -1)}`);
  // Files that are hookport's own business are counted by folder.
  const folderOf = (path: string): string | undefined =>
    folders.find((folder) => path.startsWith(`${folder.path}/`))?.path.concat("/") ??
    /^.*?\.hookport\/(local\/)?/.exec(path)?.[0];
  const counted = distinct(changed.flatMap(({ path }) => folderOf(path) ?? [])).map((folder) => {
    const counts = ["created", "updated", "deleted"].flatMap((change) => {
      const count = changed.filter(
        (file) => file.change === change && folderOf(file.path) === folder,
      ).length;
      return count > 0 ? `${verb(change)} ${count} file${count > 1 ? "s" : ""}` : [];
    });
    const isToCommit =
      folder === ".hookport/" &&
      isWritten &&
      changed.some(({ path, change }) => change === "created" && folderOf(path) === folder);
    return `${counts.join(", ")} in ${colors.bold(printable(folder))}${isToCommit ? " (commit this folder too)" : ""}`;
  });
  const copies = [
    ...new Set(
      folders.flatMap((folder) =>
        Object.values(folder.files).flatMap((file) => ("copyOf" in file ? file.copyOf : [])),
      ),
    ),
  ];
  return [
    ...changed
      .filter(({ path }) => !folderOf(path))
      .map(({ path, change }) => `${verb(change)} ${colors.bold(printable(path))}`),
    ...counted,
    ...(copies.length > 0
      ? [
          `with copies of ${printable(copies.slice(0, 20).join(", "))}${copies.length > 20 ? ` and ${copies.length - 20} more` : ""}`,
        ]
      : []),
  ];
}

export function formatText(
  report: Shown,
  read: Project,
  terminal: Terminal,
  { files, omitsTable, verbose }: TextOptions,
): string {
  const frame = framer(read, terminal);
  const placesOf = placesIn(report);
  const isMinor = ({ severity, accepted }: Finding): boolean =>
    severity === "info" || accepted === true;
  const steps = report.withheld
    ? []
    : report.findings.filter(({ code }) => code === "trust-needed");
  const minor = report.findings.filter(
    (finding) => isMinor(finding) && finding.code !== "trust-needed",
  );
  const sections = [
    report.hooks.length > 0 && !omitsTable ? table(report.hooks, terminal) : [],
    ...grouped(report.findings.filter((finding) => !isMinor(finding))).map((group) =>
      problem(group[0], group.flatMap(placesOf), terminal, frame),
    ),
    notes(minor, report.hooks.length, terminal, verbose),
    files || report.withheld ? fileLines(report, files === "written", terminal) : [],
    ...steps.map(({ message, help }) => [
      `${terminal.colors.bold(terminal.colors.yellow("Next:"))} ${wrap(`${message}. ${help}`, terminal, 6, 2)}`,
    ]),
    ...(files === "written" ? (report.steps ?? []) : []).map(({ title, commands }) => [
      `${terminal.colors.bold(title)}:`,
      ...commands.map((line) => `  ${printable(line)}`),
    ]),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}
