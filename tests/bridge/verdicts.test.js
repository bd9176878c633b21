// Never looser, never wider: what the bridge makes of the hooks' answers.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hostIds } from "../../src/index.ts";
import { bridged, fake, json, refusal } from "../support/bridge.js";
import {
  claudeHooks,
  codexHooks,
  copilotHooks,
  decide,
  geminiHooks,
  specific,
} from "../support/hooks.js";

const targets = hostIds.filter((id) => id !== "claude-code");
const guard = (answer, rest) => ({ on: "PreToolUse", command: fake(answer), ...rest });
const rewriteTo = (updatedInput) => json(specific("PreToolUse", { updatedInput }));
const ls = { shell: "ls" };

describe("a block stays a block", () => {
  test.each(targets)("on %s, in a reply that carries its reason", async (to) => {
    const { decision, replies } = await bridged(claudeHooks(guard(refusal)), to).call(ls);
    expect([decision, replies[0].stdout + replies[0].stderr]).toEqual([
      "block",
      expect.stringContaining("REASON"),
    ]);
  });

  test("beside a grant and a rewrite", async () => {
    const box = bridged(
      claudeHooks(
        guard(json(decide("allow"))),
        guard(refusal),
        guard(rewriteTo({ command: "pwd" })),
      ),
      "antigravity",
    );
    expect(await box.call(ls)).toMatchObject({
      decision: "block",
      reason: "REASON",
      args: undefined,
    });
  });

  test("for one file of a patch", async () => {
    const box = bridged(
      claudeHooks(
        guard(({ tool_input }) => (tool_input.file_path.endsWith("b") ? refusal : {}), {
          matcher: "Write",
        }),
      ),
      "codex",
    );
    expect(
      (await box.call({ patch: "*** Add File: a\n+x\n*** Add File: b\n+x\n*** Add File: c\n+x" }))
        .decision,
    ).toBe("block");
  });

  test("on a prompt, also where it is a halt that the host lacks", async () => {
    for (const answer of [refusal, json({ continue: false, stopReason: "REASON" })]) {
      const box = bridged(
        claudeHooks({ on: "UserPromptSubmit", command: fake(answer) }),
        "copilot-cli",
      );
      expect(await box.fire("prompt")).toMatchObject({ decision: "block", reason: "REASON" });
    }
  });
});

test.each(targets)("ask on %s asks, or else blocks", async (to) => {
  const { decision, reason } = await bridged(
    claudeHooks(guard(json(decide("ask", "REASON")))),
    to,
  ).call(ls);
  expect([decision, reason]).toEqual([
    ["copilot-cli", "antigravity"].includes(to) ? "ask" : "block",
    expect.stringContaining("REASON"),
  ]);
});

test("a block beats a question, which beats a grant", async () => {
  const decisionOf = async (...names) =>
    (
      await bridged(
        claudeHooks(...names.map((name) => guard(json(decide(name, name))))),
        "antigravity",
      ).call(ls)
    ).decision;
  expect([await decisionOf("ask", "deny"), await decisionOf("allow", "ask")]).toEqual([
    "block",
    "ask",
  ]);
});

test("a result that the host cannot replace is given as context", async () => {
  const box = bridged(codexHooks({ on: "PostToolUse", command: fake(refusal) }), "cursor");
  expect(await box.fire("after-tool", { ...ls, with: { tool_output: "{}" } })).toMatchObject({
    context: "REASON",
    output: undefined,
  });
});

