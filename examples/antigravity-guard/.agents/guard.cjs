// Antigravity runs this in .agents/, and takes even {} for a refusal.
const { toolCall } = JSON.parse(require("node:fs").readFileSync(0, "utf8").trim());

if (/\bgit\s+push\b.*--force/.test(toolCall.args.CommandLine)) {
  console.log(JSON.stringify({ decision: "deny", reason: "Force pushes are not allowed." }));
}
