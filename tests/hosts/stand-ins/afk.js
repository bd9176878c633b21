import assert from "node:assert/strict";
import { dirname } from "node:path";
import { put } from "../../support/scratch.js";
import { shellCommand } from "../drivers/model.js";
import { act, readJson, runHook } from "./agent.js";

/**
 * Only shell calls, which are all that AFK documents. Its payload is a guess. `told` is what the
 * browser shows.
 */
async function play(box, { steps = [] }) {
  // A login shell starts from the system's PATH.
  put(box.home, { ".bash_profile": `PATH=${JSON.stringify(dirname(process.execPath))}:$PATH\n` });
  const { hooks = [] } = readJson(`${box.project}/.afk/hooks.json`);
  assert(Array.isArray(hooks));
  const told = [];
  for (const step of steps.filter(({ shell }) => shell)) {
    const payload = {
      session_id: "s",
      tool_name: "bash",
      tool_input: { command: shellCommand(step) },
    };
    let isBlocked = false;
    for (const { on, command, blocking = true, timeout_seconds = 30 } of hooks) {
      if (!on.includes("BeforeToolUse") && !on.includes("BeforeToolUse:bash")) continue;
      const { status, stdout, stderr } = await runHook(
        ["bash", "-lc", command],
        payload,
        timeout_seconds,
        {
          cwd: box.project,
          env: box.env,
        },
      );
      if (!blocking || status !== 2) continue;
      isBlocked = true;
      told.push(stderr || stdout);
    }
    if (!isBlocked) await act(box, step);
  }
  return { stderr: "", told: JSON.stringify(told) };
}

export const afk = { id: "afk", label: "AFK stand-in", shellOnly: true, play };
