const { tool_name, tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

if (tool_name === "Bash" && /\bgit\s+push\b.*\s(--force|-f)(\s|$)|\brm\s+-(rf|fr)\b/.test(tool_input.command)) {
  console.error("Force pushes and rm -rf are not allowed in this project.");
  process.exit(2);
}