describe("a rewrite", () => {
  test("reaches the host under its own names", async () => {
    expect(
      (await bridged(claudeHooks(guard(rewriteTo({ command: "pwd" }))), "antigravity").call(ls))
        .args,
    ).toEqual({ CommandLine: "pwd" });
  });

  test("changes one file of a patch", async () => {
    const mask = ({ tool_input }) =>
      rewriteTo({ ...tool_input, content: tool_input.content.replace("secret", "masked") });
    const { args } = await bridged(claudeHooks(guard(mask, { matcher: "Write" })), "codex").call({
      patch: "*** Add File: a\n+x\n*** Add File: b\n+secret",
    });
    expect(args.command).toBe(
      "*** Begin Patch\n*** Add File: a\n+x\n*** Add File: b\n+masked\n*** End Patch\n",
    );
  });

  test.each([
    ["the event takes none", "afk", { command: "pwd" }],
    ["the tool lacks the argument", "codex", { command: "ls", run_in_background: true }],
    ["it leaves no command", "codex", { other: 1 }],
  ])("blocks where %s", async (_, to, input) => {
    expect(await bridged(claudeHooks(guard(rewriteTo(input))), to).call(ls)).toMatchObject({
      decision: "block",
      args: undefined,
    });
  });

  test("is seen by the next hook only where hooks run in turn", async () => {
    const inTurn = bridged(
      copilotHooks(
        { on: "preToolUse", command: fake(json({ modifiedArgs: { command: "pwd" } })) },
        { on: "preToolUse", command: fake() },
      ),
      "codex",
    );
    const together = bridged(claudeHooks(guard(rewriteTo({ command: "pwd" })), guard()), "codex");
    await Promise.all([inTurn.call(ls), together.call(ls)]);
    expect([
      inTurn.runs[1].payload.toolArgs.command,
      together.runs[1].payload.tool_input.command,
    ]).toEqual(["pwd", "ls"]);
  });
});

describe("a crash or a timeout does what it does on the source", () => {
  const [crash, timeout] = [{ status: 1 }, { status: 1, failure: "it timed out", timedOut: true }];
  test.each([
    ["Claude Code", claudeHooks, {}, [undefined, undefined]],
    ["Claude Code with onFailure", claudeHooks, { onFailure: "block" }, ["block", "block"]],
    ["Codex", codexHooks, {}, [undefined, undefined]],
    ["Codex with onFailure", codexHooks, { onFailure: "block" }, ["block", "block"]],
    ["Gemini CLI", geminiHooks, { on: "BeforeTool" }, [undefined, undefined]],
    ["Copilot CLI", copilotHooks, {}, ["block", undefined]],
  ])("%s", async (_, hooks, fields, decisions) => {
    const verdicts = await Promise.all(
      [crash, timeout].map((answer) => bridged(hooks(guard(answer, fields)), "opencode").call(ls)),
    );
    expect(verdicts.map(({ decision }) => decision)).toEqual(decisions);
  });

  test("a script gets its own timeout, or its host's", async () => {
    const box = bridged(claudeHooks(guard({}, { timeout: 7 }), guard()), "gemini-cli");
    await box.call(ls);
    expect(box.runs.map(({ limits }) => limits[0])).toEqual([7, 600]);
  });
});

describe("no grant is stronger than on the source", () => {
  const grant = json(specific("PermissionRequest", { decision: { behavior: "allow" } }));
  const asked = (answer, matcher, patch) =>
    bridged(claudeHooks({ on: "PermissionRequest", matcher, command: fake(answer) }), "codex").fire(
      "permission",
      { patch },
    );
  const twoFiles = "*** Add File: a\n+x\n*** Add File: b\n+x";

  test.each(targets.filter((id) => id !== "opencode"))(
    "no objection is an empty reply on %s",
    async (to) => {
      expect((await bridged(claudeHooks(guard()), to).call(ls)).replies).toEqual([
        { status: 0, stdout: "", stderr: "" },
      ]);
    },
  );

  test("an allow that grants nothing on its source is no objection", async () => {
    const box = bridged(
      codexHooks(guard(json(decide("allow", undefined, { updatedInput: { command: "pwd" } })))),
      "claude-code",
    );
    expect(await box.call(ls)).toMatchObject({ decision: undefined, args: { command: "pwd" } });
  });

  test("an allow never overrides Copilot CLI's deny rules", async () => {
    expect(
      (await bridged(claudeHooks(guard(json(decide("allow")))), "copilot-cli").call(ls)).replies[0]
        .stdout,
    ).toBe("");
  });

  test("a patch is granted if every file is", async () => {
    expect((await asked(grant, "Write", twoFiles)).decision).toBe("allow");
  });

  test("but not if one file is passed over, or hidden from the hook", async () => {
    const some = await asked(
      ({ tool_input }) => (tool_input.file_path.endsWith("a") ? grant : {}),
      "Write",
      twoFiles,
    );
    const hidden = await asked(grant, "Write", "*** Add File: a\n+x\n*** Update File: b\n-x\n+y");
    expect([some.decision, hidden.decision]).toEqual([undefined, undefined]);
  });

  test("a background hook has no say", async () => {
    expect(
      (await bridged(claudeHooks(guard(refusal, { async: true })), "codex").call(ls)).decision,
    ).toBe(undefined);
  });

  test.each([refusal, json(decide("deny", "no")), json(decide("allow"))])(
    "nor where the host runs it in the background: %j",
    async (answer) => {
      for (const [hooks, to] of [
        [codexHooks, "claude-code"],
        [claudeHooks, "codex"],
      ]) {
        const box = bridged(hooks(guard(answer, { async: true })), to);
        expect([(await box.call(ls)).decision, box.runs.length]).toEqual([undefined, 1]);
      }
    },
  );
});

