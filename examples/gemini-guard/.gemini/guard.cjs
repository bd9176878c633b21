const { tool_input } = JSON.parse(require("node:fs").readFileSync(0, "utf8").trim());

if (/\bgit\s+push\b.*--force/.test(tool_input.command)) {
  console.log(JSON.stringify({ decision: "deny", reason: "Force pushes are not allowed." }));
}
