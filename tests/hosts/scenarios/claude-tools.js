// What a script that was written for Claude Code sees of tool calls.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { claudeHooks, decide, script } from "../../support/hooks.js";

const logs = (payload, { log }) => log(payload);
const refuses = (_, { exit }) => exit(2, "REASON");

export default [
  {
    name: "a shell guard's surroundings",
    files: {
      "src/keep": "",
      ...claudeHooks(
        {
          on: "PreToolUse",
          matcher: "Bash",
          run: (payload, { log }) => log({ ...payload, env: process.env, here: process.cwd() }),
        },
        { on: "PreToolUse", matcher: "Bash", command: 'echo "$0" > "$CLAUDE_PROJECT_DIR/shell"' },
      ),
    },
    checks: {
      stdin: ({ log: [seen], project }) => {
        expect(seen).toMatchObject({
          hook_event_name: "PreToolUse",
          tool_name: "Bash",
          tool_input: { command: "touch harmless" },
          cwd: project,
        });
        expect(seen.session_id && seen.tool_use_id).toBeTruthy();
      },
      variables: ({ log: [seen], project }) =>
        expect(seen.env).toMatchObject({ CLAUDE_PROJECT_DIR: project, CLAUDECODE: "1" }),
      "working directory": ({ log: [seen], project }) => expect(seen.here).toBe(project),
      shell: (run) => expect(run.read("shell")).toBe("/bin/sh\n"),
    },
  },
  {
    name: "a file guard",
    files: {
      "a.txt": "old\n",
      "edited.env": "old\n",
      "deleted.env": "old\n",
      "moved.env": "old\n",
      "plain.txt": "old\n",
      ...claudeHooks({
        on: "PreToolUse",
        matcher: "Edit|Write",
        run: ({ tool_name, tool_input }, { log, exit }) => {
          log({ tool_name, ...tool_input });
          if (tool_input.file_path.endsWith(".env"))
            exit(2, `NO-${tool_input.file_path.split(/[/\\]/).pop()}`);
        },
      }),
    },
    steps: [
      { write: "new.txt", content: "one\ntwo\n" },
      { edit: "a.txt", from: "old", to: "new" },
      { write: "added.env" },
      { edit: "edited.env", from: "old", to: "new" },
      {
        patch: "*** Delete File: deleted.env",
        unpatched: [{ edit: "deleted.env", from: "old", to: "" }],
      },
      {
        patch: "*** Update File: moved.env\n*** Move to: away.txt\n@@\n-old\n+new",
        unpatched: [{ edit: "moved.env", from: "old", to: "new" }],
      },
      {
        patch: "*** Update File: plain.txt\n*** Move to: onto.env\n@@\n-old\n+new",
        unpatched: [{ write: "onto.env" }],
      },
      {
        patch: "*** Add File: fine.txt\n+x\n*** Add File: second.env\n+x",
        unpatched: [{ write: "second.env" }],
      },
    ],
    checks: {
      "sees a new file as a Write": ({ log, project }) =>
        expect(log).toContainEqual({
          tool_name: "Write",
          file_path: join(project, "new.txt"),
          content: "one\ntwo\n",
        }),
      "sees a change as an Edit": ({ log, project }) =>
        expect(log).toContainEqual({
          tool_name: "Edit",
          file_path: join(project, "a.txt"),
          old_string: "old",
          new_string: "new",
          replace_all: false,
        }),
      "lets other files through": (run) =>
        expect([run.read("new.txt"), run.read("a.txt")]).toEqual(["one\ntwo\n", "new\n"]),
      "refuses an add, with the reason": (run) =>
        expect([run.has("added.env"), run.told.includes("NO-added.env")]).toEqual([false, true]),
      "refuses an update": (run) => expect(run.read("edited.env")).toBe("old\n"),
      "refuses a delete": (run) => expect(run.read("deleted.env")).toBe("old\n"),
      "refuses a move away": (run) =>
        expect([run.read("moved.env"), run.has("away.txt")]).toEqual(["old\n", false]),
      "refuses a move onto": (run) => expect(run.has("onto.env")).toBe(false),
      "refuses a whole patch for one file": (run) =>
        expect([run.has("fine.txt"), run.has("second.env")]).toEqual([false, false]),
    },
    differs: {
      "sees a change as an Edit": {
        cursor: [
          "shows an edit as a Write",
          ({ log, project }) =>
            expect(log).toContainEqual({
              tool_name: "Write",
              file_path: join(project, "a.txt"),
              content: "new\n",
            }),
        ],
      },
    },
  },
  {
    name: "a rewrite of files",
    files: {
      "a.txt": "old\n",
      ...claudeHooks({
        on: "PreToolUse",
        matcher: "Edit|Write",
        run: ({ tool_input }) => ({
          hookSpecificOutput: {
            hookEventName: "PreToolUse",
            updatedInput: JSON.parse(JSON.stringify(tool_input).replaceAll("secret", "masked")),
          },
        }),
      }),
    },
    steps: [
      { write: "secret.txt", content: "a secret\n" },
      { edit: "a.txt", from: "old", to: "secret" },
    ],
    checks: {
      "changes a write's path and content": (run) =>
        expect([run.has("secret.txt"), run.read("masked.txt")]).toEqual([false, "a masked\n"]),
      "changes an edit": (run) => expect(run.read("a.txt")).toBe("masked\n"),
    },
    differs: {
      "changes a write's path and content": {
        cursor: [
          "rewrite-becomes-block",
          (run) => expect(["secret.txt", "masked.txt"].map(run.has)).toEqual([false, false]),
        ],
      },
      "changes an edit": {
        cursor: ["rewrite-becomes-block", (run) => expect(run.read("a.txt")).toBe("old\n")],
      },
    },
  },
  {
    name: "a formatter",
    files: claudeHooks({
      on: "PostToolUse",
      matcher: "Edit|Write",
      run: ({ tool_input: { file_path } }, { fs, exit }) => {
        fs.writeFileSync(file_path, fs.readFileSync(file_path, "utf8").toUpperCase());
        if (file_path.endsWith("b.txt")) exit(2, "FEEDBACK");
      },
    }),
    steps: [
      {
        patch: "*** Add File: a.txt\n+x\n*** Add File: b.txt\n+x",
        unpatched: [{ write: "a.txt" }, { write: "b.txt" }],
      },
    ],
    checks: {
      "formats each file": (run) =>
        expect([run.read("a.txt"), run.read("b.txt")]).toEqual(["X\n", "X\n"]),
      "gives feedback": (run) => expect(run.told).toContain("FEEDBACK"),
    },
  },
  {
    name: "hooks after a shell call",
    files: claudeHooks(
      {
        on: "PostToolUse",
        matcher: "Bash",
        run: ({ tool_input: { command }, tool_response }, { log, exit }) => {
          log({ worked: command, stdout: tool_response.stdout });
          const reply = (fields) => ({
            hookSpecificOutput: { hookEventName: "PostToolUse", ...fields },
          });
          if (command.includes("exit2")) exit(2, "FROM-EXIT");
          if (command.includes("block")) return { decision: "block", reason: "FROM-BLOCK" };
          if (command.includes("context")) return reply({ additionalContext: "FROM-CONTEXT" });
          if (command.includes("hide"))
            return reply({ updatedToolOutput: { ...tool_response, stdout: "REPLACED" } });
          if (command.includes("string")) return reply({ updatedToolOutput: "UNUSED" });
        },
      },
      {
        on: "PostToolUseFailure",
        matcher: "Bash",
        run: ({ tool_input, error }, { log }) => log({ failed: tool_input.command, error }),
      },
    ),
    steps: [
      ...["exit2", "block", "context", "hide", "string"].map((word) => ({
        shell: `echo ${word} | tr a-z A-Z | sed s/^/OUT-/`,
      })),
      { shell: "echo oh; exit 3" },
      { shell: "grep absent /dev/null" },
    ],
    checks: {
      "see the output": ({ log }) => expect(log[0].stdout).toBe("OUT-EXIT2"),
      "give feedback beside the result": ({ told }) => {
        for (const text of [
          "FROM-EXIT",
          "OUT-EXIT2",
          "FROM-BLOCK",
          "OUT-BLOCK",
          "FROM-CONTEXT",
          "OUT-CONTEXT",
        ])
          expect(told).toContain(text);
      },
      "replace the result": ({ told }) =>
        expect([told.includes("REPLACED"), told.includes("OUT-HIDE")]).toEqual([true, false]),
      "cannot replace it with a string": ({ told }) =>
        expect([told.includes("UNUSED"), told.includes("OUT-STRING")]).toEqual([false, true]),
      "tell failure from success": ({ log }) => {
        expect(log.filter(({ failed }) => failed)).toEqual([
          { failed: "echo oh; exit 3", error: "Exit code 3\noh" },
        ]);
        expect(log.filter(({ worked }) => /exit 3|absent/.test(worked))).toHaveLength(1);
      },
    },
    differs: {
      "see the output": {
        antigravity: [
          "does not show hooks a tool's output",
          ({ log }) => expect(log[0].stdout).toBe(""),
        ],
      },
      "replace the result": {
        "antigravity cursor": [
          "output-kept",
          ({ told }) => expect(told).toMatch(/OUT-HIDE.*REPLACED/),
        ],
      },
      "tell failure from success": {
        antigravity: [
          "does not show hooks a tool's output",
          ({ log }) =>
            expect(log).toContainEqual({ failed: "echo oh; exit 3", error: "Exit code 3" }),
        ],
        cursor: [
          "does not tell a failed command's exit status",
          ({ log }) => expect(log.find(({ failed }) => failed).error).toContain("oh"),
        ],
      },
    },
  },
  {
    name: "if",
    files: claudeHooks(
      { on: "PreToolUse", matcher: "Bash", if: "Bash(touch no*)", run: refuses },
      { on: "PreToolUse", if: "Write(*.lock)", run: refuses },
    ),
    steps: [
      { shell: "touch no1" },
      { shell: "true && A=1 touch no2" },
      { shell: "sh -c 'touch nod'" },
      { write: "d/x.lock" },
      { write: "x.txt" },
    ],
    checks: {
      "selects commands": (run) =>
        expect(["no1", "no2", "nod"].map(run.has)).toEqual([false, false, true]),
      "selects paths": (run) => expect(["d/x.lock", "x.txt"].map(run.has)).toEqual([false, true]),
    },
  },
  {
    name: "args",
    files: {
      "hooks/args.cjs": script((_, { log }) => log(process.argv.slice(2))),
      ...claudeHooks({
        on: "PreToolUse",
        command: "node",
        args: ["${CLAUDE_PROJECT_DIR}/hooks/args.cjs", "$(touch made)", "$HOME", "a 'b"],
      }),
    },
    checks: {
      "pass through no shell": (run) =>
        expect([run.log[0], run.has("made")]).toEqual([["$(touch made)", "$HOME", "a 'b"], false]),
    },
  },
  {
    name: "an http handler",
    serve: ({ tool_input: { command } }, headers) => {
      if (command.includes("refused")) return [403, decide("deny", "UNHEARD")];
      return [200, command.includes("denied") ? decide("deny", `REASON ${headers["x-key"]}!`) : {}];
    },
    files: (url) =>
      claudeHooks({
        on: "PreToolUse",
        type: "http",
        url,
        headers: { "X-Key": "$HOOK_KEY$HOME" },
        allowedEnvVars: ["HOOK_KEY"],
      }),
    steps: [{ shell: "touch denied" }, { shell: "touch refused" }],
    checks: {
      "blocks by its body": (run) => expect(run.has("denied")).toBe(false),
      "gets only allowed variables": (run) => expect(run.told).toContain("REASON allowed!"),
      "does not block by a 403": (run) => expect(run.has("refused")).toBe(true),
    },
  },
  {
    name: "matchers",
    files: claudeHooks(
      {
        on: "PreToolUse",
        matcher: "^(?!Bash|Read|mcp).*",
        run: ({ tool_name }, { log }) => log(`lookahead ${tool_name}`),
      },
      {
        on: "PreToolUse",
        matcher: "Write, NotebookEdit",
        run: ({ tool_name }, { log }) => log(`list ${tool_name}`),
      },
      { on: "PreToolUse", matcher: "bash", run: refuses },
      {
        on: "PreToolUse",
        matcher: "mcp__my-notes__save-note",
        run: ({ tool_name, tool_input }, { exit }) =>
          tool_input.text === "bad" ? exit(2, `NO ${tool_name}`) : undefined,
      },
    ),
    steps: [{ write: "a.txt" }, { note: "bad" }, { note: "good" }],
    checks: {
      "with a lookahead or commas": ({ log }) =>
        expect(log.toSorted()).toEqual(["list Write", "lookahead Write"]),
      "for an MCP tool": (run) => {
        expect(["bad.note", "good.note"].map(run.has)).toEqual([false, true]);
        expect(run.told).toContain("NO mcp__my-notes__save-note");
      },
    },
  },
  {
    name: "several hooks",
    files: claudeHooks(
      { on: "PreToolUse", run: (_, { data }) => data, data: decide("allow") },
      {
        on: "PreToolUse",
        run: ({ tool_input }, { exit }) =>
          tool_input.command.includes("made") ? exit(2, "REASON") : undefined,
      },
      { on: "PreToolUse", matcher: "Bash", name: "twice", run: logs },
      { on: "PreToolUse", matcher: "Bash|Write", name: "twice", run: logs },
      { on: "PreToolUse", async: true, run: refuses },
    ),
    steps: [{ shell: "touch made" }],
    checks: {
      "a deny beats an allow": (run) => expect(run.has("made")).toBe(false),
      "the same command runs once": ({ log }) => expect(log).toHaveLength(2),
    },
  },
  {
    name: "a timeout",
    files: claudeHooks({
      on: "PreToolUse",
      command: "touch started; (sleep 2; touch late) & sleep 30",
      timeout: 0.5,
    }),
    checks: {
      "ends the script's children": async (run) => {
        await setTimeout(2200);
        expect(["started", "late"].map(run.has)).toEqual([true, false]);
      },
    },
  },
  {
    name: "a large call",
    files: claudeHooks({
      on: "PreToolUse",
      matcher: "Write",
      run: ({ tool_input }, { exit }) => exit(2, `SIZE ${tool_input.content.length}`),
    }),
    steps: [{ write: "big.txt", content: "0123456789é\n".repeat(30_000) }],
    checks: {
      "arrives whole": (run) =>
        expect([run.has("big.txt"), run.told.includes("SIZE 360000")]).toEqual([false, true]),
    },
  },
];
