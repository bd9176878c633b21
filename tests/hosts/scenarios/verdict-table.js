import { expect } from "vitest";
import { isWindows } from "../../support/process.js";

/** Gives the answer of the row that the command names. */
function answer({ toolArgs, tool_input = toolArgs }, { data, exit }) {
  const row = data[/^touch (row\d+)\.txt$/.exec(tool_input.command)?.[1]];
  if (row?.hangs) setTimeout(() => {}, 20_000);
  else if (row) exit(row.status ?? 0, row.stderr, row.stdout);
}

/**
 * One turn with a shell call for each row. `$R` stands for a text that is the row's alone. A row
 * `runs` or not, and the model is `told` that text or not; `rewritten` means that `touch $R` ran
 * instead.
 */
export function verdictTable(name, hooks, handler, rows) {
  const all = Object.entries(rows).map(([label, row], index) => ({
    label,
    row,
    id: `row${index}`,
    text: `R${index}R`,
  }));
  const data = Object.fromEntries(
    all.map(({ id, row, text }) => [id, JSON.parse(JSON.stringify(row).replaceAll("$R", text))]),
  );
  const check =
    ({ id, text }, { runs, told, rewritten = false }) =>
    (run) => {
      expect({ runs: run.has(`${id}.txt`), rewritten: run.has(text) }).toEqual({ runs, rewritten });
      if (told !== undefined) expect(run.told.includes(text)).toBe(told);
    };
  const differences = (each) =>
    Object.fromEntries(
      Object.entries(each.row.differs ?? {}).map(([hosts, [code, instead]]) => [
        hosts,
        [code, check(each, instead)],
      ]),
    );
  return {
    name,
    isShellGuard: true,
    rows: all,
    files: hooks({
      on: "PreToolUse",
      matcher: "Bash",
      run: answer,
      data,
      timeout: isWindows ? 8 : 2,
      ...handler,
    }),
    steps: all.map(({ id }) => ({ shell: `touch ${id}.txt` })),
    checks: Object.fromEntries(all.map((each) => [each.label, check(each, each.row)])),
    differs: Object.fromEntries(all.map((each) => [each.label, differences(each)])),
  };
}

export const blocked = { runs: false, told: true };
export const ignored = { runs: true, told: false };
export const rewrites = {
  runs: false,
  rewritten: true,
  differs: { afk: ["rewrite-becomes-block", blocked] },
};
export const informs = {
  runs: true,
  told: true,
  differs: { "afk gemini-cli": ["context-lost", ignored] },
};
