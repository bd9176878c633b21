import { resolve } from "node:path";
import { asText } from "../../formats/values.ts";
import type { HookEvent } from "../../ir/event.ts";
import type { Protocol } from "../protocol.ts";
import { decodeCall, sharedAgent } from "../shared/calls.ts";
import { jsonReply } from "../shared/snake-case.ts";
import { facts } from "./facts.ts";
import type { Call } from "./hosting/sessions.ts";
import { version1 } from "./hosting/version-1.ts";
import { version2 } from "./hosting/version-2.ts";
import { decodeVerdict, encodeEvent } from "./running/callbacks.ts";
import { callModule } from "./running/runner.ts";

/** The payload comes from `hosting`, in this same process. */
const decodeEvent: Protocol["decodeEvent"] = (payload) => {
  const { tool, servers, agent, ...hookEvent } = payload as unknown as HookEvent & {
    tool?: Call;
    servers: string[];
  };
  const cwd = resolve(hookEvent.cwd, (tool?.tool === "bash" && asText(tool.args.workdir)) || ".");
  const call = tool && {
    ...decodeCall(facts, tool.tool, tool.args, cwd, () => servers),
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
