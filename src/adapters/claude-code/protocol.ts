import type { Protocol } from "../protocol.ts";
import { decodeEvent, encodeEvent } from "./events.ts";
import { facts } from "./facts.ts";
import { decodeVerdict, detaches, encodeVerdict } from "./verdicts.ts";

export const protocol: Protocol = { facts, decodeEvent, encodeEvent, decodeVerdict, encodeVerdict, detaches };
