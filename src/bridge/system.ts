import { homedir, tmpdir } from "node:os";
import type { Protocol } from "../adapters/protocol.ts";
import { runCommand } from "./command.ts";
import type { Machine } from "./platform.ts";
import { thisMachine } from "./platform.ts";

/** What the bridge takes from the process that it runs in. Tests pass fakes. */
export interface System extends Machine {
  cwd: string;
  home: string;
  temp: string;
  /** The process is the host's own, and outlives the call. */
  isResident?: boolean;
  protocolOf(id: string): Protocol;
  run: typeof runCommand;
  fetch: typeof fetch;
}

export const systemWith = (protocolOf: System["protocolOf"]): System => ({
  ...thisMachine,
  cwd: process.cwd(),
  home: homedir(),
  temp: tmpdir(),
  protocolOf,
  run: runCommand,
  // Node loads its HTTP client when `fetch` is first touched.
  fetch: (...request) => fetch(...request),
});
