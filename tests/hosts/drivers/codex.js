import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { run, succeed } from "../../support/process.js";
import { put } from "../../support/scratch.js";
import { binaries, mcpServer, patchFor, SUBTASK, withModel } from "./model.js";

const binary = join(binaries, "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex");

function item(step, id, project) {
  const call = (name, input, namespace) => ({
    type: "function_call",
    call_id: `call_${id}`,
    namespace,
    name,
    arguments: JSON.stringify(input),
  });
  if (step?.shell)
    return call("exec_command", {
      cmd: step.shell,
      workdir: step.in && join(project, step.in),
      login: false,
    });
  if (step?.note) return call("save_note", { text: step.note }, "mcp__my_notes");
  if (step?.helper) return call("spawn_agent", { message: SUBTASK }, "multi_agent_v1");
  if (step?.write || step?.edit || step?.patch)
    return {
      type: "custom_tool_call",
      call_id: `call_${id}`,
      name: "apply_patch",
      input: patchFor(step),
    };
  if (step?.tool) return call(...step.tool);
  return { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
}

function configure(box, url, { approvals, compact, steps = [] } = {}) {
  const notes = `[mcp_servers.my-notes]
command = ${JSON.stringify(process.execPath)}
args = ${JSON.stringify([mcpServer, box.project])}
required = true`;
  put(box.home, {
    ".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
${approvals ? "" : 'approval_policy = "never"'}
${compact ? "model_auto_compact_token_limit = 50000" : ""}
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(box.project)}]
trust_level = "trusted"
${box.mainCheckout ? `[projects.${JSON.stringify(box.mainCheckout)}]\ntrust_level = "trusted"` : ""}
${steps.some((step) => step.note) ? notes : ""}
`,
  });
  return { ...box.env, MOCK_KEY: "dummy" };
}

/** Plays one turn. The result's `told` is all that the model was sent, without its own words. */
async function play(box, options) {
  const { steps = [], prompt = "go", approvals, compact, cwd = "" } = options;
  const queue = steps.flatMap((step) => (step.helper ? [step, { wait: true }] : step));
  const helperQueue = steps.flatMap((step) => step.helper ?? []);
  const answer = ({ input }, id) => {
    const inHelper = input.some(
      (entry) => entry.role === "user" && JSON.stringify(entry).includes(SUBTASK),
    );
    let step = (inHelper ? helperQueue : queue).shift();
    if (step?.wait) {
      const targets = JSON.stringify(input).match(/(?<=agent_id\\":\\")[\w-]+/g);
      step = targets && { tool: ["wait_agent", { targets }, "multi_agent_v1"] };
    }
    const tokens = compact && id === 1 ? 90_000 : 10;
    const usage = { input_tokens: tokens, output_tokens: 5, total_tokens: tokens + 5 };
    return [
      { type: "response.output_item.done", item: item(step, id, box.project) },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ]
      .map((event) => `data: ${JSON.stringify(event)}\n\n`)
      .join("");
  };
  const args = [
    "exec",
    "--skip-git-repo-check",
    "--dangerously-bypass-hook-trust",
    "-s",
    approvals ? "read-only" : "danger-full-access",
    prompt,
  ];
  const result = await withModel(answer, async (url) => {
    const place = { cwd: join(box.project, cwd), env: configure(box, url, options) };
    for (const command of options.before ?? []) await succeed(binary, command, place);
    return run(binary, args, place);
  });
  const told = result.requests.flatMap(({ input }) =>
    input.filter(({ role, type }) => role !== "assistant" && !type?.endsWith("_call")),
  );
  return { ...result, told: JSON.stringify(told) };
}

/** What Codex itself makes of the project's hook files: `{hooks, warnings, errors}`. */
async function listHooks(box) {
  const { listed } = await withModel(
    () => "",
    async (url) => {
      const server = spawn(binary, ["app-server"], {
        cwd: box.project,
        env: configure(box, url),
        stdio: ["pipe", "pipe", "ignore"],
        timeout: 30_000,
      });
      const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
      send({
        id: 1,
        method: "initialize",
        params: { clientInfo: { name: "hookport-tests", version: "1" } },
      });
      for await (const line of createInterface({ input: server.stdout })) {
        const { id, result } = JSON.parse(line);
        if (id === 1) {
          send({ method: "initialized" });
          send({ id: 2, method: "hooks/list", params: { cwds: [box.project] } });
        } else if (id === 2) {
          server.kill("SIGKILL");
          await once(server, "exit");
          return { listed: result.data[0] };
        }
      }
      throw new Error("codex app-server ended without listing hooks");
    },
  );
  return listed;
}

export const codex = { id: "codex", label: "Codex", patches: true, play, listHooks };