describe("a filter holds", () => {
  test("a matcher and an if", async () => {
    const box = bridged(
      claudeHooks(guard(refusal, { matcher: "Bash", if: "Bash(git push *)" })),
      "opencode",
    );
    const verdicts = await Promise.all(
      [{ shell: "ls && git push x" }, ls, { write: "git push x" }].map(box.call),
    );
    expect(verdicts.map(({ decision }) => decision)).toEqual(["block", undefined, undefined]);
  });

  test("a cause", async () => {
    const box = bridged(
      claudeHooks({ on: "SessionStart", matcher: "resume|clear", command: fake() }),
      "gemini-cli",
    );
    for (const source of ["startup", "resume"])
      await box.fire("session-start", { with: { source } });
    expect(box.runs.map(({ payload }) => payload.source)).toEqual(["resume"]);
  });

  test("once, for each session", async () => {
    const skill = `---\nhooks: ${JSON.stringify({ PreToolUse: [{ hooks: [{ type: "command", command: fake(), once: true }] }] })}\n---\n`;
    const box = bridged({ ".claude/skills/a/SKILL.md": skill }, "codex", {
      accept: ["scope-widened"],
    });
    for (const session_id of ["one", "one", "two"]) await box.call({ ...ls, with: { session_id } });
    expect(box.runs.map(({ payload }) => payload.session_id)).toEqual(["one", "two"]);
  });

  test("the same command runs once where its host would run it once", async () => {
    const command = fake();
    const twice = ["Bash", "Bash|Write"].map((matcher) => ({ on: "PreToolUse", matcher, command }));
    const boxes = [claudeHooks, codexHooks].map((hooks) => bridged(hooks(...twice), "gemini-cli"));
    await Promise.all(boxes.map((box) => box.call(ls)));
    expect(boxes.map(({ runs }) => runs.length)).toEqual([1, 2]);
  });
});

describe("a stop gate", () => {
  async function roundsOf(box, fields = (round) => ({ stop_hook_active: round > 0 })) {
    let round = 0;
    while (round < 20 && (await box.fire("stop", { with: fields(round) })).decision === "block")
      round++;
    return round;
  }
  const gate = { on: "Stop", command: fake(refusal) };

  test("gives up where its own host would", async () => {
    const cursor = (rest) => ({
      ".cursor/hooks.json": {
        version: 1,
        hooks: { stop: [{ command: fake(json({ followup_message: "Go on" })), ...rest }] },
      },
    });
    const boxes = [
      claudeHooks(gate),
      cursor(),
      cursor({ loop_limit: 2 }),
      cursor({ loop_limit: null }),
    ].map((files) => bridged(files, "codex"));
    expect(await Promise.all(boxes.map((box) => roundsOf(box)))).toEqual([8, 5, 2, 20]);
  });

  test("counts anew in the next turn, and on Claude Code's terms after work", async () => {
    const box = bridged(claudeHooks(gate), "opencode");
    expect(await roundsOf(box, (round) => ({ continued: round > 0 }))).toBe(8);
    expect(await roundsOf(box, (round) => ({ continued: round > 0, worked: round === 3 }))).toBe(
      11,
    );
  });

  test("yields to a halt", async () => {
    expect(
      await roundsOf(
        bridged(
          claudeHooks(gate, { on: "Stop", command: fake(json({ continue: false })) }),
          "copilot-cli",
        ),
      ),
    ).toBe(0);
  });

  test("does not set off prompt hooks with its reason", async () => {
    const box = bridged(
      claudeHooks(gate, { on: "UserPromptSubmit", command: fake(refusal) }),
      "copilot-cli",
    );
    await box.fire("stop");
    const verdicts = await Promise.all(
      ["REASON", "other"].map((prompt) => box.fire("prompt", { with: { prompt } })),
    );
    expect(verdicts.map(({ decision }) => decision)).toEqual([undefined, "block"]);
  });
});

