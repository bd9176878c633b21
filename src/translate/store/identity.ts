import { hash } from "node:crypto";
import stableStringify from "fast-json-stable-stringify";
import { hostHookOf } from "../../adapters/index.ts";
import { memo } from "../../formats/collections.ts";
import type { Hook, HostHook } from "../../ir/hook.ts";

export const digestText = (text: string): string => hash("sha256", text).slice(0, 12);
export const digest = (value: unknown): string => digestText(stableStringify(value));

const identityOfWritten: (hook: HostHook) => string = memo((hook) => {
  const { matcher, action, env } = hook;
  const selected =
    matcher && ("names" in matcher ? matcher.names.toSorted() : [matcher.pattern, matcher.flags]);
  return JSON.stringify([
    hook.protocol,
    hook.on,
    hook.key,
    hook.filter ? stableStringify(hook.filter) : selected,
    hook.condition?.rule,
    action.type === "command" ? [action.command, action.args] : stableStringify(action),
    hook.timeout,
    [hook.background, hook.failClosed, hook.sequential, hook.jsonOutput, hook.once].map(Boolean),
    hook.cwd ?? ".",
    env && stableStringify(env),
    String(hook.rounds),
    hook.plugin?.root,
    hook.confinedTo,
  ]);
});

/** The same for two hooks that do the same, however they are named and spelled. */
export const identityOf = (hook: Hook | HostHook): string =>
  identityOfWritten("event" in hook ? hostHookOf(hook) : hook);
