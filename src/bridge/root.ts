// Guards compare paths as text, so the project has one spelling, whichever link it was entered
// through.
import { basename, dirname, join, relative } from "node:path";
import { isInside } from "../formats/paths.ts";
import type { HookEvent } from "../ir/event.ts";
import type { ToolInput } from "../ir/tool.ts";
import { disk } from "./disk.ts";

/**
 * A path that reaches the project through a link, from the project's real root. Links inside the
 * project stay.
 */
export function underRoot(root: string, path: string): string {
  // On Windows, another case or `c:` for `C:` is inside too.
  if (isInside(root, path)) return path.startsWith(root) ? path : join(root, relative(root, path));
  if (dirname(path) === path) return path;
  const parent = underRoot(root, dirname(path));
  if (isInside(root, parent)) return join(parent, basename(path));
  const real = disk.realPath(path);
  return isInside(root, real) ? real : path;
}

export function withOneRoot(hookEvent: HookEvent, root: string): HookEvent {
  const { call, cwd } = hookEvent;
  const moved = (input: ToolInput): ToolInput =>
    input.path === undefined ? input : { ...input, path: underRoot(root, input.path) };
  return {
    ...hookEvent,
    cwd: underRoot(root, cwd),
    call: call && { ...call, input: moved(call.input), pieces: call.pieces?.map(moved) },
  };
}
