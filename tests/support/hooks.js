// Builders for hook configs and their scripts.

/**
 * A Node script from a function of the payload. What it returns is printed, as JSON unless it is
 * text.
 */
export const script = (body, data) => `const fs = require("node:fs");
const root = require("node:path").dirname(__dirname);
const tools = {
  fs,
  root,
  data: ${JSON.stringify(data)},
  log: (value) => fs.appendFileSync(root + "/log.jsonl", JSON.stringify(value) + "\\n"),
  exit: (status, stderr = "", stdout = "") => {
    fs.writeSync(1, typeof stdout === "string" ? stdout : JSON.stringify(stdout));
    fs.writeSync(2, stderr);
    process.exit(status);
  },
};
Promise.resolve((${body})(JSON.parse(fs.readFileSync(0, "utf8")), tools)).then((reply) => {
  if (reply !== undefined) tools.exit(0, "", reply);
});
`;

export const specific = (hookEventName, fields) => ({
  hookSpecificOutput: { hookEventName, ...fields },
});
export const decide = (permissionDecision, permissionDecisionReason, rest) =>
  specific("PreToolUse", { permissionDecision, permissionDecisionReason, ...rest });

function hookMap(file, folder, list) {
  const files = { [file]: { hooks: {} } };
  for (const [
    index,
    { on, matcher, run, data, name = `hook${index}`, ...handler },
  ] of list.entries()) {
    if (run) files[`hooks/${name}.cjs`] = script(run, data);
    const command = run && { command: `node "${folder}/hooks/${name}.cjs"` };
    files[file].hooks[on] = [
      ...(files[file].hooks[on] ?? []),
      { matcher, hooks: [{ type: "command", ...command, ...handler }] },
    ];
  }
  return files;
}

/** A project's files from hooks such as `{on, matcher, run, ...handlerFields}`. */
export const claudeHooks = (...list) =>
  hookMap(".claude/settings.json", "$CLAUDE_PROJECT_DIR", list);
export const codexHooks = (...list) => hookMap(".codex/hooks.json", ".", list);
export const geminiHooks = (...list) =>
  hookMap(
    ".gemini/settings.json",
    ".",
    list.map(({ timeout = 60, ...hook }) => ({ ...hook, timeout: timeout * 1000 })),
  );
export const copilotHooks = (...list) => hookMap(".github/hooks/mine.json", ".", list);
