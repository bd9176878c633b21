import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { isWindows, run } from "../../support/process.js";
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

const names = {
  1: {
    shell: "bash",
    patch: "apply_patch",
    task: "task",
    path: "filePath",
    agent: "subagent_type",
  },
  2: { shell: "shell", patch: "patch", task: "subagent", path: "path", agent: "agent" },
};

function callFor(step, isV2, patches) {
  const { shell, patch, task, path, agent } = names[isV2 ? 2 : 1];
  if (step.shell) return [shell, { command: shellCommand(step) }];
  if (step.read) return ["read", { [path]: step.read }];
  if (patches && (step.write || step.edit || step.patch))
    return [patch, { patchText: patchFor(step) }];
  if (step.write) return ["write", { [path]: step.write, content: step.content ?? "x\n" }];
  if (step.edit) return ["edit", { [path]: step.edit, oldString: step.from, newString: step.to }];
  if (step.note && isV2)
    return [
      "execute",
      {
        code: `return await tools["my-notes"]["save-note"](${JSON.stringify({ text: step.note })})`,
      },
    ];
  if (step.note) return ["my-notes_save-note", { text: step.note }];
  return step.helper && [task, { description: "Help", prompt: SUBTASK, [agent]: "general" }];
}

function environment(box, url, model, { approvals, steps = [] }) {
  const config = {
    model: `mock/${model}`,
    small_model: `mock/${model}`,
    enabled_providers: ["mock"],
    autoupdate: false,
    share: "disabled",
    snapshot: false,
    lsp: false,
    formatter: false,
    ...(approvals && { permission: { edit: "ask" } }),
    ...(steps.some((step) => step.note) && {
      mcp: { "my-notes": { type: "local", command: [process.execPath, mcpServer, box.project] } },
    }),
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "dummy" },
        models: { [model]: { tool_call: true, limit: { context: 100_000, output: 4000 } } },
      },
    },
  };
  const off = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "FREE_MODELS"].map(
    (name) => [`OPENCODE_DISABLE_${name}`, "1"],
  );
  return {
    ...box.env,
    ...Object.fromEntries(off),
    npm_config_registry: url,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
  };
}

/** Version 1 installs a package into each config folder, unless it seems to be there. */
const installed = {
  "node_modules/.keep": "",
  "package-lock.json": { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
};

/** Sends the prompt to a server, which stays up until `serveUntil` holds. */
async function served(binary, box, options, prompt, serveUntil) {
  const server = spawn(binary, ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    ...options,
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 60_000,
  });
  try {
    const [line] = await once(
      createInterface({ input: server.stdout }).on("line", function (text) {
        if (text.includes("http://")) this.emit("url", text);
      }),
      "url",
    );
    const result = await run(
      binary,
      ["run", "--attach", /http:\S+/.exec(line)[0], "--dir", box.project, "--title", "t", prompt],
      options,
    );
    await serveUntil();
    return result;
  } finally {
    server.kill("SIGKILL");
  }
}

function openCode(label, packageName, isV2, patches) {
  const binary = join(
    binaries,
    isWindows
      ? `${packageName}-windows-x64/bin/opencode.exe`
      : `${packageName}-linux-x64/bin/opencode`,
  );
  async function play(box, turn) {
    const { prompt = "go", cwd = "", serveUntil } = turn;
    // There is no git under Wine.
    if (!isWindows) execFileSync("git", ["init", "-q"], { cwd: box.project, env: box.env });
    for (const folder of [`${box.project}/.opencode`, `${box.home}/.config/opencode`])
      put(folder, installed);
    const steps = patches ? (turn.steps ?? []) : unpatched(turn.steps);
    // Version 2 starts its first request before its MCP servers are connected.
    const wait =
      isV2 && steps.some((step) => step.note) ? [{ tool: ["execute", { code: "return 0" }] }] : [];
    const model = chatModel({ ...turn, steps: [...wait, ...steps] }, (step) =>
      callFor(step, isV2, patches),
    );
    const answer = (request, id) =>
      setTimeout(id === 1 ? wait.length * 2000 : 0, model(request, id));
    const result = await withModel(answer, (url) => {
      const options = {
        cwd: join(box.project, cwd),
        env: environment(box, url, patches ? "gpt-5" : "m", turn),
      };
      if (serveUntil) return served(binary, box, options, prompt, serveUntil);
      return run(
        binary,
        ["run", ...(isV2 ? ["--standalone"] : []), "--title", "t", prompt],
        options,
      );
    });
    return { ...result, told: toldIn(result.requests) };
  }
  return {
    id: "opencode",
    line: isV2 ? "opencode2" : "opencode1",
    label,
    patches,
    isVariant: patches,
    play,
  };
}

export const openCodes = [
  openCode("OpenCode 1", "opencode", false, false),
  openCode("OpenCode 1 with patches", "opencode", false, true),
  openCode("OpenCode 2", "@opencode/cli", true, false),
  openCode("OpenCode 2 with patches", "@opencode/cli", true, true),
];
