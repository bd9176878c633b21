// Gives hooks the variables that their file gives them, but for those that must not be copied.
import type { ParsedFile } from "../../adapters/adapter.ts";
import { hasSecret, isSecretVariable } from "../../formats/secrets.ts";
import { listed } from "../../formats/words.ts";
import type { Caveat, SourceHook } from "../../ir/hook.ts";

type Variables = Record<string, string>;

function omission(names: string[], why: string): Caveat[] {
  const message = `The hook does not get ${listed(names)} from its file's "env", ${why}`;
  const help = "If it needs that, set it in the environment that the agent starts in.";
  return names.length > 0 ? [{ effect: "approximate", code: "env-not-carried", message, help }] : [];
}

function sift(env: Variables, isPrivate: (name: string) => boolean): { kept?: Variables; omissions: Caveat[] } {
  const names = Object.keys(env);
  const [hidden, rest] = [names.filter(isPrivate), names.filter((name) => !isPrivate(name))];
  const secret = rest.filter((name) => isSecretVariable(name, env[name] ?? ""));
  const kept = rest.filter((name) => !secret.includes(name)).map((name) => [name, env[name]]);
  return {
    kept: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    omissions: [...omission(hidden, "which is private"), ...omission(secret, "since that looks like a secret")],
  };
}

/** Whether a file is private, and its hooks are bound for one that is shared. Finding out may start git. */
export type IsPublished = () => boolean;

const leak: Caveat = {
  effect: "unportable",
  code: "private-secret",
  message: "This hook is private, and holds what looks like a secret",
  help: "Have it read the secret from a variable.",
};

export function withoutLeaks(hooks: SourceHook[], isPublished: IsPublished): SourceHook[] {
  const leaks = ({ hook: { action, env = {} } }: SourceHook): boolean =>
    hasSecret(JSON.stringify(action)) || Object.entries(env).some(([name, value]) => isSecretVariable(name, value));
  if (!hooks.some(leaks) || !isPublished()) return hooks;
  return hooks.map((each) => (leaks(each) ? { ...each, hook: { ...each.hook, caveats: [leak, ...(each.hook.caveats ?? [])] } } : each));
}

export function sharedPartOf(given: Variables, isPublished: IsPublished, sharedEnv?: Variables): ReturnType<typeof sift> {
  const isHidden = Object.keys(given).length > 0 && isPublished();
  const { kept, omissions } = sift(given, (name) => isHidden && given[name] !== sharedEnv?.[name]);
  // Where a private value is held back, the shared one that it overrode applies.
  return { kept: isHidden ? sift({ ...sharedEnv, ...kept }, () => false).kept : kept, omissions };
}

export function withEnvironment(hooks: SourceHook[], { env, sharedEnv }: ParsedFile, path: string, isPublished: IsPublished): SourceHook[] {
  const carried = (given: Variables): ReturnType<typeof sift> => sharedPartOf(given, isPublished, sharedEnv);
  const ofFile = carried({ ...sharedEnv, ...env });
  return hooks.map((each) => {
    const { hook, origin } = each;
    // What hookport put into the file has brought its variables along.
    const { kept, omissions } = origin === path ? ofFile : carried(hook.inheritedEnv ?? {});
    const reads = (hook.action.type === "command" || hook.action.type === "http") && !hook.plugin;
    return reads && (kept || omissions.length > 0) ? { ...each, hook: { ...hook, inheritedEnv: kept }, omissions } : each;
  });
}
