import { adapterOf, type HostId } from "../adapters/index.ts";
import { listed } from "../formats/words.ts";
import type { Scope } from "../ir/hook.ts";
import { InputError } from "../ir/source.ts";
import { scriptFolder } from "./batches.ts";
import type { PlanOptions } from "./options.ts";
import { draftOf, Plan } from "./plan.ts";
import type { Report } from "./report.ts";
import { movedRecords, readLedger, storeFolders, writeLedger } from "./store/ledger.ts";
import { hostsWith, ownersIn, release } from "./write/owners.ts";

export interface RemoveOptions extends PlanOptions {
  /** Needed where there are several. */
  owner?: string;
  scope?: Scope;
  to?: HostId[];
}

export function remove(options: RemoveOptions): Report {
  const { scope: destination = "project", to } = options;
  const plan = new Plan(options, draftOf(options));
  const { draft } = plan;
  const files = readLedger(draft.read, storeFolders[destination]);
  const owners = [...new Set(files.flatMap(ownersIn))];
  const { owner = owners.length === 1 ? owners[0] : undefined } = options;
  if (owners.length > 0 && (owner === undefined || !owners.includes(owner))) {
    const message = owner === undefined ? "Several owners have entries here" : `There are no ${destination} entries of "${owner}"`;
    throw new InputError(
      message,
      `Pass --owner with ${listed(
        owners.map((name) => JSON.stringify(name)),
        "or",
      )}.`,
    );
  }
  for (const file of to ? [] : files.filter(({ claims }) => claims)) writeLedger(draft, destination, { ...file, claims: undefined });
  if (owner === undefined) return plan.report();

  const wanted = to?.map(adapterOf);
  for (const host of hostsWith(owner, destination, draft).filter((each) => wanted?.includes(each) ?? true))
    release(host, owner, destination, plan);
  const isElsewhere = movedRecords(draft.read, destination).some((each) => each.owner === owner);
  if (isElsewhere) {
    const message = `"${owner}" also has entries in a host's folder that its variables do not point to now`;
    plan.findings.push({
      code: "other-owner",
      severity: "warning",
      message,
      help: "Run remove again with the variables that they were installed with.",
    });
  }
  if (destination === "user" && !isElsewhere && hostsWith(owner, destination, draft).length === 0)
    plan.folders.push({ path: scriptFolder(owner), files: {} });
  return plan.report();
}
