import assert from "node:assert/strict";
import { relative, resolve } from "node:path";
import { shellCommand, unpatched } from "../drivers/model.js";
import { act, readJson, runHook } from "./agent.js";

const events =
  `preToolUse postToolUse postToolUseFailure beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile
afterFileEdit beforeSubmitPrompt stop subagentStart subagentStop sessionStart sessionEnd preCompact`.split(/\s/);

/** Its own hooks, then Claude Code's. Throws on anything that would disable the file. */
function loadHooks(project) {
  const { version = 1, hooks = {} } = readJson(`${project}/.cursor/hooks.json`);
  assert(version === 1 && Object.keys(hooks).every((event) => events.includes(event)) && !JSON.stringify(hooks).includes("://"));
  const imported = Object.entries(readJson(`${project}/.claude/settings.json`).hooks ?? {}).flatMap(([name, groups]) => {
    const event = name === "UserPromptSubmit" ? "beforeSubmitPrompt" : name.replace(/^./, (first) => first.toLowerCase());
    return groups.flatMap(({ matcher, hooks }) =>
      hooks.map((hook) => ({ ...hook, event, loop_limit: null, matcher: matcher?.replace("Bash", "Shell").replace("Edit", "Write") })),
    );
  });
  return [...Object.entries(hooks).flatMap(([event, list]) => list.map((hook) => ({ ...hook, event }))), ...imported];
}

function toolFor(step, project) {
  if (step.shell) return ["Shell", { command: shellCommand(step), cwd: "" }, ({ command }) => ({ shell: command })];
  if (step.note) return ["MCP:save-note", { text: step.note }, ({ text }) => ({ note: text })];
  if (step.read) return ["Read", { file_path: resolve(project, step.read) }, () => step];
  const back = ({ file_path, content }) =>
    step.edit ? { ...step, edit: relative(project, file_path), to: content } : { write: relative(project, file_path), content };
  return ["Write", { file_path: resolve(project, step.write ?? step.edit), content: step.to ?? step.content ?? "x\n" }, back];
}

async function play(box, { steps = [], prompt = "go", approvals, compact }) {
  const hooks = loadHooks(box.project);
  const told = [];
  const env = { ...box.env, CURSOR_PROJECT_DIR: box.project, CLAUDE_PROJECT_DIR: box.project, CURSOR_VERSION: "3.24.10" };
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
        hook.event === event && (subject === undefined || !hook.matcher || hook.matcher === "*" || new RegExp(hook.matcher).test(subject)),
    );
    const within = ({ loop_limit = 5 }) => loop_limit === null || !(fields.loop_count >= loop_limit);
    const answer = async ({ command, timeout = 60, failClosed }) => {
      const { status, stdout, stderr } = await runHook(["bash", "-c", command], `\uFEFF${JSON.stringify(payload)}`, timeout, {
        cwd: box.project,
        env,
      });
      const refusal = { permission: "deny", continue: false, user_message: stderr };
      if (status === 2) return refusal;
      if (status !== 0 || stdout.trim() === "") return failClosed ? refusal : {};
      return stdout.startsWith("{") ? JSON.parse(stdout) : refusal;
    };
    const replies = await Promise.all(due.filter(within).map(answer));
    told.push(...replies.flatMap((reply) => (["sessionStart", "postToolUse"].includes(event) && reply.additional_context) || []));
    return replies;
  }
  const isDenied = (replies) =>
    replies.filter(({ permission }) => permission === "deny").map(({ user_message }) => told.push(user_message)).length > 0;

  async function use(step) {
    let [tool_name, tool_input, back] = toolFor(step, box.project);
    const replies = await fire("preToolUse", { tool_name, tool_input, tool_use_id: "t1", cwd: "" }, tool_name);
    if (isDenied(replies)) return;
    tool_input = replies.findLast((reply) => reply.updated_input)?.updated_input ?? tool_input;
    const mcp = step.note && { tool_name: "save-note", tool_input: JSON.stringify(tool_input), mcp_server_name: "my-notes" };
    if (step.shell && isDenied(await fire("beforeShellExecution", { command: tool_input.command, cwd: "" }, tool_input.command))) return;
    if ((mcp && isDenied(await fire("beforeMCPExecution", mcp))) || approvals) return;
    const { status, text } = await act(box, back(tool_input));
    told.push(text);
    const fields = { tool_name, tool_input, tool_use_id: "t1", cwd: "", duration: 1 };
    if (status) await fire("postToolUseFailure", { ...fields, error_message: text, failure_type: "error" }, tool_name);
    else await fire("postToolUse", { ...fields, tool_output: JSON.stringify({ exitCode: 0, stdout: text }) }, tool_name);
    if (mcp) await fire("afterMCPExecution", { ...mcp, result_json: "{}" });
  }

  await fire("sessionStart", { session_id: "c1" });
  const isAccepted = (await fire("beforeSubmitPrompt", { prompt, attachments: [] })).every((reply) => reply.continue !== false);
  if (isAccepted) told.push(prompt);
  const queue = unpatched(steps);
  for (let loop_count = 0; isAccepted && loop_count < 30; ) {
    const step = queue.shift() ?? {};
    if (step.helper) {
      await fire("subagentStart", { subagent_id: "a1", subagent_type: "generalPurpose" }, "generalPurpose");
      for (const inner of step.helper) await use(inner);
      await fire("subagentStop", { subagent_type: "generalPurpose", status: "completed", loop_count: 0 }, "generalPurpose");
    } else if (Object.keys(step).length > 0) await use(step);
    else {
      const followUps = (await fire("stop", { status: "completed", loop_count: loop_count++ })).flatMap(
        (reply) => reply.followup_message ?? [],
      );
      if (followUps.length === 0) break;
      told.push(...followUps);
    }
  }
  if (compact) await fire("preCompact", { trigger: "auto" });
  await fire("sessionEnd", { session_id: "c1", reason: "completed" });
  return { stderr: "", told: JSON.stringify(told) };
}

export const cursor = { id: "cursor", label: "Cursor stand-in", loadsClaudeHooks: true, play };
