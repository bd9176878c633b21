const { toolArgs } = JSON.parse(require("node:fs").readFileSync(0, "utf8").trim());

if (/\bgit\s+push\b.*--force/.test(toolArgs.command)) {
  console.log(JSON.stringify({ permissionDecision: "deny", permissionDecisionReason: "Force pushes are not allowed." }));
}
