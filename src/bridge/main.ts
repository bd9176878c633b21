// An entry loads this and calls `serve`. A host whose hooks are callbacks calls `embed`.
import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseCall } from "../adapters/shared/bridge-call.ts";
import { type Embedding, embedIn } from "./embed.ts";
import { serveProcess } from "./process.ts";
import { loadProtocol } from "./protocols.ts";
import { systemWith } from "./system.ts";

export const embed = (embedding: Embedding): object | undefined =>
  embedIn(embedding, systemWith(loadProtocol));

/** Throws where the owner's data is not there, since only the entry can tell if it should be. */
export function serve(): void {
  const call = parseCall(process.argv.slice(1));
  const data = join(__dirname, basename(call.data));
  statSync(data);
  void serveProcess({ ...call, data }, systemWith(loadProtocol));
}

// For an entry that can hold no quotes: `node -r BRIDGE -e hookport` fails unless this has run.
if (process.execArgv.at(-1) === "hookport") Object.assign(globalThis, { hookport: serve() });
if (require.main === module) {
  console.error(
    "hookport: this entry does not fit the bridge. Run hookport, and restart the agent.",
  );
  // With its data still there the entry is in use, and a guard must not pass.
  process.exitCode = Number(existsSync(process.argv[4] ?? ""));
}
