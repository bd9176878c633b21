// In `.hookport/` each protocol is a file of its own, so that a call compiles only those that it
// needs.
import type { Protocol } from "../adapters/protocol.ts";

const loaded = new Map<string, Protocol>();
const loadFile: (path: string) => { protocol?: Protocol } = require;

export function loadProtocol(id: string): Protocol {
  try {
    const protocol =
      loaded.get(id) ?? loadFile(`./protocols/${id.replace(/[^a-z-]/g, "")}.cjs`).protocol;
    if (!protocol) throw new Error("The file is empty");
    loaded.set(id, protocol);
    return protocol;
  } catch {
    throw new Error(
      `cannot load .hookport/protocols/${id}.cjs. Restore it from version control, or run hookport again`,
    );
  }
}
