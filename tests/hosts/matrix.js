// Which pairs of source and host are played. `npm run test:matrix` plays them all.
const isFull = process.env.HOOKPORT_MATRIX === "full";

/**
 * For each commit: a source on its own host, Claude Code on every host, and every source on Claude
 * Code. A host's second set of file tools counts only for steps that differ with it.
 */
export const isPlayed = (from, host, steps = []) =>
  isFull ||
  ((from === host.id || [from, host.id].includes("claude-code")) &&
    (!host.isVariant || steps.some((step) => step.patch)));

/** For each commit the first list, and both in the full matrix. */
export const sampled = (always, rest) => (isFull ? [...always, ...rest] : always);
