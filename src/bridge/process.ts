// One process for one event: the host's payload on stdin, its reply on stdout.
import { readFileSync } from "node:fs";
import { eventFact } from "../adapters/facts.ts";
import { tryParseJson } from "../formats/values.ts";
import type { Verdict } from "../ir/verdict.ts";
import { Answer } from "./answer.ts";
import { killRunning } from "./command.ts";
import type { System } from "./system.ts";
import { pause, writeAll } from "./write.ts";

/**
 * Plugins run in this process and may print, so their entries name another descriptor for the
 * reply.
 */
export async function serveProcess(
  [host = "", key = "", file = "", replyTo = "1"]: string[],
  system: System,
): Promise<void> {
  const protocol = system.protocolOf(host);
  const { facts } = protocol;
  const fact = eventFact(facts, key);
  if (!fact) throw new Error(`${facts.label} has no event ${key}`);

  const answer = new Answer(protocol, fact, system);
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
    writeAll(Number(replyTo), stdout);
    const { exitDelayMs } = answer.protocol.facts.process;
    if (stdout && exitDelayMs) pause(exitDelayMs);
    process.exitCode = status;
  });
  process.on("uncaughtException", fail);
  // As on their own host, a plugin's stray rejection costs nothing.
  process.on("unhandledRejection", () => {});
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
    process.on(signal, () => fail(new Error("the hooks were interrupted")));

  end(await answer.verdict(file, () => tryParseJson(readFileSync(0, "utf8").trim())));
}
