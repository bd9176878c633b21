import type { Plugin } from "@opencode-ai/plugin";

export const Guard: Plugin = async () => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "bash") {
      if (/\bgit\s+push\b.*--force/.test(output.args.command)) throw new Error("Force pushes are not allowed.");
    } else if (["write", "edit"].includes(input.tool) && /(^|\/)\.env$/.test(output.args.filePath)) {
      throw new Error("Only people edit .env files.");
    }
  },
});
