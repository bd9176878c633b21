import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { shellCommand, unpatched } from "../drivers/model.js";
import { act, readJson, runHook } from "./agent.js";

const events =
  `preToolUse postToolUse postToolUseFailure beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile
afterFileEdit beforeSubmitPrompt stop subagentStart subagentStop sessionStart sessionEnd preCompact`.split(
    /\s/,
  );

/** The ways in which a payload reaches a command, each as the shell's text and its stdin. */
const forms = {
  heredoc: (command, payload) => [
    `${command} <<'CURSOR_HOOK_EOF'\n${payload}\nCURSOR_HOOK_EOF`,
    "",
  ],
  pipe: (command, payload) => [
    `printf %s ${Buffer.from(payload).toString("base64")} | base64 -d | ${command}`,
    "",
  ],
  stdin: (command, payload) => [command, `\uFEFF${payload}`],
};

/** Throws on anything that would disable the file. */
function ownHooks(path) {
  if (!existsSync(path)) return [];
  const { version, hooks = {} } = JSON.parse(
    readFileSync(path, "utf8").replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ""),
  );
  assert.equal(version, 1);
  return Object.entries(hooks).flatMap(([event, list]) =>
    list.map((hook) => {
      const { type, prompt, command = "", timeout = 60, loop_limit, matcher = "*" } = hook;
      assert(
        events.includes(event) &&
          (type === "prompt" ? prompt : command) &&
          !command.includes("://"),
      );
      assert(
        timeout > 0 &&
          typeof timeout === "number" &&
          loop_limit !== 0 &&
          (matcher === "*" || new RegExp(matcher)),
      );
      return { ...hook, event };
    }),
  );
}

function importedHooks(project) {
  const lists = Object.entries(readJson(`${project}/.claude/settings.json`).hooks ?? {});
  if (!lists.some(([, groups]) => groups.some((group) => "matcher" in group))) return [];
  return lists.flatMap(([name, groups]) => {
    const event =
      name === "UserPromptSubmit"
        ? "beforeSubmitPrompt"
        : name.replace(/^./, (first) => first.toLowerCase());
    return groups.flatMap(({ matcher, hooks }) =>
      hooks.map((hook) => ({
        ...hook,
        event,
        loop_limit: null,
        matcher: matcher?.replace("Bash", "Shell").replace("Edit", "Write"),
      })),
    );
  });
}

/**
 * The reply in Cursor's own keys. It is the last line of JSON, and may be in Claude Code's form.
 */
function replyIn(stdout) {
  const line = stdout.split("\n").findLast((each) => each.startsWith("{"));
  if (!line) return undefined;
  const { hookSpecificOutput: nested = {}, decision, reason, ...reply } = JSON.parse(line);
  const isDenied =
    ["block", "deny"].includes(decision) ||
    reply.continue === false ||
    nested.permissionDecision === "deny";
  const denial = isDenied && {
    permission: "deny",
    continue: false,
    user_message: reason ?? nested.permissionDecisionReason,
    followup_message: reason,
  };
  return { additional_context: nested.additionalContext, ...denial, ...reply };
}

function outcomeOf({ status, stdout, stderr }, failClosed) {
  const refusal = { permission: "deny", continue: false, user_message: stderr || stdout };
  if (status === 2) return refusal;
  if (status !== 0 || stdout.trim() === "") return failClosed ? refusal : {};
  return replyIn(stdout) ?? refusal;
}

function toolFor(step, project) {
  if (step.shell)
    return [
      "Shell",
      { command: shellCommand(step), cwd: "" },
      ({ command }) => ({ shell: command }),
    ];
  if (step.note) return ["MCP:save-note", { text: step.note }, ({ text }) => ({ note: text })];
  if (step.read) return ["Read", { file_path: resolve(project, step.read) }, () => step];
  // An edit arrives as the whole new file, and only the path can be rewritten.
  const path = resolve(project, step.write ?? step.edit);
  const content = step.edit
    ? readFileSync(path, "utf8").replace(step.from, step.to)
    : (step.content ?? "x\n");
  return [
    "Write",
    { file_path: path, content },
    ({ file_path }) => ({ write: relative(project, file_path), content }),
  ];
}

