// Hand-written OpenCode plugins, on their own release line and on other hosts.
import { expect } from "vitest";

const helper =
  "export const isSecret = (path: string): boolean => /(^|[\\/\\\\])\\.env$/.test(path);\n";

const version1 = `import type { Plugin } from "@opencode-ai/plugin";
import { execSync } from "node:child_process";
import { isSecret } from "../lib/paths";

enum Word { Refusal = "NO-SECRETS" }

export const Guard: Plugin = async ({ $, directory, client }) => ({
  "tool.execute.before": async (input, output) => {
    console.log("noise");
    execSync("echo more noise", { stdio: "inherit" });
    await client.app.log({ body: { service: "guard", level: "info", message: "checking" } });
    if (input.tool === "write" && isSecret(output.args.filePath)) throw new Error(Word.Refusal);
    if (input.tool !== "bash") return;
    output.args.command = output.args.command.replace("before", "after");
    if (output.args.command.includes("kept")) output.args = { command: "touch reassigned" };
  },
  "tool.execute.after": async ({ tool }, output) => {
    if (tool === "write") output.output += \` FEEDBACK \${await $\`cat \${"a b.txt"}\`.cwd(directory).text()}\`;
  },
  event: async ({ event }) => {
    if (event.type === "session.idle") require("node:fs").appendFileSync(\`\${import.meta.dir}/../../log.jsonl\`, '"idle"\\n');
  },
});
`;

const version2 = `import { isSecret } from "../lib/paths.ts";

export default {
  id: "guard",
  async setup(ctx: any) {
    await ctx.tool.hook("execute.before", (event: any) => {
      if (event.tool === "write" && isSecret(event.input.path)) throw new Error("NO-SECRETS");
      if (event.tool === "shell") event.input = { ...event.input, command: event.input.command.replace("before", "after") };
    });
  },
};
`;

const steps = [
  { write: ".env" },
  { write: "a b.txt", content: "INSIDE\n" },
  { shell: "touch before" },
  { shell: "touch kept" },
];
const checks = {
  "a throw blocks, with its message": (run) =>
    expect([run.has(".env"), run.told.includes("NO-SECRETS")]).toEqual([false, true]),
  "other writes go through": (run) => expect(run.read("a b.txt")).toBe("INSIDE\n"),
  "changed arguments are applied": (run) =>
    expect(["before", "after"].map(run.has)).toEqual([false, true]),
};

export default [
  {
    name: "a TypeScript plugin for version 1",
    hosts: ["OpenCode 1", "Claude Code", "Codex", "Copilot CLI", "Cursor stand-in"],
    files: { ".opencode/plugins/guard.ts": version1, ".opencode/lib/paths.ts": helper },
    steps,
    checks: {
      ...checks,
      "assigning new arguments does nothing": (run) =>
        expect(["kept", "reassigned"].map(run.has)).toEqual([true, false]),
      "appended output is feedback": ({ told }) => expect(told).toContain("FEEDBACK INSIDE"),
      "an event arrives": ({ log }) => expect(log).toEqual(["idle"]),
    },
  },
  {
    name: "a TypeScript plugin for version 2",
    hosts: ["OpenCode 2", "Claude Code", "Codex"],
    files: { ".opencode/plugins/guard.ts": version2, ".opencode/lib/paths.ts": helper },
    steps,
    checks,
  },
];
