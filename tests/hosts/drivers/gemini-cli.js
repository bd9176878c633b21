import { join } from "node:path";
import { run, succeed } from "../../support/process.js";
import { put } from "../../support/scratch.js";
import { binaries, mcpServer, SUBTASK, shellCommand, unpatched, withModel } from "./model.js";

const program = join(binaries, "@google/gemini-cli/bundle/gemini.js");

function callFor(step) {
  if (step.shell) return ["run_shell_command", { command: shellCommand(step) }];
  if (step.read) return ["read_file", { file_path: step.read }];
  if (step.write) return ["write_file", { file_path: step.write, content: step.content ?? "x\n" }];
  if (step.edit)
    return [
      "replace",
      {
        file_path: step.edit,
        old_string: step.from,
        new_string: step.to,
        instruction: "Change it",
      },
    ];
  if (step.note) return ["mcp_my-notes_save-note", { text: step.note }];
  return step.helper ? ["invoke_agent", { agent_name: "generalist", prompt: SUBTASK }] : step.tool;
}

async function play(box, { steps = [], prompt = "go", approvals, before = [] }) {
  const [queue, helperQueue] = [unpatched(steps), steps.flatMap((step) => step.helper ?? [])];
  const answer = ({ contents }, id) => {
    const inHelper = JSON.stringify(contents[0]).includes(SUBTASK);
    const step = inHelper
      ? (helperQueue.shift() ?? { tool: ["complete_task", { result: { response: "done" } }] })
      : queue.shift();
    const [name, args] = (step && callFor(step)) ?? [];
    const parts = [name ? { functionCall: { id: `c${id}`, name, args } } : { text: "done" }];
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
    return `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP", index: 0 }], usageMetadata })}\n\n`;
  };
  const mine = JSON.parse(box.snapshot(box.home)[".gemini/settings.json"] ?? "{}");
  put(box.home, {
    ".gemini/settings.json": {
      ...mine,
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      model: { disableLoopDetection: true },
      ...(steps.some((step) => step.note) && {
        mcpServers: { "my-notes": { command: process.execPath, args: [mcpServer, box.project] } },
      }),
    },
  });
  const result = await withModel(answer, async (url) => {
    const env = {
      ...box.env,
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    };
    const gemini = (...args) =>
      run(process.execPath, [program, ...args], { cwd: box.project, env });
    const consent = (args) => (args.includes("install") ? [...args, "--consent"] : args);
    for (const args of before)
      await succeed(process.execPath, [program, ...consent(args)], {
        cwd: box.project,
        env,
        input: "y\n",
      });
    return gemini(
      "-m",
      "gemini-2.5-flash",
      "--approval-mode",
      approvals ? "default" : "yolo",
      "-p",
      prompt,
    );
  });
  return {
    ...result,
    told: JSON.stringify(
      result.requests.flatMap(({ contents }) => contents.filter(({ role }) => role !== "model")),
    ),
  };
}

export const geminiCli = { id: "gemini-cli", label: "Gemini CLI", play };
