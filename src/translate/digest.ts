import { hash } from "node:crypto";
import stableStringify from "fast-json-stable-stringify";
import type { Hook } from "../ir/hook.ts";

export const digest = (value: unknown): string => hash("sha256", stableStringify(value)).slice(0, 12);

/** The fields that decide what a hook does. */
export function behaviourOf({ name, caveats, extras, origin, ...behaviour }: Hook & { origin?: string }): object {
  return behaviour;
}
