import type { Adapter } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import type { Scope } from "../../ir/hook.ts";
import type { Plan } from "../plan.ts";
import { filesOf } from "../reading/sites.ts";
import type { Draft } from "./draft.ts";
import { type HostFileRecord, readLedger, storeFolders } from "./store.ts";
import { giveBack } from "./takeover.ts";

export const ownersIn = ({ entries, taken = [] }: HostFileRecord): string[] => [...entries, ...taken].map(({ owner }) => owner);

/** The hosts in whose files an owner has entries, or from which it has taken some. */
export function hostsWith(owner: string, site: Scope, draft: Draft): Adapter[] {
  const paths = readLedger(draft.read, storeFolders[site]).flatMap((file) => (ownersIn(file).includes(owner) ? file.path : []));
  const list = (folder: string): string[] => paths.filter((path) => path.startsWith(`${folder}/`));
  return adapters.filter((adapter) => filesOf(adapter, site, list).some((path) => paths.includes(path)));
}

/** Takes an owner's entries off a host, and puts back those that they stood in for. */
export function release(host: Adapter, owner: string, site: Scope, plan: Plan): void {
  plan.install(host, { owner, site, hooks: [] }, []);
  giveBack(host, { site, owner }, plan.draft);
}
