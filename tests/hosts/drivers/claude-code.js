import { join, resolve } from "node:path";
import { isWindows, run, succeed } from "../../support/process.js";
import { binaries, mcpServer, SUBTASK, shellCommand, unpatched, withModel } from "./model.js";

const binary = join(
  binaries,
  `@anthropic-ai/claude-code-${isWindows ? "win32-x64/claude.exe" : "linux-x64/claude"}`,
);

function toolUse(step, project) {
  if (step.shell) return [isWindows ? "PowerShell" : "Bash", { command: shellCommand(step) }];
  if (step.write)
    return ["Write", { file_path: resolve(project, step.write), content: step.content ?? "x\n" }];
  if (step.edit)
    return [
      "Edit",
      { file_path: resolve(project, step.edit), old_string: step.from, new_string: step.to },
    ];
  if (step.read) return ["Read", { file_path: resolve(project, step.read) }];
  if (step.note) return ["mcp__my-notes__save-note", { text: step.note }];
  if (step.helper)
    return [
      "Agent",
      {
        description: "Help",
        prompt: SUBTASK,
        subagent_type: "general-purpose",
        run_in_background: false,
      },
    ];
  return step.tool;
}

function stream(step, id, project) {
  const [name, input] = (step && toolUse(step, project)) ?? [];
  const usage = { input_tokens: 10, output_tokens: 5 };
  const block = name
    ? { type: "tool_use", id: `toolu_${id}`, name, input: {} }
    : { type: "text", text: "" };
  const delta = name
    ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
    : { type: "text_delta", text: "done" };
  return Object.entries({
    message_start: {
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model: "mock",
        content: [],
        stop_reason: null,
        usage,
      },
    },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    message_stop: {},
  })
    .map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
    .join("");
}

/** Plays one turn. The result's `told` is all that the model was sent, without its own words. */
async function play(box, { steps = [], prompt = "go", approvals, compact, cwd = "", before = [] }) {
  // Claude Code edits only files that it has read.
  const queue = unpatched(steps).flatMap((step) =>
    step.edit ? [{ read: step.edit }, step] : step,
  );
  const helperQueue = steps.flatMap((step) => step.helper ?? []);
  const answer = ({ messages }, id) =>
    stream(
      (JSON.stringify(messages[0]).includes(SUBTASK) ? helperQueue : queue).shift(),
      id,
      box.project,
    );
  const servers = {
    mcpServers: { "my-notes": { command: process.execPath, args: [mcpServer, box.project] } },
  };
  const args = [
    ...[
      "--output-format",
      "stream-json",
      "--verbose",
      "--include-hook-events",
      "--permission-mode",
      "manual",
    ],
    ...[
      "--allowedTools",
      approvals
        ? "Read"
        : "Bash,PowerShell,Read,Write,Edit,NotebookEdit,Monitor,Agent,mcp__my-notes",
    ],
    ...(steps.some((step) => step.note) ? ["--mcp-config", JSON.stringify(servers)] : []),
  ];
  const result = await withModel(answer, async (url) => {
    const env = {
      ...box.env,
      ANTHROPIC_API_KEY: "dummy",
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
    };
    const options = { cwd: join(box.project, cwd), env };
    for (const command of before) await succeed(binary, command, options);
    const turn = await run(binary, ["-p", prompt, ...args], options);
    return compact ? run(binary, ["-p", "/compact", "--continue", ...args], options) : turn;
  });
  const told = result.requests.flatMap(({ messages }) =>
    messages.filter(({ role }) => role !== "assistant"),
  );
  return { ...result, told: JSON.stringify(told) };
}

export const claudeCode = { id: "claude-code", label: "Claude Code", play };
