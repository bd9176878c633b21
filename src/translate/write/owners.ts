import type { Adapter } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { filesOf, mainFile } from "../../adapters/shared/files.ts";
import { listed } from "../../formats/words.ts";
import type { Scope } from "../../ir/hook.ts";
import type { Plan } from "../plan.ts";
import { type HostFileRecord, readLedger, recordsOf, storeFolders } from "../store/ledger.ts";
import type { PendingFiles } from "./pending-files.ts";
import { giveBack } from "./takeover.ts";

export const ownersIn = ({ entries, taken = [] }: HostFileRecord): string[] => [...entries, ...taken].map(({ owner }) => owner);

/** The hosts in whose files an owner has entries, or from which it has taken some. */
export function hostsWith(owner: string, destination: Scope, draft: PendingFiles): Adapter[] {
  const paths = readLedger(draft.read, storeFolders[destination]).flatMap((file) => (ownersIn(file).includes(owner) ? file.path : []));
  const list = (folder: string): string[] => paths.filter((path) => path.startsWith(`${folder}/`));
  return adapters.filter((adapter) => filesOf(adapter, destination, list).some((path) => paths.includes(path)));
}

/** Takes an owner's entries off a host, and puts back those that they stood in for. */
export function release(host: Adapter, owner: string, destination: Scope, plan: Plan): void {
  const names = recordsOf(plan.draft.read, destination, mainFile(host, destination), owner).flatMap((record) => record.names);
  plan.install(host, { owner, destination, hooks: [], isQuiet: true }, []);
  const restored = giveBack(host, { destination, owner }, plan.draft);
  const { id, label } = host.facts;
  const say = (message: string): unknown =>
    plan.findings.push({ code: "entry-removed", severity: "info", host: id, message, help: "Nothing to do." });
  if (names.length > 0)
    say(`Removed ${listed([...new Set(names)].slice(0, 20))}${new Set(names).size > 20 ? ", and more," : ""} from ${label}`);
  for (const path of restored) say(`Put your original hooks back into ${path}`);
}
