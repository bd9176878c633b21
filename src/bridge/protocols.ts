// Every protocol is in the bundle, and a call sets up only those that it needs.
import type { Protocol } from "../adapters/protocol.ts";

export function loadProtocol(id: string): Protocol {
  try {
    // esbuild bundles each file that this path can name.
    return require(`../adapters/${id}/protocol.ts`).protocol;
  } catch {
    throw new Error(
      `this bridge has no protocol "${id}". Restart the agent, or run hookport again`,
    );
  }
}
