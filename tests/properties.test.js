import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { meetsCondition } from "../src/adapters/claude-code/condition.ts";
import { editJson } from "../src/formats/json-edit.ts";
import { formatPatch, parsePatch } from "../src/formats/patch.ts";
import { convert, gather, hostIds, InputError } from "../src/index.ts";
import { applied } from "./support/project.js";

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns });
const pick = (...values) => fc.constantFrom(...values);
const soup = (...pieces) =>
  fc.array(pick(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
const nasty = soup(
  "a",
  " ",
  '"',
  "'",
  "\n",
  "`",
  "$(x)",
  "__proto__",
  "\u001b[2J",
  "é",
  "\\",
  "*/",
  "${x}",
);

const grouped = (hooks, handler = () => ({})) => {
  const map = {};
  for (const hook of hooks)
    map[hook.on] = [
      ...(map[hook.on] ?? []),
      {
        matcher: hook.matcher,
        hooks: [{ type: "command", command: hook.command, ...handler(hook) }],
      },
    ];
  return { hooks: map };
};
const flat = (hooks, handler) => ({
  version: 1,
  hooks: Object.fromEntries(
    hooks.map(({ on }) => [
      on,
      hooks
        .filter((hook) => hook.on === on)
        .map((hook) => ({ ...handler(hook), matcher: hook.matcher })),
    ]),
  ),
});

/** For each host: its file, its events with their matchers, and the file's form. */
const forms = {
  "claude-code": [
    ".claude/settings.json",
    {
      PreToolUse: ["Bash", "Edit|Write", "Read", "mcp__a-b__.*"],
      PostToolUse: ["Write"],
      PostToolUseFailure: [],
      SessionStart: ["startup"],
      Stop: [],
      ConfigChange: [],
    },
    (hooks) => grouped(hooks, ({ timeout, flag }) => ({ timeout, async: flag || undefined })),
  ],
  codex: [
    ".codex/hooks.json",
    {
      PreToolUse: ["Bash", "apply_patch"],
      PostToolUse: ["Bash"],
      UserPromptSubmit: [],
      Interrupt: [],
      Stop: [],
    },
    (hooks) => grouped(hooks, ({ timeout }) => ({ timeout })),
  ],
  "gemini-cli": [
    ".gemini/settings.json",
    {
      BeforeTool: ["shell", "write_file|replace"],
      AfterTool: ["read_file"],
      BeforeModel: [],
      AfterAgent: [],
    },
    (hooks) => grouped(hooks, ({ timeout }) => ({ timeout: timeout && timeout * 1000 })),
  ],
  "copilot-cli": [
    ".github/hooks/hookport.json",
    {
      preToolUse: ["bash", "edit|create"],
      PreToolUse: ["Bash"],
      postToolUse: ["view"],
      agentStop: [],
      errorOccurred: [],
    },
    (hooks) =>
      flat(hooks, ({ command, timeout }) => ({
        type: "command",
        bash: command,
        timeoutSec: timeout,
      })),
  ],
  cursor: [
    ".cursor/hooks.json",
    {
      preToolUse: ["Shell"],
      beforeShellExecution: ["git push"],
      beforeMCPExecution: [],
      afterFileEdit: [],
      stop: [],
      afterAgentThought: [],
    },
    (hooks) =>
      flat(hooks, ({ command, timeout, flag }) => ({
        command,
        timeout,
        failClosed: flag || undefined,
      })),
  ],
  antigravity: [
    ".agents/hooks.json",
    {
      PreToolUse: ["run_command", "write_to_file", "call_mcp_tool"],
      PostToolUse: ["run_command"],
      PreInvocation: [],
      PostInvocation: [],
      Stop: [],
    },
    (hooks) =>
      Object.fromEntries(
        hooks.map(({ on, matcher, command, timeout }, index) => [
          `h${index}`,
          {
            [on]: [
              on.includes("Tool")
                ? { matcher, hooks: [{ command, timeout }] }
                : { command, timeout },
            ],
          },
        ]),
      ),
  ],
  afk: [
    ".afk/hooks.json",
    { BeforeToolUse: ["bash"], SessionStart: ["spawn"], BeforeCompact: [], Notify: [], Other: [] },
    (hooks) => ({
      hooks: hooks.map(({ on, matcher, command, timeout }) => ({
        on: [matcher ? `${on}:${matcher}` : on],
        command,
        timeout_seconds: timeout,
      })),
    }),
  ],
  opencode: [
    ".opencode/plugins/p.js",
    {
      "tool.execute.before": ["bash"],
      "tool.execute.after": ["write"],
      "chat.message": [],
      "shell.env": [],
    },
  ],
};

function sourceFor(host) {
  const [path, events, form] = forms[host];
  const hook = pick(...Object.keys(events)).chain((on) =>
    fc.record({
      on: fc.constant(on),
      matcher: pick(undefined, ...events[on]),
      command: nasty,
      timeout: pick(undefined, 2),
      flag: fc.boolean(),
    }),
  );
  const plugin = (hooks) =>
    hooks
      .map(
        ({ on, matcher, command }, index) =>
          `export const P${index} = () => ({ "${on}": (input) => { if (${matcher ? `input.tool === "${matcher}"` : "input"}) throw ${JSON.stringify(command)} } })`,
      )
      .join("\n");
  return fc
    .array(hook, { minLength: 1, maxLength: 5 })
    .map((hooks) =>
      hooks.map((each, index) => ({ ...each, command: `run${index} ${each.command}` })),
    )
    .map((hooks) => ({ path, text: form ? JSON.stringify(form(hooks)) : plugin(hooks) }));
}

const describeRow = ({ name, event, filter }) => `${name} ${event} ${filter}`;

describe.each(hostIds)("from %s", (from) => {
  test.each(hostIds.filter((id) => id !== from))(
    "a round trip through %s returns each carried hook, and the others have findings",
    async (to) => {
      await check(12, sourceFor(from), (source) => {
        const there = convert({ sources: [source], to: [to] });
        const carried = there.hooks.filter(({ targets }) => targets[to].grade !== "dropped");
        for (const { name } of there.hooks.filter((row) => !carried.includes(row))) {
          expect(
            there.findings.some(
              ({ hooks, severity }) => hooks.includes(name) && severity !== "info",
            ),
          ).toBe(true);
        }
        if (carried.length === 0) return;
        const files = applied({ [source.path]: source.text }, there);
        const path = there.files.find((file) => !file.path.startsWith(".hookport/")).path;
        const back = (project) =>
          convert({ sources: [{ path, text: files[path] }], to: [from], project });
        expect(back(files).files).toEqual([]);
        const unnumbered = (rows) =>
          rows.map((row) => describeRow({ ...row, name: row.name.replace(/^p-\d$/, "p") })).sort();
        expect(unnumbered(back(files).hooks)).toEqual(unnumbered(carried));
        if (from === "opencode") return;

        const { [source.path]: _, ...without } = files;
        const restored = applied(without, back(without))[source.path];
        const meaning = (text) =>
          gather({ sources: [{ path: source.path, text }], name: "x" })
            .text.split(/\n+ {2}- /)
            .slice(1)
            .map((hook) => hook.trim());
        expect([restored.includes("bridge.cjs"), meaning(restored).length]).toEqual([
          false,
          carried.length,
        ]);
        expect(meaning(source.text)).toEqual(expect.arrayContaining(meaning(restored)));
      });
    },
  );
});

test("a patch is refused, or every header in it is a file that a guard sees", async () => {
  const line = pick(
    "*** Add File: a",
    "*** Update File: b",
    "*** Delete File: c",
    "*** Move to: d",
    "***Add File: e",
    "\t*** Add File: f",
    "*** Add File:g",
    "@@",
    "+x",
    "-x",
    " x",
    "",
    "x",
    "*** End of File",
    "*** End Patch",
  );
  await check(3000, fc.array(line, { maxLength: 7 }), pick("\n", "\r\n"), (lines, newline) => {
    let patch;
    try {
      patch = parsePatch(["*** Begin Patch", ...lines, "*** End Patch"].join(newline));
    } catch {
      return;
    }
    expect(patch.changes.flatMap(({ path, moveTo }) => (moveTo ? [path, moveTo] : path))).toEqual(
      lines.flatMap((each) => /(?:File|to): ?(\w)$/.exec(each)?.[1] ?? []),
    );
    expect(parsePatch(formatPatch(patch)).changes.map(({ path }) => path)).toEqual(
      patch.changes.map(({ path }) => path),
    );
  });
});

test("the host's matcher lets through every MCP call that the hook's own matcher selects", async () => {
  const names = ["mcp__a__b", "mcp__a-b__c", "mcp__ab__a", "mcp__b__ab_c"];
  await check(
    600,
    soup("mcp__", "a", "b", "__", "-", ".*", "|", "(", ")", "^", "$", "[ab]", "+", "?", "_"),
    (matcher) => {
      const text = JSON.stringify(grouped([{ on: "PreToolUse", matcher, command: "x" }]));
      const report = convert({ sources: [{ path: ".claude/settings.json", text }], to: ["codex"] });
      const written = report.files.find(({ path }) => path === ".codex/hooks.json");
      if (!written) return report.findings[0].severity !== "info";
      const ours = JSON.parse(written.text).hooks.PreToolUse[0].matcher ?? "";
      const selects = (name) =>
        /^[\w|-]+$/.test(matcher)
          ? matcher.split("|").includes(name)
          : new RegExp(matcher).test(name);
      expect(
        names.filter((name) => selects(name) && !new RegExp(ours).test(name.replaceAll("-", "_"))),
      ).toEqual([]);
    },
  );
});

test("a permission rule fires wherever its command stands in a script, and no rule or script throws", async () => {
  const around = { root: "/p", home: "/h", posixPath: String, realPath: (path) => path };
  const shell = soup(
    "ls",
    " ",
    "'",
    '"',
    "$(",
    ")",
    ";",
    "&&",
    "\\",
    "\n",
    "<<",
    "`",
    "#",
    "{",
    "*",
    "[",
    "]",
    "!",
    "-",
  );
  await check(
    1500,
    pick("", "ls; ", "ls && ", "A=1 ", "ls | ", "ls\n", "(ls) || "),
    shell,
    shell,
    (before, after, junk) => {
      const call = { kind: "shell", input: { command: `${before}git push x;${after}` } };
      expect(meetsCondition("Bash(git push *)", call, around)).toBe(true);
      for (const each of [call, { kind: "edit", input: { path: `/p/${after}` } }])
        expect(meetsCondition(`Tool(${junk})`, each, around)).toBeTypeOf("boolean");
    },
  );
});

test("removing what was added to JSON restores its bytes", async () => {
  const gap = pick("", " ", "\n", "\r\n\t", " /* c */ ", " // c\n");
  const shapes = [
    "{_}",
    '{_"a"_:_1_}',
    '{_"hooks"_:_{_}_}',
    '{_"hooks":{_"Stop":[_]_},_"a":1_}',
    '{"hooks":{"Stop":[_1_,_2_]}}',
    '{"hooks":{"Stop":[1_,_]},_}',
  ];
  await check(
    1000,
    pick(...shapes),
    fc.array(gap, { minLength: 6, maxLength: 6 }),
    (shape, gaps) => {
      const file = { path: "f", text: shape.replace(/_/g, (_, at) => gaps[at % 6]) };
      const [empties, index] = [{}, shape.match(/\[.*\]/)?.[0].match(/\d/g)?.length ?? 0];
      const text = editJson(
        file,
        { replace: [], append: [[["hooks", "Stop"], { x: 1 }]], remove: [] },
        empties,
      );
      expect(
        editJson(
          { ...file, text },
          { replace: [], append: [], remove: [["hooks", "Stop", index]] },
          empties,
        ),
      ).toBe(file.text);
    },
  );
});

test("any JSON converts or is refused with a message", async () => {
  const key = pick(
    "hooks",
    "Stop",
    "PreToolUse",
    "preToolUse",
    "BeforeToolUse",
    "matcher",
    "command",
    "type",
    "on",
    "__proto__",
    "constructor",
    "version",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 6, depthSize: "large" },
      pick(null, 1, true, "", "command", "constructor", "Stop"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  await check(2000, pick(...hostIds), value, (from, content) => {
    try {
      expect(
        convert({ sources: [{ path: "x.json", text: JSON.stringify(content) }], from, to: "all" })
          .hooks.length,
      ).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
});
