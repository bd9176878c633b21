// One process for one event: the host's payload on stdin, its reply on stdout.
import { readFileSync } from "node:fs";
import { eventFact } from "../adapters/facts.ts";
import { protocolOf } from "../adapters/protocols.ts";
import type { Occurrence } from "../ir/event.ts";
import { isFields, tryParseJson } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import { killRunning, milliseconds } from "./command.ts";
import { disk } from "./disk.ts";
import { dispatch } from "./dispatch.ts";
import { breakdown, type Job, loadJob, rooted } from "./job.ts";
import { pause, writeAll } from "./write.ts";

/** Plugins run in this process and may print, so their entries name another descriptor for the reply. */
export async function serveProcess([host = "", key = "", file = "", replyTo = "1"]: string[]): Promise<void> {
  const protocol = protocolOf(host);
  const { facts } = protocol;
  const fact = eventFact(facts, key);
  if (!fact) throw new Error(`${facts.label} has no event ${key}`);

  let job: Job | undefined;
  let occurrence: Occurrence | undefined;
  let verdict: Verdict | undefined;
  const answer = (given: Verdict): never => {
    verdict = given;
    process.exit();
  };
  const fail = (error: unknown): never => answer(breakdown(error, fact, job));
  // However the process ends, the host gets an answer that it understands.
  process.on("exit", () => {
    killRunning();
    const final = verdict ?? breakdown(new Error("a hook ended the process, or can never finish"), fact, job);
    const { status, stdout, stderr } = protocol.encodeVerdict(final, { fact, occurrence });
    writeAll(2, stderr);
    writeAll(Number(replyTo), stdout);
    if (stdout && facts.process.settle) pause(facts.process.settle);
    process.exitCode = status;
  });
  process.on("uncaughtException", fail);
  // As on their own host, a plugin's stray rejection costs nothing.
  process.on("unhandledRejection", () => {});
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => fail(new Error("the hooks were interrupted")));

  try {
    job = loadJob(file, facts, fact);
    const payload = tryParseJson(readFileSync(0, "utf8").trim());
    if (!isFields(payload)) throw new Error(`${facts.label} sent a payload that is not a JSON object`);
    occurrence = protocol.decodeEvent(payload, { ...job, ...disk });
    // Most hosts let a call through when a hook overruns, so the bridge answers first.
    if (job.deadline) setTimeout(() => fail(new Error("the hooks ran out of time")), milliseconds(job.deadline));
    answer(await dispatch({ ...rooted(job, occurrence), payload }, occurrence));
  } catch (error) {
    fail(error);
  }
}
