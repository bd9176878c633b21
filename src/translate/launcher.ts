import { type EventFact, type Facts, rootVariable } from "../adapters/facts.ts";
import { protocolOf } from "../adapters/protocols.ts";
import type { Scope } from "../ir/hook.ts";
import { block } from "../ir/verdict.ts";
import { shellWord } from "./shell.ts";
import { storeFolders } from "./store.ts";

/** What the shell answers in the bridge's place when Node or the bridge cannot start. */
function fallback(target: Facts, fact: EventFact, scope: Scope, guards: boolean): string {
  const cause = `hookport cannot start this hook: node is not on PATH, or files in ${storeFolders[scope]}/ are missing.`;
  const text = `${cause} Restore them, or remove the hook from ${target.files[scope]?.[0]}.`;
  const { status, stdout, stderr } = protocolOf(target.id).encodeVerdict(guards ? block(text) : { message: text }, { fact });
  const steps = [
    stdout && `printf %s ${shellWord(stdout)}`,
    stderr && `echo ${shellWord(stderr)} >&2`,
    status !== 0 && `exit ${status}`,
  ].filter(Boolean);
  return steps.length > 1 ? `{ ${steps.join("; ")}; }` : steps[0] || "true";
}

/**
 * The command of a bridged entry. It holds no absolute path and does not need git: from wherever the host runs it,
 * it climbs to the folder that has this very data file.
 */
export function launcher(target: Facts, fact: EventFact, scope: Scope, data: string, guards: boolean): string {
  const run = (root: string, file: string): string =>
    `node "${root}/${storeFolders[scope].replace("~/", "")}/bridge.cjs" ${target.id} ${fact.key} "${root}/${file}" || ${fallback(target, fact, scope, guards)}`;
  if (scope === "user") return run("$HOME", data.replace("~/", ""));
  const variable = rootVariable(target);
  const climb = 'while [ -n "$hp_dir" ] && [ ! -f "$hp_dir/$hp_data" ]; do hp_dir=${hp_dir%/*}; done';
  return `hp_data=${data} hp_dir=${variable ? `\${${variable}:-$PWD}` : "$PWD"}; ${climb}; ${run("$hp_dir", "$hp_data")}`;
}