describe("when the bridge cannot do its work", () => {
  test("a tool guard blocks and names the way out; other hooks warn and pass", async () => {
    const box = bridged(claudeHooks(guard(), { on: "Stop", command: fake(refusal) }), "codex");
    rmSync(`${box.project}/${box.entries[0].data.path}`);
    expect(await box.call(ls)).toMatchObject({
      decision: "block",
      reason: expect.stringContaining("Restore"),
    });
    expect(await box.fire("stop")).toMatchObject({
      decision: undefined,
      message: expect.stringContaining("Restore"),
    });
  });

  test.each([{ tool: ["Bash", {}] }, { patch: "*** Copy File: a" }])(
    "a call that cannot be read is blocked: %j",
    async (step) => {
      expect((await bridged(claudeHooks(guard()), "codex").call(step)).decision).toBe("block");
    },
  );
});

describe("an http hook", () => {
  async function posted(response) {
    const hook = {
      on: "PreToolUse",
      type: "http",
      url: "http://127.0.0.1:1/",
      headers: { key: "$OPEN-${CLOSED}" },
      allowedEnvVars: ["OPEN"],
    };
    const box = bridged(claudeHooks(hook), "codex");
    const requests = [];
    Object.assign(box.system.env, { OPEN: "open", CLOSED: "closed" });
    box.system.fetch = async (_, request) => {
      requests.push(request);
      return response;
    };
    return { ...(await box.call(ls)), requests };
  }
  const deny = JSON.stringify(decide("deny", "REASON"));

  test("gets only its allowed variables, and follows no redirect with them", async () => {
    const [{ headers, redirect }] = (await posted(new Response("{}"))).requests;
    expect([headers.get("key"), redirect]).toEqual(["open-", "manual"]);
  });

  test("blocks by the body of a 2xx alone", async () => {
    const verdicts = await Promise.all(
      [200, 302, 403].map((status) => posted(new Response(deny, { status }))),
    );
    expect(verdicts.map(({ decision }) => decision)).toEqual(["block", undefined, undefined]);
  });
});

test("a script gets its own host's shell and variables, and the payload on stdin alone", async () => {
  const box = bridged(claudeHooks(guard()), "gemini-cli");
  box.system.env.GEMINI_SESSION_ID = "theirs";
  await box.call({ shell: "PAYLOAD-TEXT" });
  const [{ argv, env, payload }] = box.runs;
  expect([argv[0], env.CLAUDE_PROJECT_DIR, env.GEMINI_SESSION_ID]).toEqual([
    "/bin/sh",
    box.project,
    undefined,
  ]);
  expect([
    payload.tool_input.command,
    JSON.stringify([argv, env]).includes("PAYLOAD-TEXT"),
  ]).toEqual(["PAYLOAD-TEXT", false]);
});

test("the message about a crash names the hook", async () => {
  const crashes = { on: "postToolUse", command: fake({ status: 1, stderr: "OOPS" }) };
  const { message } = await bridged(copilotHooks(crashes), "claude-code").fire("after-tool", ls);
  expect(message).toMatch(/^Hook \S+ failed: OOPS$/);
});
