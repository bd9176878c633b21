const { tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

if (/\/\.env(\.(?!example$)[^/]+)?$/.test(tool_input.file_path)) {
  const answer = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "Only people edit .env files." };
  console.log(JSON.stringify({ hookSpecificOutput: answer }));
}
