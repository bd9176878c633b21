// Codex sends a shell command and a patch alike, as tool_input.command.
const { tool_name, tool_input } = JSON.parse(require("node:fs").readFileSync("/dev/stdin", "utf8"));

const forbidden = tool_name === "apply_patch" ? /^\*\*\* (\w+ File|Move to): (.*\/)?\.env$/m : /\brm\s+-(rf|fr)\b/;

if (forbidden.test(tool_input.command)) {
  console.error("This project allows neither rm -rf nor changes to .env.");
  process.exit(2);
}
