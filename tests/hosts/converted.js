import { claudeHooks, codexHooks } from "../support/hooks.js";
import { project } from "../support/project.js";

/** Leaves the host nothing but what hookport wrote. */
export async function converted(host, files) {
  const box = project(files);
  await box.hookport(`convert --to ${host.id}`);
  if (host.loadsClaudeHooks) box.put({ ".claude/settings.json": {} });
  return box;
}

/** The same for hooks that were written for another host than this one. */
export const convertedHooks = (host, ...hooks) =>
  converted(host, (host.id === "claude-code" ? codexHooks : claudeHooks)(...hooks));
