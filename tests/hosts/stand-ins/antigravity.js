import assert from "node:assert/strict";
import { relative, resolve } from "node:path";
import { shellCommand, unpatched } from "../drivers/model.js";
import { act, readJson, runHook } from "./agent.js";

/** For each kind of step: the tool, and the step's field behind each argument. */
const generations = {
  older: {
    write: ["write_to_file", { TargetFile: "write", CodeContent: "content" }],
    edit: [
      "replace_file_content",
      { TargetFile: "edit", TargetContent: "from", ReplacementContent: "to" },
    ],
    read: ["view_file", { AbsolutePath: "read" }],
  },
  newer: {
    write: ["write_file", { Path: "write", Content: "content" }],
    edit: ["edit_file", { Path: "edit", Target: "from", Replacement: "to" }],
    read: ["read_file", { Path: "read" }],
  },
};

function toolFor(step, generation, project) {
  if (step.shell)
    return {
      name: "run_command",
      args: { CommandLine: shellCommand(step), Cwd: project },
      back: (args) => ({ shell: args.CommandLine }),
    };
  if (step.note) {
    const args = { ServerName: "my-notes", ToolName: "save-note", Arguments: { text: step.note } };
    return { name: "call_mcp_tool", args, back: ({ Arguments }) => ({ note: Arguments.text }) };
  }
  const kind = ["write", "edit", "read"].find((name) => step[name]);
  const [name, fields] = generations[generation][kind];
  const whole = { content: "x\n", ...step, [kind]: resolve(project, step[kind]) };
  const back = (args) =>
    Object.fromEntries(
      Object.entries(fields).map(([key, field]) => [
        field,
        field === kind ? relative(project, args[key]) : args[key],
      ]),
    );
  return {
    name,
    args: Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, whole[field]])),
    back,
  };
}

/** Throws on anything that would void the file. */
function handlersFor(event, tool, { project, pluginRoot }) {
  const cwd = pluginRoot ?? `${project}/.agents`;
  return Object.values(readJson(`${cwd}/hooks.json`)).flatMap((hook) => {
    assert.equal(hook.constructor, Object);
    const items = hook.enabled === false ? [] : (hook[event] ?? []);
    const fits = ({ matcher }) =>
      !matcher || matcher === "*" || new RegExp(`^(?:${matcher})$`).test(tool);
    return (tool ? items.filter(fits).flatMap((group) => group.hooks) : items).map(
      ({ type = "command", command, timeout = 30 }) => {
        assert(type === "command" && command && Number.isInteger(timeout));
        return { command, timeout, cwd };
      },
    );
  });
}

const strictly = (text, ...keys) => {
  const reply = JSON.parse(text || "{}");
  return Object.keys(reply).every((key) => keys.includes(key)) ? reply : {};
};

function decisionIn({ status, stdout }) {
  if (status !== 0) return {};
  if (stdout === "") return { decision: "allow" };
  return stdout.startsWith("{") ? strictly(stdout, "decision", "reason", "overwrite") : {};
}

function antigravity(label, generation) {
  async function play(box, { steps = [], prompt = "go", approvals, pluginRoot }) {
    const told = [];
    const common = {
      conversationId: "c1",
      workspacePaths: [box.project],
      transcriptPath: "",
      artifactDirectoryPath: "",
      modelName: "m",
    };
    async function* fire(event, fields) {
      for (const { command, timeout, cwd } of handlersFor(event, fields.toolCall?.name, {
        ...box,
        pluginRoot,
      })) {
        const payload = {
          ...common,
          hookEventName: event,
          cwd: box.project,
          lastUserInput: prompt,
          ...fields,
        };
        yield await runHook(["/bin/sh", "-c", command], payload, timeout, {
          cwd,
          env: { ...box.env, ANTIGRAVITY_CONVERSATION_ID: "c1" },
        });
      }
    }
    /** Returns whether the turn goes on. */
    async function inject(event, fields) {
      for await (const { stdout } of fire(event, fields)) {
        const { injectSteps = [], terminationBehavior } = strictly(
          stdout,
          "injectSteps",
          "terminationBehavior",
        );
        if (terminationBehavior === "terminate") return false;
        told.push(
          ...injectSteps.map(
            (step) =>
              step.systemMessage?.systemMessage ?? step.userMessage ?? step.ephemeralMessage,
          ),
        );
      }
      return true;
    }
    /** Applies rewrites to `args`, and returns why the call must not run, if so. */
    async function refusalOf(name, args) {
      let isApproved = !approvals;
      for await (const reply of fire("PreToolUse", { toolCall: { name, args }, stepIdx: 1 })) {
        const { decision, reason = "denied", overwrite } = decisionIn(reply);
        // Nobody is there to answer a forced question.
        if (!["allow", "ask", "auto_approve"].includes(decision)) return reason;
        isApproved ||= decision === "auto_approve";
        Object.assign(args, overwrite);
      }
      return isApproved ? undefined : "not approved";
    }
    async function use(step) {
      const { name, args, back } = toolFor(step, generation, box.project);
      const refusal = await refusalOf(name, args);
      if (refusal !== undefined) return told.push(refusal);
      const { status, text } = await act(box, back(args));
      told.push(text);
      for await (const { stdout } of fire("PostToolUse", {
        toolCall: { name, args },
        stepIdx: 1,
        error: status ? `exit status ${status}` : "",
      }))
        assert(["", "{}"].includes(stdout.trim()));
    }

    async function reasonsToGoOn(executionNum) {
      const reasons = [];
      for await (const { stdout } of fire("Stop", {
        executionNum,
        terminationReason: "NO_TOOL_CALL",
        error: "",
        fullyIdle: true,
        continuationActive: executionNum > 0,
      })) {
        const { decision, reason } = strictly(stdout, "decision", "reason");
        if (decision === "continue") reasons.push(reason);
      }
      return reasons;
    }

    await inject("SessionStart", {});
    const queue = unpatched(steps).flatMap((step) => step.helper ?? step);
    for (
      let [invocationNum, executionNum] = [0, 0];
      await inject("PreInvocation", { invocationNum, initialNumSteps: 1 });
      invocationNum++
    ) {
      if (invocationNum === 0) told.push(prompt);
      const step = queue.shift() ?? {};
      if (Object.keys(step).length > 0) {
        await use(step);
        continue;
      }
      const reasons = await reasonsToGoOn(executionNum);
      told.push(...reasons);
      if (reasons.length === 0 || ++executionNum > 30) break;
    }
    return { stderr: "", told: JSON.stringify(told) };
  }
  return { id: "antigravity", label, play };
}

export const antigravities = [
  antigravity("Antigravity stand-in", "older"),
  antigravity("Antigravity stand-in with newer tools", "newer"),
];
