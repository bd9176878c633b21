import type { Hook } from "./hook.ts";

/** A file in `.hookport/<host>/`: all that the bridge needs to serve one entry in a host's config. */
export interface BridgeData {
  version: 1;
  owner: string;
  /** The project root, from the bridge's folder. Without it, the project is wherever the host was started. */
  root?: string;
  /** Seconds after which the host stops waiting. */
  deadline?: number;
  /** The host itself runs this entry in the background. */
  background?: boolean;
  hooks: (Hook & { origin: string })[];
}
