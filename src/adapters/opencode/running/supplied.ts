// What a plugin finds on other hosts. The reader checks plugins against these lists, and the runner
// supplies them.

/**
 * Paths from a factory's argument, or from version 2's `ctx`. All that lies below them is supplied
 * too.
 */
export const suppliedInputs = [
  ...["directory", "worktree", "project", "$", "client.app.log", "client.tui.showToast"],
  ...[
    "location",
    "options",
    "event.subscribe",
    "session.synthetic",
    "tool.hook",
    "session.hook",
    "permission.hook",
    "shell.hook",
  ],
];

/** Parts of `$` that are not. */
export const missingFromShell = ["stdin", "braces"];

/**
 * OpenCode installs these packages by itself, so a clone does not have them. Their helpers only
 * return what they are given.
 */
export const isHostPackage = (specifier: string): boolean =>
  /^@opencode(-ai)?\/plugin(\/|$)/.test(specifier);
