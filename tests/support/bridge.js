// Runs converted hooks through the bridge in this process: no build, no host and, unless a hook
// names a real command, no script.

import { posix } from "node:path";
import { eventFact } from "../../src/adapters/facts.ts";
import { adapterOf, protocolOf } from "../../src/adapters/index.ts";
import { parseCall } from "../../src/adapters/shared/bridge-call.ts";
import { matches } from "../../src/adapters/shared/filters.ts";
import { Answer } from "../../src/bridge/answer.ts";
import { runCommand } from "../../src/bridge/command.ts";
import { convert, generate } from "../../src/index.ts";
import { combine } from "../../src/ir/verdict.ts";
import { withOwners } from "../../src/translate/read/owners.ts";
import { ProjectReader } from "../../src/translate/read/project.ts";
import { applied, project } from "./project.js";

export const json = (value) => ({ stdout: JSON.stringify(value) });
export const refusal = { status: 2, stderr: "REASON" };

const answers = new Map();

/**
 * The command of a script that answers with `{status, stdout, stderr}`, or with what a function
 * makes of its payload.
 */
export function fake(answer = {}) {
  const command = `fake ${answers.size}`;
  answers.set(command, answer);
  return command;
}

const patchOf = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;

/** For each host, a step's tool and arguments, and the payload around them. */
const forms = {
  "claude-code": {
    shell: (command) => ["Bash", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    payload: (tool_name, tool_input) => ({ session_id: "s", tool_name, tool_input }),
  },
  codex: {
    shell: (command) => ["Bash", { command }],
    write: (path, content) => [
      "apply_patch",
      { command: patchOf(`*** Add File: ${path}\n+${content}`) },
    ],
    patch: (body) => ["apply_patch", { command: patchOf(body) }],
    payload: (tool_name, tool_input) => ({ session_id: "s", tool_name, tool_input }),
  },
  "gemini-cli": {
    shell: (command) => ["run_shell_command", { command }],
    write: (file_path, content) => ["write_file", { file_path, content }],
    payload: (tool_name, tool_input) => ({ session_id: "s", tool_name, tool_input }),
  },
  "copilot-cli": {
    shell: (command) => ["bash", { command }],
    write: (path, file_text) => ["create", { path, file_text }],
    patch: (body) => ["apply_patch", patchOf(body)],
    payload: (toolName, toolArgs) => ({ sessionId: "s", toolName, toolArgs }),
  },
  cursor: {
    shell: (command) => ["Shell", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    payload: (tool_name, tool_input) => ({ conversation_id: "s", tool_name, tool_input }),
  },
  antigravity: {
    shell: (CommandLine) => ["run_command", { CommandLine }],
    write: (Path, Content) => ["write_file", { Path, Content }],
    payload: (name, args) => ({ conversationId: "s", toolCall: name && { name, args } }),
  },
  afk: {
    shell: (command) => ["bash", { command }],
    write: (file_path, content) => ["write", { file_path, content }],
    payload: (tool_name, tool_input) => ({ session_id: "s", tool_name, tool_input }),
  },
  opencode: {
    shell: (command) => ["bash", { command }],
    write: (filePath, content) => ["write", { filePath, content }],
    patch: (body) => ["apply_patch", { patchText: patchOf(body) }],
    payload: (tool, args) => ({ session: "s", servers: [], tool: tool && { id: "c", tool, args } }),
  },
};

function toolOf(form, { shell, write, content = "x", patch, tool = [] }) {
  if (shell) return form.shell(shell);
  if (write) return form.write(write, content);
  return patch ? form.patch(patch) : tool;
}

/** Files as the library takes them. */
export const asTexts = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === "string" ? content : JSON.stringify(content),
    ]),
  );

/** Converts the first of `files` for the host `to`, or generates it if it is a manifest. */
export function bridged(given, to, options = {}) {
  const texts = asTexts(given);
  const [[path, text]] = Object.entries(texts);
  const report = path.startsWith("hookport.")
    ? generate({ manifest: { path, text }, project: texts, ...options })
    : convert({ sources: [{ path, text }], to: [to], project: texts, ...options });
  const files = applied(texts, report);
  const box = project(files);
  const adapter = adapterOf(to);
  const reader = new ProjectReader({ project: files });
  const [file] = adapter.facts.files.project;
  const entries = withOwners(reader.parse(adapter, file).handlers, file, reader);

  /** Each run of a fake script, with its `payload`, `argv`, `cwd` and `env`. */
  const runs = [];
  const system = {
    // The same on every machine. A test of another system changes these two.
    platform: "linux",
    accountShell: () => undefined,
    env: { ...box.env },
    cwd: box.project,
    home: box.home,
    temp: box.temp,
    protocolOf,
    fetch: () => Promise.reject(new Error("There is no network here")),
    async run(launch, input, ...limits) {
      const answer = answers.get(/\bfake \d+/.exec(launch.argv.join(" "))?.[0]);
      if (!answer) return runCommand(launch, input, ...limits);
      const payload = JSON.parse(input);
      runs.push({ ...launch, payload, limits });
      return {
        status: 0,
        stdout: "",
        stderr: "",
        ...(typeof answer === "function" ? await answer(payload) : answer),
      };
    },
  };

  /**
   * Fires the entries that the host would, and gives their joint verdict with each entry's
   * `replies`.
   */
  async function fire(event, step = {}) {
    const [name, args] = toolOf(forms[to], step);
    const payload = { cwd: box.project, ...forms[to].payload(name, args), ...step.with };
    const due = entries.filter(({ data, found: { hook } }) => {
      const fact = eventFact(adapter.facts, hook.on);
      return (
        data &&
        !hook.action.command.includes("command -v node") &&
        [fact.event, fact.key].includes(event) &&
        (fact.serves !== "mcp" || fact.key === event) &&
        (!name || matches(hook.matcher, [name]))
      );
    });
    const results = await Promise.all(
      due.map(async ({ data, found: { hook } }) => {
        // The call's words follow the script, unless the host imports the bridge.
        const words = hook.action.command.split(` ${to} ${hook.on} `)[1]?.split(" ").slice(1) ?? [];
        const file = posix.join(step.root ?? box.project, data.path);
        const answer = new Answer(parseCall([to, hook.on, file, ...words]), system);
        const verdict = await answer.verdict(() => payload);
        return { verdict, reply: answer.reply(verdict) };
      }),
    );
    const verdicts = results.map(({ verdict }) => verdict);
    return {
      ...combine(verdicts),
      args: verdicts.find(({ args }) => args)?.args,
      replies: results.map(({ reply }) => reply),
    };
  }

  const codes = report.findings.map(({ code }) => code);
  const grades = report.hooks.map(({ targets }) => targets[to]?.grade);
  return {
    ...box,
    report,
    codes,
    grades,
    entries,
    system,
    runs,
    fire,
    call: (step) => fire("before-tool", step),
  };
}
