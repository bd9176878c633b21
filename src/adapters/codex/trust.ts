import { hash } from "node:crypto";
import stableStringify from "fast-json-stable-stringify";
import { isInside } from "../../formats/paths.ts";
import { parseToml } from "../../formats/toml.ts";
import { asFields } from "../../formats/values.ts";
import { InputError } from "../../ir/source.ts";
import type { Adapter, FoundHandler } from "../adapter.ts";
import { eventFact, timeoutOn } from "../facts.ts";
import { facts } from "./facts.ts";

const snakeCase = (name: string): string => name.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** What Codex stores when the user trusts a handler. */
function hashOf({ hook, entry }: FoundHandler, command: unknown): string {
  const { type, statusMessage, onFailure, additionalContextLimit } = entry.handler;
  const handler = {
    type,
    command,
    timeout: timeoutOn(facts, eventFact(facts, hook.on), hook.action, hook),
    async: Boolean(hook.background),
    statusMessage,
    onFailure,
    additionalContextLimit,
  };
  return `sha256:${hash("sha256", stableStringify({ event_name: snakeCase(hook.on), matcher: entry.matcher, hooks: [handler] }))}`;
}

export const isTrusted: Adapter["isTrusted"] = (found, { root, read, locate }) => {
  const path = "~/.codex/config.toml";
  try {
    const { projects, hooks } = asFields(parseToml({ path, text: read(path) }).value);
    const { source, hook, path: place } = found;
    const isOpen =
      source.file.startsWith("~/") ||
      Object.entries(asFields(projects)).some(
        ([folder, each]) => isInside(folder, root) && asFields(each).trust_level === "trusted",
      );
    const { trusted_hash: stored } = asFields(
      asFields(asFields(hooks).state)[
        `${locate(source.file)}:${snakeCase(hook.on)}:${place.at(-3)}:${place.at(-1)}`
      ],
    );
    if (hook.action.type !== "command") return isOpen && stored !== undefined;
    // On Windows the hash is of the command that runs there.
    const commands = [hook.action.command, hook.windows ?? []].flat();
    return isOpen && commands.some((command) => stored === hashOf(found, command));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
};
