import type { Protocol } from "../protocol.ts";
import { meetsCondition } from "./condition.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { facts } from "./facts.ts";
import { encodeVerdict } from "./replies.ts";
import { decodeVerdict, detaches } from "./verdicts.ts";

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  detaches,
  meetsRule: meetsCondition,
  duplicateKey: ({ event, action, filter, run }) => [
    event,
    action,
    filter.residue?.rule,
    run.plugin,
    run.cwd,
    run.shell,
    run.windows,
    run.env,
    run.background,
  ],
};
