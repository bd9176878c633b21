// Gives hooks the variables that their file gives them, but for those that must not be copied.

import type { ParsedFile } from "../../adapters/adapter.ts";
import { hasSecret, isSecretVariable } from "../../formats/secrets.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { unportable, warning } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import { withFindings } from "../../ir/hook.ts";
import { variablesOf } from "./ownership.ts";

type Variables = Record<string, string>;

function omission(names: string[], why: string): Finding[] {
  const message = `The hook does not get ${listed(names)} from its file's "env", ${why}`;
  const help = "If it needs that, set it in the environment that the agent starts in.";
  return names.length > 0 ? [warning("env-not-carried", message, help)] : [];
}

function sift(
  env: Variables,
  isPrivate: (name: string) => boolean,
): { kept?: Variables; omissions: Finding[] } {
  const names = Object.keys(env);
  const hidden = names.filter(isPrivate);
  const rest = names.filter((name) => !isPrivate(name));
  const secret = rest.filter((name) => isSecretVariable(name, env[name] ?? ""));
  const kept = rest.filter((name) => !secret.includes(name)).map((name) => [name, env[name]]);
  return {
    kept: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    omissions: [
      ...omission(hidden, "which is private"),
      ...omission(secret, "since that looks like a secret"),
    ],
  };
}

/**
 * Whether a file is private, and its hooks are bound for one that is shared. Finding out may start
 * git.
 */
export type ExposesPrivateFile = () => boolean;

const leak = unportable(
  "private-secret",
  "This hook is private, and holds what looks like a secret",
  "Have it read the secret from a variable.",
);

export function withoutLeaks(hooks: Hook[], exposesPrivateFile: ExposesPrivateFile): Hook[] {
  const leaks = ({ action, run: { env = {} } }: Hook): boolean =>
    hasSecret(JSON.stringify(action)) ||
    Object.entries(env).some(([name, value]) => isSecretVariable(name, value));
  if (!hooks.some(leaks) || !exposesPrivateFile()) return hooks;
  return hooks.map((hook) =>
    leaks(hook) ? { ...hook, findings: [leak, ...(hook.findings ?? [])] } : hook,
  );
}

export function sharedPartOf(
  given: Variables,
  exposesPrivateFile: ExposesPrivateFile,
  sharedEnv?: Variables,
): ReturnType<typeof sift> {
  const isHidden = Object.keys(given).length > 0 && exposesPrivateFile();
  const { kept, omissions } = sift(given, (name) => isHidden && given[name] !== sharedEnv?.[name]);
  // Where a private value is held back, the shared one that it overrode applies.
  return { kept: isHidden ? sift({ ...sharedEnv, ...kept }, () => false).kept : kept, omissions };
}

export function withInherited(hook: Hook, { kept, omissions }: ReturnType<typeof sift>): Hook {
  if (!kept && omissions.length === 0) return hook;
  return withFindings({ ...hook, run: { ...hook.run, inheritedEnv: kept } }, omissions);
}

export function withEnvironment(
  hooks: Hook[],
  parsed: ParsedFile,
  path: string,
  exposesPrivateFile: ExposesPrivateFile,
): Hook[] {
  const { sharedEnv } = parsed;
  const ofFile = sharedPartOf(variablesOf(parsed), exposesPrivateFile, sharedEnv);
  return hooks.map((hook) => {
    const { action, run, origin } = hook;
    if ((action.type !== "command" && action.type !== "http") || run.plugin) return hook;
    // What hookport put into the file has brought its variables along.
    return withInherited(
      hook,
      origin === path
        ? ofFile
        : sharedPartOf(run.inheritedEnv ?? {}, exposesPrivateFile, sharedEnv),
    );
  });
}
