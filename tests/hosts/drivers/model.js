import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { checkout, isWindows } from "../../support/process.js";

export const binaries = `${checkout}tests/${isWindows ? "windows" : "hosts"}/binaries/node_modules`;
export const mcpServer = fileURLToPath(new URL("mcp-server.js", import.meta.url));
export const SUBTASK = "SUBTASK-FOR-THE-HELPER";

/**
 * Serves a scripted model on loopback while `use` runs, and returns the requests that it got.
 * `answer` turns a request into the text of an event stream.
 */
export async function withModel(answer, use) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== "POST") return response.writeHead(404).end();
    requests.push(JSON.parse(body));
    const stream = await answer(requests.at(-1), requests.length);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return { ...(await use(`http://127.0.0.1:${server.address().port}`)), requests };
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

const prefixed = (sign, content) => content.replace(/\n$/, "").replace(/^/gm, sign);

/** A file step as a model with a patch tool would send it. */
export function patchFor({ patch, write, content = "x\n", edit, from, to }) {
  const body =
    patch ??
    (write
      ? `*** Add File: ${write}\n${prefixed("+", content)}`
      : `*** Update File: ${edit}\n@@\n${prefixed("-", from)}\n${prefixed("+", to)}`);
  return `*** Begin Patch\n${body}\n*** End Patch\n`;
}

/** The steps as a model without a patch tool takes them. */
export const unpatched = (steps = []) => steps.flatMap((step) => step.unpatched ?? step);

export const shellCommand = (step) => (step.in ? `cd ${step.in} && ${step.shell}` : step.shell);
