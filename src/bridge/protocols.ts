// In `.hookport/` each protocol is a file of its own, so that a call compiles only those that it
// needs.
import type { Protocol } from "../adapters/protocol.ts";

const loaded = new Map<string, Protocol>();
const loadFile: (path: string) => { protocol: Protocol } = require;

export function loadProtocol(id: string): Protocol {
  try {
    if (!loaded.has(id))
      loaded.set(id, loadFile(`./protocols/${id.replace(/[^a-z-]/g, "")}.cjs`).protocol);
    return loaded.get(id) as Protocol;
  } catch {
    throw new Error(
      `cannot load .hookport/protocols/${id}.cjs. Restore it from version control, or run hookport again`,
    );
  }
}
