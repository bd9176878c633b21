import { distinct } from "../../formats/collections.ts";
import type { Result } from "../../play/play.ts";
import { clip, columns, printable, type Terminal, wrap } from "./style.ts";

export interface Played {
  name: string;
  expect?: "block" | "allow";
  results: (Result & { passed?: boolean })[];
}

function summary({ reason, rewritten, context, runs, notes }: Result): string {
  const said =
    reason ??
    (rewritten ? `rewritten to ${JSON.stringify(rewritten)}` : context && `context: ${context}`);
  return (
    said ||
    runs.find(({ verdict }) => verdict.message)?.verdict.message ||
    notes[0] ||
    ""
  ).replace(/\s*\n\s*/g, " ");
}

function details({ host, runs }: Result, { colors }: Terminal): string[] {
  return runs.flatMap(({ hook, payload, reply: { status, stdout, stderr, failure } }) => [
    colors.bold(`${host}: ${printable(hook)} (${failure ? printable(failure) : `exit ${status}`})`),
    ...Object.entries({ stdin: JSON.stringify(payload), stdout, stderr }).flatMap(([name, text]) =>
      text.trim() ? `  ${name}: ${printable(text.trim())}` : [],
    ),
  ]);
}

function table({ name, expect, results }: Played, terminal: Terminal, verbose?: boolean): string[] {
  const { colors, width } = terminal;
  const isWide = width >= 150;
  const rows = results.map((result) => {
    const { host, tool = "", verdict, passed, runs, milliseconds } = result;
    const fired = distinct(runs.map(({ hook }) => hook).filter((hook) => hook !== "bridge"));
    const cells = [
      host,
      clip(tool, 20),
      passed === false ? `${verdict} ✗` : verdict,
      clip(fired.join(", ") || "-", isWide ? 40 : 24),
      `${milliseconds} ms`,
    ];
    return [...cells, ...(isWide ? [clip(summary(result), Math.min(width, 400) - 100)] : [])].map(
      printable,
    );
  });
  const reasons = isWide ? [] : distinct(results.map(summary)).filter(Boolean);
  const sayers = (reason: string): string =>
    distinct(results.flatMap((result) => (summary(result) === reason ? result.host : []))).join(
      ", ",
    );
  const paint = (text: string, column: number): string =>
    column !== 2
      ? text
      : text.endsWith("✗")
        ? colors.red(text)
        : expect
          ? colors.green(text)
          : colors.bold(text);
  return [
    colors.bold(printable(name)) + (expect ? ` (expect ${expect})` : ""),
    ...columns(
      [["host", "tool", "verdict", "hooks", "time", ...(isWide ? ["reason"] : [])], ...rows],
      colors.dim,
      paint,
    ).map((line) => `  ${line}`),
    ...reasons.map(
      (reason) => `  - ${wrap(`${sayers(reason)}: ${clip(reason, 600)}`, terminal, 4, 4)}`,
    ),
    ...(verbose ? results.flatMap((result) => details(result, terminal)) : []),
  ];
}

export function formatPlayed(
  played: Played[],
  notes: { host: string; message: string }[],
  terminal: Terminal,
  verbose?: boolean,
): string {
  const skipped = played.flatMap(({ results }) =>
    results.flatMap(({ host, notes: own }) => own.map((message) => ({ host, message }))),
  );
  const lines = [
    ...new Set(
      [...notes, ...skipped].map(
        ({ host, message }) => `  - ${wrap(`${host}: ${message}`, terminal, 4, 4)}`,
      ),
    ),
  ];
  const crashed = new Set(
    played.flatMap(({ results }) =>
      results.flatMap(({ runs }) =>
        runs.flatMap(({ hook, verdict }) =>
          /^Hook .* failed: |^hookport/s.test(verdict.message ?? "") ? hook : [],
        ),
      ),
    ),
  );
  if (crashed.size > 0)
    lines.push(
      terminal.colors.yellow(
        `  - ${wrap(`These hooks failed, and so checked nothing: ${[...crashed].join(", ")}`, terminal, 4, 4)}`,
      ),
    );
  const judged = played.filter(({ expect }) => expect);
  const failed = judged.filter(({ results }) =>
    results.some(({ passed }) => passed === false),
  ).length;
  const sections = [
    ...played.map((each) => table(each, terminal, verbose)),
    lines.length > 0 ? [terminal.colors.bold("Notes"), ...lines] : [],
    judged.length > 0
      ? [
          terminal.colors[failed > 0 ? "red" : "green"](
            `${judged.length - failed} passed, ${failed} failed`,
          ),
        ]
      : [],
  ];
  return sections
    .flatMap((section) => (section.length > 0 ? `${section.join("\n")}\n` : []))
    .join("\n");
}
