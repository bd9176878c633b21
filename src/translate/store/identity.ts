import { hash } from "node:crypto";
import stableStringify from "fast-json-stable-stringify";
import { memo } from "../../formats/collections.ts";
import type { Hook } from "../../ir/hook.ts";

export const digestText = (text: string): string => hash("sha256", text).slice(0, 12);
export const digest = (value: unknown): string => digestText(stableStringify(value));

/** The same for two hooks that do the same, however they are named and spelled. */
export const identityOf: (hook: Hook) => string = memo((hook) => {
  const {
    protocol,
    on,
    key,
    matcher,
    condition,
    action,
    timeout,
    background,
    failClosed,
    cwd = ".",
    env,
    sequential,
    rounds,
    jsonOutput,
    once,
    plugin,
  } = hook;
  const filter = matcher && ("names" in matcher ? matcher.names.toSorted() : [matcher.pattern, matcher.flags]);
  const runs = action.type === "command" ? [action.command, action.args] : stableStringify(action);
  const flags = [background, failClosed, sequential, jsonOutput, once].map(Boolean);
  return JSON.stringify([
    protocol,
    on,
    key,
    filter,
    condition?.rule,
    runs,
    timeout,
    flags,
    cwd,
    env && stableStringify(env),
    String(rounds),
    plugin?.root,
    hook.confinedTo,
  ]);
});