async function play(form, box, { steps = [], prompt = "go", approvals, compact, pluginRoot }) {
  const hooks = [
    ...ownHooks(`${box.project}/.cursor/hooks.json`),
    ...(pluginRoot
      ? ownHooks(`${pluginRoot}/hooks/hooks.json`).map((hook) => ({ ...hook, pluginRoot }))
      : []),
    ...importedHooks(box.project),
  ].filter(({ command }) => command);
  const told = [];
  const env = {
    ...box.env,
    CURSOR_PROJECT_DIR: box.project,
    CLAUDE_PROJECT_DIR: box.project,
    CURSOR_VERSION: "3.24.10",
  };
  async function fire(event, fields = {}, subject = undefined) {
    const payload = {
      conversation_id: "c1",
      generation_id: "g1",
      model: "m",
      hook_event_name: event,
      cursor_version: "3.24.10",
      workspace_roots: [box.project],
      ...fields,
    };
    const due = hooks.filter(
      (hook) =>
        hook.event === event &&
        (subject === undefined ||
          !hook.matcher ||
          hook.matcher === "*" ||
          new RegExp(hook.matcher).test(subject)),
    );
    const within = ({ loop_limit = 5 }) =>
      loop_limit === null || !(fields.loop_count >= loop_limit);
    const answer = async ({ command, timeout = 60, failClosed, pluginRoot: root }) => {
      const [line, input] = forms[form](command, JSON.stringify(payload));
      // A large payload is more than one argument can hold.
      const script = `${box.temp}/${randomUUID()}.sh`;
      writeFileSync(script, line);
      const result = await runHook(["bash", script], input, timeout, {
        cwd: root && !/stop$/i.test(event) ? root : box.project,
        env: { ...env, ...(root && { CURSOR_PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root }) },
      });
      return outcomeOf(result, failClosed);
    };
    const replies = await Promise.all(due.filter(within).map(answer));
    const context = replies.flatMap((reply) => reply.additional_context ?? []).join("\n");
    if (
      /ToolUse/.test(event)
        ? context.length <= 10_000
        : ["sessionStart", "beforeSubmitPrompt"].includes(event)
    )
      told.push(context);
    return replies;
  }
  const isDenied = (replies) =>
    replies
      .filter(({ permission }) => permission === "deny")
      .map(({ user_message }) => told.push(user_message)).length > 0;

  async function use(step) {
    let [tool_name, tool_input, back] = toolFor(step, box.project);
    const replies = await fire(
      "preToolUse",
      { tool_name, tool_input, tool_use_id: "t1", cwd: "" },
      tool_name,
    );
    if (isDenied(replies)) return;
    tool_input = replies.findLast((reply) => reply.updated_input)?.updated_input ?? tool_input;
    const mcp = step.note && {
      tool_name: "save-note",
      tool_input: JSON.stringify(tool_input),
      mcp_server_name: "my-notes",
    };
    if (
      step.shell &&
      isDenied(
        await fire(
          "beforeShellExecution",
          { command: tool_input.command, cwd: "" },
          tool_input.command,
        ),
      )
    )
      return;
    if ((mcp && isDenied(await fire("beforeMCPExecution", mcp))) || approvals) return;
    const { status, text } = await act(box, back(tool_input));
    told.push(text);
    const fields = { tool_name, tool_input, tool_use_id: "t1", cwd: "", duration: 1 };
    if (status)
      await fire(
        "postToolUseFailure",
        { ...fields, error_message: text, failure_type: "error" },
        tool_name,
      );
    else
      await fire(
        "postToolUse",
        { ...fields, tool_output: JSON.stringify({ exitCode: 0, output: text }) },
        tool_name,
      );
    if (mcp) await fire("afterMCPExecution", { ...mcp, result_json: "{}" });
  }

  async function delegate(step) {
    await fire(
      "subagentStart",
      { subagent_id: "a1", subagent_type: "generalPurpose" },
      "generalPurpose",
    );
    for (const inner of step.helper) await use(inner);
    await fire(
      "subagentStop",
      { subagent_type: "generalPurpose", status: "completed", loop_count: 0 },
      "generalPurpose",
    );
  }

  await fire("sessionStart", { session_id: "c1" });
  const isAccepted = (await fire("beforeSubmitPrompt", { prompt, attachments: [] })).every(
    (reply) => reply.continue !== false,
  );
  if (isAccepted) told.push(prompt);
  const queue = unpatched(steps);
  for (let loop_count = 0; isAccepted && loop_count < 30;) {
    const step = queue.shift() ?? {};
    if (step.helper) {
      await delegate(step);
    } else if (Object.keys(step).length > 0) await use(step);
    else {
      const followUps = (
        await fire("stop", { status: "completed", loop_count: loop_count++ })
      ).flatMap((reply) => reply.followup_message ?? []);
      if (followUps.length === 0) break;
      told.push(...followUps);
    }
  }
  if (compact) await fire("preCompact", { trigger: "auto" });
  await fire("sessionEnd", { session_id: "c1", reason: "completed" });
  return { stderr: "", told: JSON.stringify(told) };
}

export const cursors = Object.keys(forms).map((form, index) => ({
  id: "cursor",
  label: `Cursor stand-in${index > 0 ? ` with its payload by ${form}` : ""}`,
  isVariant: index > 0,
  loadsClaudeHooks: true,
  play: (box, turn) => play(form, box, turn),
}));
