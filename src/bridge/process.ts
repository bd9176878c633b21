// One process for one event: the host's payload on stdin, its reply on stdout.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { BridgeCall } from "../adapters/shared/bridge-call.ts";
import { tryParseJson } from "../formats/values.ts";
import type { Verdict } from "../ir/verdict.ts";
import { Answer } from "./answer.ts";
import { killRunning, milliseconds } from "./command.ts";
import type { System } from "./system.ts";
import { pause, writeAll } from "./write.ts";

/** Names the descriptor for the reply, in a bridge that another has started. */
const REPLY_TO = "HOOKPORT_REPLY_TO";

function runsModules(answer: Answer): boolean {
  try {
    return answer.load().modules !== undefined;
  } catch {
    // The verdict will tell of it.
    return false;
  }
}

/**
 * Plugins run inside the bridge and may print, so they get a second one whose stdout is stderr.
 * Returns only if that could not answer.
 */
function relay({ deadline }: Answer): Error {
  const { status, error } = spawnSync(
    process.execPath,
    [...process.execArgv, ...process.argv.slice(1)],
    {
      stdio: [0, 2, 2, 1],
      env: { ...process.env, [REPLY_TO]: "3" },
      timeout: deadline && milliseconds(deadline + 1),
      killSignal: "SIGKILL",
    },
  );
  if (status !== null) process.exit(status);
  return error ?? new Error("the hooks were interrupted");
}

export async function serveProcess(call: BridgeCall, system: System): Promise<void> {
  const answer = new Answer(call, system);
  const replyTo = process.env[REPLY_TO];
  delete process.env[REPLY_TO];
  const relayFailure = !replyTo && runsModules(answer) && relay(answer);
  let verdict: Verdict | undefined;
  const end = (given: Verdict): never => {
    verdict = given;
    process.exit();
  };
  const fail = (error: unknown): never => end(answer.cutShort(error));
  // However the process ends, the host gets an answer that it understands.
  process.on("exit", () => {
    killRunning();
    const { status, stdout, stderr } = answer.reply(
      verdict ?? answer.cutShort(new Error("a hook ended the process, or can never finish")),
    );
    writeAll(2, stderr);
    writeAll(Number(replyTo ?? 1), stdout);
    const { exitDelayMs } = answer.protocol.facts.process;
    if (stdout && exitDelayMs) pause(exitDelayMs);
    process.exitCode = status;
  });
  process.on("uncaughtException", fail);
  // As on their own host, a plugin's stray rejection costs nothing.
  process.on("unhandledRejection", () => {});
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
    process.on(signal, () => fail(new Error("the hooks were interrupted")));

  if (relayFailure) fail(relayFailure);
  end(await answer.verdict(() => tryParseJson(readFileSync(0, "utf8").trim())));
}
