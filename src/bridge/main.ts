// node bridge.cjs HOST EVENT DATA_FILE, with the host's payload on stdin.
import { readFileSync } from "node:fs";
import { type EventFact, eventFact } from "../adapters/facts.ts";
import type { Protocol } from "../adapters/protocol.ts";
import { protocolOf } from "../adapters/protocols.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import type { Occurrence } from "../ir/event.ts";
import { isFields, tryParseJson } from "../ir/json.ts";
import type { Verdict } from "../ir/verdict.ts";
import { killRunning, milliseconds } from "./command.ts";
import { breakdown, loadJob } from "./data.ts";
import { dispatch } from "./dispatch.ts";
import { linesFromEnd } from "./lines.ts";

async function serve(protocol: Protocol, fact: EventFact, file: string): Promise<void> {
  let data: BridgeData | undefined;
  let occurrence: Occurrence | undefined;
  const answer = (verdict: Verdict): void => {
    killRunning();
    const { status, stdout, stderr } = protocol.encodeVerdict(verdict, { fact, occurrence });
    if (!stdout && !stderr) process.exit(status);
    process.stderr.write(stderr, () => process.stdout.write(stdout, () => process.exit(status)));
  };
  try {
    const job = loadJob(file, protocol.facts, fact, process.cwd());
    data = job;
    const payload = tryParseJson(readFileSync(0, "utf8").trim());
    if (!isFields(payload)) throw new Error(`${protocol.facts.label} sent a payload that is not a JSON object`);
    occurrence = protocol.decodeEvent(payload, { fact, root: job.root, linesFromEnd });
    // Most hosts let a call through when a hook overruns, so the bridge answers first.
    if (job.deadline) setTimeout(() => answer(breakdown(new Error("the hooks ran out of time"), fact, data)), milliseconds(job.deadline));
    answer(occurrence ? await dispatch(job, occurrence) : {});
  } catch (error) {
    answer(breakdown(error, fact, data));
  }
}

function main([host = "", key = "", file = ""]: string[]): void {
  const protocol = protocolOf(host);
  const fact = eventFact(protocol.facts, key);
  if (!fact) throw new Error(`${protocol.facts.label} has no event ${key}`);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    process.on(signal, () => {
      killRunning();
      process.exit(1);
    });
  }
  void serve(protocol, fact, file);
}

main(process.argv.slice(2));
