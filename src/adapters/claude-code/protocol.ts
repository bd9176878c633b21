import type { Protocol } from "../protocol.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { facts } from "./facts.ts";
import { decodeVerdict, detaches, encodeVerdict } from "./verdicts.ts";

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  detaches,
  duplicateKey: ({ on, action, condition, plugin, cwd, env, background }) => [on, action, condition, plugin, cwd, env, background],
};
