// An MCP server over stdio. `save-note` leaves a file behind; `judge` answers as a guard would.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" } } };
const tools = {
  "save-note": ({ text }) => {
    writeFileSync(join(process.argv[2], `${text}.note`), "");
    return `saved ${text}`;
  },
  judge: ({ text }) =>
    text.includes("forbidden") ? JSON.stringify({ decision: "block", reason: "REASON" }) : "{}",
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({ name, description: name, inputSchema })),
  }),
  "tools/call": ({ name, arguments: input }) => ({
    content: [{ type: "text", text: tools[name](input) }],
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "unknown method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
