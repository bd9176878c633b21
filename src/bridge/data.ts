import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { type EventFact, type Facts, rootVariable } from "../adapters/facts.ts";
import type { BridgeData } from "../ir/bridge-data.ts";
import { guardsTools } from "../ir/event.ts";
import { block, type Verdict } from "../ir/verdict.ts";
import type { Job } from "./dispatch.ts";

export function loadJob(file: string, host: Facts, fact: EventFact, startedIn: string): Job & BridgeData {
  let data: BridgeData;
  try {
    data = JSON.parse(readFileSync(file, "utf8"));
    if (data.version !== 1 || !data.hooks.length) throw new Error("it is not in a format that this bridge knows");
  } catch (error) {
    throw new Error(
      `cannot read ${file} (${(error as Error).message}). Restore it from version control, or run hookport again with --force`,
    );
  }
  const root = data.root ? resolve(dirname(file), "..", data.root) : (process.env[rootVariable(host) ?? ""] ?? startedIn);
  return { ...data, id: basename(file, ".json"), host, fact, root, home: homedir() };
}

/** When the bridge itself fails, a guard blocks. Any other hook warns and passes. */
export function breakdown(error: unknown, fact: EventFact, data?: BridgeData): Verdict {
  const cause = `hookport: ${(error as Error).message}.`;
  const guards = data?.hooks.some((hook) => !hook.background && (guardsTools(fact.event) || (hook.failClosed && fact.event === "prompt")));
  if (!(guards ?? guardsTools(fact.event))) return { message: `${cause} Its hooks were skipped.` };
  return block(
    `${cause} This is blocked because a guard could not check it. If that persists, the user can take the entry out of the hook settings.`,
  );
}
