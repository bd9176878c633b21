const { readdirSync, readFileSync } = require("node:fs");

const { stop_hook_active } = JSON.parse(readFileSync(0, "utf8"));
const leftovers = readdirSync(process.env.CLAUDE_PROJECT_DIR).filter((name) => /\.(orig|rej)$/.test(name));

if (leftovers.length > 0 && !stop_hook_active) {
  console.log(JSON.stringify({ decision: "block", reason: `Clean up before you finish: ${leftovers.join(", ")}` }));
}
