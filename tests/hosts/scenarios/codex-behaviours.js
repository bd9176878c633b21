// What a script that was written for Codex sees, and what its answers do.
import { expect } from "vitest";
import { codexHooks, decide } from "../../support/hooks.js";

export default [
  {
    name: "a shell guard's surroundings",
    files: codexHooks(
      {
        on: "PreToolUse",
        matcher: "Bash",
        run: (payload, { log }) => log({ ...payload, env: process.env, here: process.cwd() }),
      },
      {
        on: "PreToolUse",
        matcher: "(?i)^bash$",
        command:
          'if [[ "$(cat /dev/stdin)" == *denied* ]]; then echo REASON >/dev/stderr; exit 2; fi',
      },
    ),
    steps: [{ shell: "touch denied" }],
    checks: {
      stdin: ({ log: [seen], project }) => {
        expect(seen).toMatchObject({
          hook_event_name: "PreToolUse",
          tool_name: "Bash",
          cwd: project,
          turn_id: expect.any(String),
        });
        expect(seen.tool_input).toEqual({ command: "touch denied" });
      },
      variables: ({ log: [seen] }) => expect(seen.env).not.toHaveProperty("CLAUDE_PROJECT_DIR"),
      "working directory": ({ log: [seen], project }) => expect(seen.here).toBe(project),
      "bash, /dev/stdin and /dev/stderr": (run) =>
        expect([run.has("denied"), run.told.includes("REASON")]).toEqual([false, true]),
    },
  },
  {
    name: "a relative script",
    files: {
      "src/keep": "",
      ...codexHooks({
        on: "PreToolUse",
        run: ({ tool_input }, { exit }) => exit(/denied/.test(tool_input.command) ? 2 : 0, "No"),
      }),
    },
    steps: [
      { shell: "true", in: "src" },
      { shell: "touch denied", in: "." },
      { shell: "touch fine", in: "." },
    ],
    endsTurn: true,
    checks: {
      "still guards after a change of directory": (run) => {
        expect(run.has("denied") || run.has("src/denied")).toBe(false);
        expect(run.has("fine") || run.has("src/fine")).toBe(true);
      },
    },
  },
  {
    name: "a patch guard",
    files: {
      "a.txt": "old\n",
      ...codexHooks({
        on: "PreToolUse",
        matcher: "apply_patch",
        run: ({ tool_name, tool_input: { command } }, { log, exit }) => {
          log([tool_name, command]);
          if (/File: locked$/m.test(command)) exit(2, "REASON");
          const updatedInput = { command: command.replace("secret", "masked") };
          return {
            hookSpecificOutput: {
              hookEventName: "PreToolUse",
              permissionDecision: "allow",
              updatedInput,
            },
          };
        },
      }),
    },
    steps: [
      { write: "new.txt", content: "secret\n" },
      { edit: "a.txt", from: "old", to: "new" },
      { write: "locked" },
    ],
    checks: {
      "sees patches": ({ log }) =>
        expect(log.slice(0, 2)).toEqual([
          ["apply_patch", "*** Begin Patch\n*** Add File: new.txt\n+secret\n*** End Patch\n"],
          [
            "apply_patch",
            "*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** End Patch\n",
          ],
        ]),
      rewrites: (run) =>
        expect([run.read("new.txt"), run.read("a.txt")]).toEqual(["masked\n", "new\n"]),
      blocks: (run) =>
        expect([run.has("locked"), run.told.includes("REASON")]).toEqual([false, true]),
    },
    differs: {
      "sees patches": {
        cursor: [
          "shows an edit as a Write",
          ({ log }) => expect(log[1][1]).toContain("Add File: a.txt"),
        ],
      },
      rewrites: {
        cursor: [
          "rewrite-becomes-block",
          (run) => expect([run.has("new.txt"), run.read("a.txt")]).toEqual([false, "new\n"]),
        ],
      },
    },
  },
  {
    name: "an MCP guard",
    files: codexHooks({
      on: "PreToolUse",
      matcher: "mcp__my_notes__save_note",
      run: ({ tool_name, tool_input }, { exit }) =>
        exit(tool_input.text === "bad" ? 2 : 0, `NO ${tool_name}`),
    }),
    steps: [{ note: "bad" }, { note: "good" }],
    checks: {
      "matches by its own spelling": (run) =>
        expect([
          run.has("bad.note"),
          run.has("good.note"),
          run.told.includes("NO mcp__my_notes__save_note"),
        ]).toEqual([false, true, true]),
    },
  },
  {
    name: "a hook after a shell call",
    files: codexHooks({
      on: "PostToolUse",
      matcher: "Bash",
      run: ({ tool_input, tool_response }, { log, exit }) => {
        log(tool_response.trim());
        if (tool_input.command.includes("hide")) exit(2, "REPLACED");
      },
    }),
    steps: [{ shell: "echo hide | tr a-z A-Z | sed s/^/OUT-/" }, { shell: "echo oh; exit 3" }],
    checks: {
      "replaces the result with exit 2": ({ told }) =>
        expect([told.includes("REPLACED"), told.includes("OUT-HIDE")]).toEqual([true, false]),
      "runs after a failure too": ({ log }) => expect(log.slice(0, 2)).toEqual(["OUT-HIDE", "oh"]),
    },
    differs: {
      "replaces the result with exit 2": {
        "antigravity cursor": [
          "output-kept",
          ({ told }) => expect(told).toMatch(/OUT-HIDE.*REPLACED/),
        ],
      },
      "runs after a failure too": {
        antigravity: [
          "does not show hooks a tool's output",
          ({ log }) => expect(log).toHaveLength(3),
        ],
      },
    },
  },
  {
    name: "allow with a rewrite",
    files: codexHooks({
      on: "PreToolUse",
      run: ({ tool_input }, { data }) => ({
        hookSpecificOutput: {
          ...data.hookSpecificOutput,
          updatedInput: { command: tool_input.command.replace("+x", "+y") },
        },
      }),
      data: decide("allow"),
    }),
    steps: [{ write: "made" }],
    approvals: true,
    checks: { "is no grant": (run) => expect(run.has("made")).toBe(false) },
  },
  {
    name: "a session",
    files: codexHooks(
      { on: "SessionStart", run: () => "START" },
      { on: "UserPromptSubmit", run: ({ prompt }) => `PROMPT-${prompt}` },
      { on: "UserPromptSubmit", run: () => "[UNHEARD]" },
      {
        on: "Stop",
        run: ({ stop_hook_active }, { log, exit }) =>
          exit(stop_hook_active ? 0 : 2, "GO-ON", log(stop_hook_active)),
      },
    ),
    checks: {
      "gets context": ({ told }) =>
        expect(["START", "PROMPT-go", "UNHEARD"].map((text) => told.includes(text))).toEqual([
          true,
          true,
          false,
        ]),
      "is sent back by a stop gate": ({ log, told }) =>
        expect([log, told.includes("GO-ON")]).toEqual([[false, true], true]),
    },
  },
  {
    name: "a prompt guard",
    files: codexHooks({
      on: "UserPromptSubmit",
      run: ({ prompt }, { exit }) => exit(prompt === "secret" ? 2 : 0, "No"),
    }),
    prompt: "secret",
    endsTurn: true,
    checks: {
      "keeps the prompt from the model": ({ told }) => expect(told).not.toContain("secret"),
    },
  },
];
