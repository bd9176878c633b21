// What the bridge answers when it cannot run a hook.
import type { EventFact } from "../adapters/facts.ts";
import { guardsTools, type HookEvent, isStop } from "../ir/event.ts";
import { type Hook, mustBlock } from "../ir/hook.ts";
import { block, type Verdict } from "../ir/verdict.ts";

const shortages: Record<string, string> = {
  EMFILE: "there are too many open files",
  ENFILE: "the system has too many open files",
  EAGAIN: "there are too many processes",
  ENOMEM: "there is not enough memory",
};

/** What the system is short of, if that is why something failed. */
export const shortageIn = (error: unknown): string | undefined =>
  shortages[(error as NodeJS.ErrnoException | undefined)?.code ?? ""];

const isOldNode = Number.parseInt(process.versions.node, 10) < 20;

function causeOf(error: unknown): string {
  const age = isOldNode ? ` (this is Node ${process.versions.node}, and the bridge needs 20)` : "";
  return `hookport: ${shortageIn(error) ?? (error instanceof Error ? error.message : String(error))}${age}.`;
}

/**
 * A tool guard blocks, and other hooks warn and pass. But where sound hooks meet a shortage or an
 * old Node, a prompt is held back too, and the agent is sent back once. `hooks` is absent when they
 * could not be read.
 */
export function breakdown(
  error: unknown,
  { event }: EventFact,
  hooks?: Hook[],
  hookEvent?: HookEvent,
): Verdict {
  const canWait = event === "prompt" || (isStop(event) && !hookEvent?.continued);
  const holds =
    canWait && (shortageIn(error) || isOldNode) && hooks?.some(({ run }) => !run.background);
  if (!holds && !(hooks ? mustBlock(hooks, event) : guardsTools(event)))
    return { message: `${causeOf(error)} A hook was skipped.` };
  return block(
    `${causeOf(error)} This is blocked because a guard could not check it. If that persists, the user can take the entry out of the hook settings.`,
  );
}
