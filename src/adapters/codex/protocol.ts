import type { Protocol } from "../protocol.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { alwaysWaits, facts } from "./facts.ts";
import { decodeVerdict, encodeVerdict } from "./verdicts.ts";

export const protocol: Protocol = {
  facts,
  decodeEvent,
  encodeEvent,
  decodeVerdict,
  encodeVerdict,
  alwaysWaits,
};
