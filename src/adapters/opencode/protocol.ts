import { resolve } from "node:path";
import { asText } from "../../formats/values.ts";
import type { HookEvent } from "../../ir/event.ts";
import type { Fields } from "../../ir/json.ts";
import type { Protocol } from "../protocol.ts";
import { decodeCall, sharedAgent } from "../shared/calls.ts";
import { jsonReply } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";
import type { Call } from "./hosting/sessions.ts";
import { version1 } from "./hosting/version-1.ts";
import { version2 } from "./hosting/version-2.ts";
import { decodeVerdict, encodeEvent } from "./running/callbacks.ts";
import { callModule } from "./running/runner.ts";

/** The arguments, with each path as the tool will read it. */
function withPaths({ args }: Call, read: (path: string) => string): Fields {
  const spelled = (name: string, text: string): string => {
    if (name === "patchText") return text.replace(/(?<=^\*\*\* [\w ]+: +)\/.*/gm, read);
    return ["filePath", "path", "workdir"].includes(name) ? read(text) : text;
  };
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [
      name,
      typeof value === "string" ? spelled(name, value) : value,
    ]),
  );
}

/** The payload comes from `hosting`, in this same process. */
const decodeEvent: Protocol["decodeEvent"] = (payload, { nativePath }) => {
  const { tool, servers, agent, takesPosixPaths, ...hookEvent } =
    payload as unknown as HookEvent & {
      tool?: Call;
      servers: string[];
      takesPosixPaths?: boolean;
    };
  const isOwn = facts.tools.some(({ name }) => name === tool?.tool);
  const args = tool && isOwn && takesPosixPaths ? withPaths(tool, nativePath) : tool?.args;
  const cwd = resolve(hookEvent.cwd, (tool?.tool === "bash" && asText(args?.workdir)) || ".");
  const call = tool && {
    ...decodeCall(facts, tool.tool, args, cwd, () => servers),
    id: tool.id,
  };
  return {
    ...hookEvent,
    root: hookEvent.cwd,
    launchedIn: hookEvent.cwd,
    cwd,
    call,
    agent: agent && { ...agent, type: sharedAgent(facts, agent.type) },
  };
};

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict: (verdict) => jsonReply({ ...verdict }),
  embed: (serve) => ({ server: version1(serve), setup: version2(serve) }),
  callModule,
};
