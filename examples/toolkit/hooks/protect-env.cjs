const { tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

if (tool_input.file_path.endsWith("/.env")) {
  console.error("Only people edit .env files.");
  process.exit(2);
}
