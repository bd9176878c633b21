import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { run, succeed } from "../../support/process.js";
import { put } from "../../support/scratch.js";
import { chatModel, toldIn } from "./chat.js";
import {
  binaries,
  mcpServer,
  patchFor,
  SUBTASK,
  shellCommand,
  unpatched,
  withModel,
} from "./model.js";

const binary = join(binaries, "@github/copilot-linux-x64/copilot");

function callFor(step, project, patches) {
  if (step.shell) return ["bash", { command: shellCommand(step), description: "Run" }];
  if (step.read) return ["view", { path: resolve(project, step.read) }];
  if (patches && (step.write || step.edit || step.patch)) return ["apply_patch", patchFor(step)];
  if (step.write)
    return ["create", { path: resolve(project, step.write), file_text: step.content ?? "x\n" }];
  if (step.edit)
    return ["edit", { path: resolve(project, step.edit), old_str: step.from, new_str: step.to }];
  if (step.note) return ["my-notes-save-note", { text: step.note }];
  return (
    step.helper && [
      "task",
      { name: "help", description: "Help", prompt: SUBTASK, agent_type: "general-purpose" },
    ]
  );
}

function copilot(label, patches) {
  async function play(box, turn) {
    const { prompt = "go", approvals, compact, steps = [], before = [] } = turn;
    execFileSync("git", ["init", "-q"], { cwd: box.project, env: box.env });
    const notes = {
      type: "local",
      command: process.execPath,
      args: [mcpServer, box.project],
      tools: ["*"],
    };
    if (steps.some((step) => step.note))
      put(box.home, { ".copilot/mcp-config.json": { mcpServers: { "my-notes": notes } } });
    const answer = chatModel({ steps: patches ? steps : unpatched(steps) }, (step) =>
      callFor(step, box.project, patches),
    );
    const result = await withModel(answer, async (url) => {
      const env = {
        ...box.env,
        // The program unpacks itself here, once.
        XDG_CACHE_HOME: join(binaries, ".cache"),
        COPILOT_OFFLINE: "true",
        GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_MODEL: patches ? "gpt-5.4" : "mock-model",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "dummy",
      };
      const args = [
        "--no-auto-update",
        "--disable-client-telemetry",

        ...(approvals ? [] : ["--allow-all-tools"]),
      ];
      for (const command of before) await succeed(binary, command, { cwd: box.project, env });
      const first = await run(binary, [...args, "-p", prompt], { cwd: box.project, env });
      return compact
        ? run(binary, [...args, "--continue", "-p", "/compact"], { cwd: box.project, env })
        : first;
    });
    return { ...result, told: toldIn(result.requests) };
  }
  return { id: "copilot-cli", label, patches, isVariant: patches, loadsClaudeHooks: true, play };
}

export const copilots = [copilot("Copilot CLI", false), copilot("Copilot CLI with patches", true)];
